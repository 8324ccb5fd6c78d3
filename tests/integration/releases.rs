//! What earlier releases stored still opens whole. `fixtures/releases` says what that is.

use crate::support::{Repo, Running, fixture, wait_until};

const RUN: &str = "1798226490";

fn unpack(repo: &Repo, archive: &str, folder: &std::path::Path) {
    let archive = fixture("releases/format-1").join(archive);
    let (archive, folder) = (archive.to_string_lossy(), folder.to_string_lossy());
    repo.run("tar", &["--no-same-owner", "-xf", &archive, "-C", &folder])
        .succeeds();
}

/// The project with the scripts and the run of format 1.
fn stored_project() -> Repo {
    let repo = Repo::new();
    repo.copy(fixture("releases/format-1/project"), "");
    unpack(&repo, "slurm.tar.gz", &repo.dir);
    unpack(&repo, "state.tar.gz", &repo.root);
    repo.commit();
    repo
}

#[test]
fn report_reads_a_run_of_format_1() {
    let repo = stored_project();
    let page = repo.wf2slurm(&["report", "--out", "-"]).succeeds();
    page.says("widgets")
        .says("training small in attempt 1")
        .says("training large in attempt 1")
        .says("training large in attempt 2")
        .says("loss of small: 0.25")
        .says("the nightly score is too low")
        .says("2 GPUs");

    let junit = repo.wf2slurm(&["report", RUN, "--format", "junit", "--out", "-"]);
    insta::assert_snapshot!(junit.succeeds().stdout);
}

#[test]
fn runs_lists_a_run_of_format_1() {
    let repo = stored_project();
    insta::assert_snapshot!(repo.wf2slurm(&["runs"]).succeeds().stdout);
}

#[test]
fn after_an_upgrade_make_still_serves_a_run_of_format_1() {
    let repo = stored_project();
    repo.build(&[]).succeeds();
    let rows = repo.status("nightly").into_iter();
    let rows: Vec<_> = rows.map(|it| [it.leg, it.state, it.slurm_id]).collect();
    assert_eq!(
        rows,
        [
            ["choose", "success", "2"],
            ["small", "success", "3"],
            ["large", "success", "7"],
            ["evaluate.score", "failure", "8"],
            ["publish", "skipped", "9"],
        ]
    );
    repo.make("nightly/train", &["logs", "LEG=small"])
        .says("training small in attempt 1");

    // The counter and the concurrency group go on from where that release left them.
    repo.make("nightly/choose", &["local"]).succeeds();
    assert!(repo.exists("../state/acme-widgets/private/numbers/nightly/2"));
    repo.make("nightly", &["clean"]).says("removed: 2");
}

#[test]
fn build_reads_a_config_with_every_key_of_format_1() {
    let repo = Repo::new();
    repo.copy(fixture("releases/format-1/every-key"), "");
    repo.build(&[]).succeeds();

    let train = repo.header("main/train/train.sbatch");
    for (flag, value) in [
        ("partition", "gpu"),
        ("account", "ml"),
        ("qos", "normal"),
        ("constraint", "nvlink"),
        ("nodes", "2"),
        ("gres", "gpu:a100:8"),
        ("cpus-per-task", "48"),
        ("time", "90"),
        ("mem", "64G"),
        ("exclusive", ""),
    ] {
        assert_eq!(train.get(flag), Some(value), "--{flag}");
    }

    let scripts = ["train/train", "boxed/boxed"].map(|leg| {
        let script = repo.read(format!("slurm/main/{leg}.sbatch"));
        let job = script.split("# ---- wf2slurm runtime").next();
        job.unwrap().to_owned()
    });
    let scripts = scripts.concat();
    for setting in [
        "$SCRATCH/ci",
        "gcc/13",
        "SITE east",
        "ulimit -n 4096",
        "wf_conda trainer",
        "--each-node",
        "sudo ./train.sh",
        "singularity",
        "overlay",
        "/sw/image-cache",
        "/local/scratch",
        "/lustre/ml/scratch",
        "/sw/images/trainer.sif",
        "/sw/git/kernels",
        "wf_left_out 'Run acme/notify@v1'",
        "echo version=1",
        "echo hello",
    ] {
        assert!(scripts.contains(setting), "{setting} is not in {scripts}");
    }
    assert!(!scripts.contains("wf_sudo"));
    assert!(!repo.exists("slurm/main/publish") && !repo.exists("slurm/main/on-a-laptop"));
}

#[test]
fn building_one_workflow_also_upgrades_the_others_that_share_its_driver() {
    let repo = stored_project();
    repo.workflow(
        "other",
        "on: push\njobs: { test: { runs-on: self-hosted, steps: [run: 'true'] } }",
    );
    repo.build(&[".github/workflows/other.yml"])
        .succeeds()
        .says("nightly.yml");
    repo.make("nightly/choose", &["local"]).succeeds();
}

#[test]
fn a_driver_refuses_scripts_of_another_format() {
    let repo = stored_project();
    repo.build(&[]).succeeds();
    let driver = repo.read("slurm/run.sh");
    unpack(&repo, "slurm.tar.gz", &repo.dir);
    repo.write_bytes("slurm/run.sh", driver.as_bytes());
    repo.make("nightly", &["local"])
        .fails()
        .says("different versions of wf2slurm; run `wf2slurm build`");
}

#[test]
fn runs_of_both_formats_take_turns_in_a_concurrency_group() {
    let repo = stored_project();
    // The scripts of format 1 stay, as on a branch that has not been built again.
    repo.run("cp", &["-R", "slurm", "slurm-1"]).succeeds();
    repo.build(&[]).succeeds();
    // Each step's bash reads this, once.
    let hook = r#"[[ -z ${GITHUB_ACTION-} ]] || BASH_ENV= hold "$NAME""#;
    let hook = repo.write("../hook.sh", hook);
    let start = |folder: &str, name: &str| {
        let mut make = repo.command("make");
        make.args(["-C", &format!("{folder}/nightly/choose"), "local"]);
        Running::start(make.env("NAME", name).env("BASH_ENV", &hook))
    };

    let mut holder = start("slurm-1", "first");
    repo.await_trace("first");
    for (folder, held, name) in [("slurm", "first", "second"), ("slurm-1", "second", "third")] {
        let waiting = start(folder, name);
        wait_until("the run waits", || waiting.output().contains("concurrency"));
        repo.release(held);
        holder.wait().succeeds();
        repo.await_trace(name);
        holder = waiting;
    }
    repo.release("third");
    holder.wait().succeeds();
}
