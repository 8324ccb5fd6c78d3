//! What labels and images ask for, and what is said when they leave something open.

use super::{job, on_lab};
use crate::support::Repo;

fn with_jobs(jobs: &[String]) -> Repo {
    let repo = Repo::new();
    repo.workflow("main", &format!("on: push\njobs:\n{}", jobs.concat()));
    repo
}

/// The jobs of each warning that has this code.
fn warned(repo: &Repo, code: &str) -> Vec<String> {
    let output = repo.build(&["--format", "json"]).succeeds().stdout;
    let output: serde_json::Value = serde_json::from_str(&output).expect("it is JSON");
    let all = output["diagnostics"].as_array().expect("a list").iter();
    let found = all.filter(|it| it["code"] == code);
    found.map(|it| it["jobs"].to_string()).collect()
}

fn gres_line(repo: &Repo, id: &str) -> Option<String> {
    let script = repo.read(format!("slurm/main/{id}/{id}.sbatch"));
    let line = script.lines().find(|it| it.starts_with("#SBATCH --gres"))?;
    Some(Vec::from_iter(line.split_whitespace().skip(1)).join(" "))
}

#[test]
fn an_unknown_label_has_one_warning_until_it_has_an_entry() {
    let repo = with_jobs(&[
        job("a", "[self-hosted, linux, attic]", "true"),
        job("b", "attic", "true"),
        job("trains", "attic", "torchrun --nproc-per-node 2 a.py"),
        job("known", "[attic, cpu]", "true"),
    ]);
    assert_eq!(warned(&repo, "unknown-label"), [r#"["main/a","main/b"]"#]);
    repo.config("labels.attic.gpus = 0");
    assert!(warned(&repo, "unknown-label").is_empty());
}

#[test]
fn a_label_for_another_processor_asks_for_a_constraint() {
    let repo = with_jobs(&[job("a", "c7g.xlarge", "true")]);
    assert_eq!(warned(&repo, "other-processor"), [r#"["main/a"]"#]);
    repo.config("labels.'c7g.xlarge'.constraint = 'arm'");
    assert!(warned(&repo, "other-processor").is_empty());
}

#[test]
fn the_header_names_the_label_or_image_and_says_what_is_a_guess() {
    let in_image = |id, label| job(id, label, "true") + "    container: acme/cann:8\n";
    let repo = with_jobs(&[
        job("npu", "910b-4npu", "true"),
        job("launches", "910b", "torchrun --nproc-per-node 2 a.py"),
        job("multi", "multi-gpu", "true"),
        job("part", "${{ vars.FLEET }}linux.g5.12xlarge", "true"),
        in_image("image", "attic"),
        in_image("compiles", "ubuntu-latest"),
    ]);
    assert_eq!(warned(&repo, "unknown-gpu-count").len(), 2);
    for (id, line) in [
        ("npu", "--gres=npu:4 # runs-on 910b-4npu"),
        (
            "multi",
            "--gres=gpu:2 # runs-on multi-gpu; the count is a guess",
        ),
        (
            "part",
            "--gres=gpu:4 # runs-on ${{ vars.FLEET }}linux.g5.12xlarge",
        ),
        (
            "image",
            "--gres=npu:1 # the image acme/cann:8; the count is a guess",
        ),
    ] {
        assert_eq!(gres_line(&repo, id).as_deref(), Some(line));
    }
    assert_eq!(gres_line(&repo, "compiles"), None);
    assert!(
        gres_line(&repo, "launches")
            .unwrap()
            .starts_with("--gres=gpu:2 ")
    );
}

fn with_late_label(repo: &Repo, script: &str) {
    let test = job("test", "${{ vars.RUNNER }}", script);
    repo.workflow("main", &format!("on: push\njobs:\n{test}"));
    repo.commit();
    repo.build(&[]).succeeds();
}

#[test]
fn a_late_label_says_what_it_leaves_open() {
    let repo = Repo::new();
    with_late_label(&repo, r#"echo ran >>"$TRACE""#);
    let run = |label: &str| repo.make("main", &["local", &format!("VAR_RUNNER={label}")]);

    run("").fails().says("a label of `runs-on` is empty");
    run("win-2022")
        .succeeds()
        .says("left out: it runs on Windows or macOS");
    assert!(repo.trace().is_empty());

    run("attic").succeeds().says("the label `attic` is unknown");
    assert!(repo.logs("main").contains("the label `attic` is unknown"));
    run("cuda12").succeeds().says("that is a guess");
    run("c7g.xlarge").succeeds().says("is for ARM processors");
    run("ubuntu-22.04").succeeds().never_says("the label");
    assert_eq!(repo.trace().len(), 4);

    repo.config("defaults.constraint = 'arm'");
    repo.build(&[]).succeeds();
    repo.commit();
    run("c7g.xlarge").succeeds().never_says("is for ARM");
}

#[test]
fn a_late_label_is_sized_by_the_same_rules() {
    let Some(repo) = on_lab() else { return };
    let script = r#"echo "${SLURM_GPUS_ON_NODE-0} $SLURM_CPUS_PER_TASK" >>"$TRACE""#;
    with_late_label(&repo, script);
    for label in ["g7e.12xlarge", "cuda12", "c7i.2xlarge"] {
        repo.make("main", &["run", &format!("VAR_RUNNER={label}")])
            .succeeds();
    }
    assert_eq!(repo.trace(), ["2 8", "1 4", "0 8"]);
}
