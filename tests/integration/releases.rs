//! What earlier releases stored still opens whole. `fixtures/releases` says what that is.

use crate::support::{Repo, fixture};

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
