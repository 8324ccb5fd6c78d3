//! Built-in actions, and copies of other actions, run through `make local`.

mod artifacts;
mod cache;
mod changes;
mod checkout;
mod checkout_remote;
mod checks;
mod compared_commits;
mod copies;
mod left_out;
mod linux_job;
mod machines;
mod matchers;
mod small;

use crate::support::{Repo, dedent};

/// Commits and builds a workflow whose one job has these steps.
#[track_caller]
fn build_steps(repo: &Repo, steps: &str) {
    let steps: String = dedent(steps)
        .lines()
        .map(|line| format!("      {line}\n"))
        .collect();
    let head = "on: [push, pull_request]\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n";
    build_workflow(repo, &format!("{head}{steps}"));
}

#[track_caller]
fn build_workflow(repo: &Repo, yaml: &str) {
    repo.workflow("main", yaml);
    repo.commit();
    repo.build(&[]).succeeds();
}

/// Runs the workflow, which must succeed, and returns what it traced.
#[track_caller]
fn passes(repo: &Repo, arguments: &[&str]) -> Vec<String> {
    repo.clear_trace();
    let outcome = repo.make("main", &[&["local"], arguments].concat());
    assert_eq!(outcome.code, 0, "{outcome}\n{}", repo.logs("main"));
    repo.trace()
}

/// Runs the workflow, which must fail with this text in its log.
#[track_caller]
fn fails_with(repo: &Repo, text: &str) {
    repo.make("main", &["local"]).fails();
    let logs = repo.logs("main");
    assert!(logs.contains(text), "{text:?} is missing from\n{logs}");
}

/// Commits one file.
fn commit_file(repo: &Repo, path: &str, text: &str) {
    repo.write(path, text);
    repo.commit();
}
