//! `concurrency`, between runs and within one.

use crate::support::{Repo, lab};

/// `§` stands for the workflow's `concurrency`, and `¶` for the job's.
fn repo_with(of_workflow: &str, of_job: &str) -> Repo {
    let workflow = r#"
        on: push
        §
        jobs:
          test:
            runs-on: self-hosted
            ¶
            steps: [run: "hold ${{ vars.NAME }}"]
    "#;
    Repo::with_workflow(&workflow.replace('§', of_workflow).replace('¶', of_job))
}

/// Returns the argument that names the run.
fn submit(repo: &Repo, name: &str) -> String {
    let said = repo
        .make("main", &["submit", &format!("VAR_NAME={name}")])
        .succeeds()
        .stdout;
    format!(
        "RUN={}",
        said.split(' ')
            .nth(1)
            .expect("the first line names the run")
    )
}

fn check_queueing(repo: &Repo) {
    let first = submit(repo, "first");
    repo.await_trace("first");
    let second = submit(repo, "second");
    let third = submit(repo, "third");
    repo.make("main", &["wait", &second])
        .fails()
        .says("took its place in the concurrency group");
    repo.make("main", &["status", &third])
        .says("waiting for the concurrency group `ci-refs/heads/main`");
    assert_eq!(repo.trace(), ["first"]);

    // Nobody follows the third run, so the first must wake it.
    repo.release("first");
    repo.await_trace("third");
    repo.release("third");
    repo.make("main", &["wait", &first]).succeeds();
    repo.make("main", &["wait", &third]).succeeds();
}

const QUEUE: &str = "concurrency: ci-${{ github.ref }}";
const REPLACE: &str = "concurrency: { group: ci, cancel-in-progress: true }";

#[test]
fn a_run_waits_for_its_group_and_replaces_one_that_waits() {
    if lab() {
        check_queueing(&repo_with(QUEUE, ""));
    }
}

#[test]
fn a_job_waits_for_its_group_and_replaces_one_that_waits() {
    if lab() {
        check_queueing(&repo_with("", QUEUE));
    }
}

#[test]
fn cancel_in_progress_ends_the_holder() {
    if !lab() {
        return;
    }
    for repo in [repo_with(REPLACE, ""), repo_with("", REPLACE)] {
        let first = submit(&repo, "first");
        repo.await_trace("first");
        submit(&repo, "second");
        repo.make("main", &["wait", &first])
            .fails()
            .says("cancelled");
        repo.release("second");
        repo.make("main", &["wait"]).succeeds();
        assert_eq!(repo.trace(), ["first", "second"]);
    }
}

#[test]
fn groups_hold_between_local_runs() {
    let repo = repo_with(REPLACE, "");
    let first = repo.start_make("main", &["local", "VAR_NAME=first"]);
    repo.await_trace("first");
    repo.release("second");
    repo.make("main", &["local", "VAR_NAME=second"]).succeeds();
    first.wait().fails().says("took its place");
}

#[test]
fn a_job_in_its_own_workflows_group_is_a_deadlock_and_not_a_hang() {
    repo_with(QUEUE, QUEUE)
        .make("main", &["local"])
        .fails()
        .says("a deadlock");
}

#[test]
fn a_look_at_a_waiting_run_moves_it_past_a_holder_that_was_killed() {
    if !lab() {
        return;
    }
    for repo in [repo_with(QUEUE, ""), repo_with("", QUEUE)] {
        submit(&repo, "first");
        repo.await_trace("first");
        submit(&repo, "second");
        for (pid, _) in repo.processes() {
            repo.run("kill", &["-KILL", &pid]);
        }
        repo.await_nothing_left();

        repo.make("main", &["status"]).never_says("concurrency");
        repo.await_trace("second");
        repo.release("second");
        repo.make("main", &["wait"]).succeeds();
    }
}
