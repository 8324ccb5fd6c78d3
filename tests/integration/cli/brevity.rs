//! `wf2slurm build` keeps its warnings to about a screen.

use super::unbuilt;
use crate::support::Repo;

/// Each job has a warning that needs a decision, and one that does not.
fn noisy(jobs: usize) -> Repo {
    let job = |number| {
        format!(
            "  job-{number}:\n    runs-on: gpu\n    steps: [run: make]\n\
             \x20 windows-{number}:\n    runs-on: windows-latest\n    steps: [run: dir]\n"
        )
    };
    let jobs: String = (0..jobs).map(job).collect();
    unbuilt(&format!("on: push\njobs:\n{jobs}"))
}

#[test]
fn a_few_warnings_are_all_drawn() {
    let built = noisy(1).wf2slurm(&["build"]).succeeds();
    built
        .says("is left out on Windows")
        .never_says("--all-warnings");
}

#[test]
fn many_warnings_fit_a_screen_with_each_kind_of_decision_and_its_help() {
    let repo = noisy(40);
    let brief = repo.wf2slurm(&["build"]).succeeds();
    assert!(brief.text().lines().count() <= 30, "{}", brief.text());
    brief
        .says("warning[unknown-gpu-count]")
        .says("gpus = ")
        .says("40 not-linux")
        .says("--all-warnings")
        .never_says("is left out on Windows");

    let all = repo.wf2slurm(&["build", "--all-warnings"]).succeeds();
    all.says("job `windows-39` is left out on Windows");
    let json = repo.wf2slurm(&["build", "--format", "json"]).succeeds();
    json.says("\"main/job-39\"").says("\"main/windows-39\"");
}

#[test]
fn errors_are_never_cut() {
    let job =
        |number| format!("  j{number}: {{ runs-on: box, steps: [uses: acme/a{number}@v1] }}\n");
    let jobs: String = (0..10).map(job).collect();
    let repo = unbuilt(&format!("on: push\njobs:\n{jobs}"));
    let text = repo.wf2slurm(&["build"]).exits(1).text();
    assert_eq!(text.matches("error[unknown-action]").count(), 10);
}
