//! Two parties act on a run at the same moment.

use std::collections::BTreeSet;

use super::{CHAIN, intercept, states, submit_and_hold};
use crate::support::{Repo, Row, Running, lab, wait_until};

#[track_caller]
fn assert_never_allocated(repo: &Repo, row: &Row) {
    repo.run("scontrol", &["show", "job", &row.slurm_id])
        .says(" NodeList=\n");
}

/// Four legs end at one moment, each with the status `§`.
const TOGETHER: &str = r#"
on: push
jobs:
  parents:
    runs-on: self-hosted
    strategy: { matrix: { leg: [a, b, c, d] } }
    steps: [run: hold together; exit §]
  child:
    needs: parents
    runs-on: self-hosted
    steps: [run: echo child >>"$TRACE"]
"#;

fn end_together(status: &str) -> Repo {
    let repo = Repo::with_workflow(&TOGETHER.replace('§', status));
    repo.make("main", &["submit"]).succeeds();
    wait_until("all legs hold", || repo.trace().len() == 4);
    repo.release("together");
    repo.await_nothing_left();
    repo
}

#[test]
fn parents_that_end_together_start_their_child_once() {
    if lab() {
        assert_eq!(end_together("0").trace()[4..], ["child"]);
    }
}

#[test]
fn legs_that_fail_together_cost_their_dependent_no_allocation() {
    if !lab() {
        return;
    }
    let repo = end_together("1");
    let rows = repo.status("main");
    assert!(
        rows[..4]
            .iter()
            .all(|row| ["failure", "cancelled"].contains(&&*row.state)),
        "{rows:?}"
    );
    assert_eq!(rows[4].state, "skipped");
    assert_never_allocated(&repo, &rows[4]);
}

#[test]
fn a_job_that_is_skipped_while_it_is_being_submitted_does_not_stay_queued() {
    if !lab() {
        return;
    }
    let repo = Repo::with_workflow(&CHAIN.replace("hold work", "hold work; false"));
    intercept(
        &repo,
        "sbatch",
        "((number != 2)) || { hold sbatch; set -- --hold \"$@\"; }\nreal \"$@\"",
    );
    let run = repo.start_make("main", &[]);
    repo.await_trace("sbatch");
    repo.release("work");
    wait_until("the dependent is skipped", || states(&repo)[1] == "skipped");
    repo.release("sbatch");
    run.wait().fails();
    repo.await_nothing_left();
    assert_never_allocated(&repo, &repo.status("main")[1]);
}

#[test]
fn a_cancelled_middle_job_does_not_start_its_dependent_early() {
    if !lab() {
        return;
    }
    let repo = Repo::with_workflow(&CHAIN.replace("needs: work\n    if", "needs: after\n    if"));
    submit_and_hold(&repo);
    let rows = repo.status("main");
    repo.run("scancel", &[&rows[1].slurm_id]).succeeds();
    wait_until("the cancellation is seen", || states(&repo)[1] == "failure");
    assert_eq!(states(&repo), ["running", "failure", "pending"]);
    assert_never_allocated(&repo, &rows[2]);
    repo.release("work");
    repo.make("main", &["wait"]).fails();
    assert_eq!(states(&repo), ["success", "failure", "success"]);
}

#[test]
fn a_run_that_is_cancelled_while_it_is_submitted_starts_nothing_more() {
    if !lab() {
        return;
    }
    let repo = Repo::with_workflow(CHAIN);
    intercept(
        &repo,
        "sbatch",
        "((number != 2)) || hold sbatch\nreal \"$@\"",
    );
    let run = repo.start_make("main", &[]);
    repo.await_trace("sbatch");
    repo.make("main", &["cancel"]).succeeds();
    repo.release("sbatch");
    run.wait().fails();
    repo.await_nothing_left();
    assert_eq!(states(&repo), ["cancelled"; 3]);
    assert!(!repo.trace().iter().any(|line| line.starts_with("report")));
}

#[test]
fn of_four_reruns_at_once_one_wins() {
    let repo = Repo::new();
    repo.run_steps("- run: '[[ $GITHUB_RUN_ATTEMPT == 2 ]]; echo again >>\"$TRACE\"'")
        .fails();
    let reruns: Vec<Running> = (0..4)
        .map(|_| repo.start_make("main", &["rerun"]))
        .collect();
    let outcomes = reruns.into_iter().map(Running::wait);
    assert_eq!(
        outcomes
            .filter(|it| it.stdout.contains("attempt 2"))
            .count(),
        1
    );
    assert_eq!(repo.trace(), ["again"]);
}

#[test]
fn a_job_that_ends_while_the_queue_is_read_is_not_lost() {
    if !lab() {
        return;
    }
    let repo = Repo::with_workflow(CHAIN);
    submit_and_hold(&repo);
    intercept(
        &repo,
        "squeue",
        "((number != 1)) || hold squeue\nreal \"$@\"",
    );
    let status = repo.start_make("main", &["status"]);
    repo.await_trace("squeue");
    repo.release("work");
    wait_until("no job is left", || repo.queue().is_empty());
    repo.release("squeue");
    status.wait().succeeds().says("attempt 1: success");
}

#[test]
fn twenty_runs_at_once_keep_their_own_id_workspace_commit_and_scripts() {
    if !lab() {
        return;
    }
    let repo = Repo::new();
    repo.write("word", "old");
    repo.steps(
        r#"
        - uses: actions/checkout@v4
        - run: echo "old-$(cat word) $GITHUB_RUN_ID $GITHUB_RUN_NUMBER $PWD" >>"$TRACE"
        "#,
    );
    repo.build(&[]).succeeds();
    repo.commit();
    let submit = |_| repo.start_make("main", &["submit", "SBATCH_FLAGS=--hold"]);
    for run in (0..20).map(submit).collect::<Vec<_>>() {
        run.wait().succeeds();
    }

    repo.git(&["checkout", "-qb", "other"]);
    repo.write("word", "new");
    repo.steps(r#"- run: echo new >>"$TRACE""#);
    repo.build(&[]).succeeds();
    repo.commit();
    repo.run("scontrol", &["release", &repo.queue().join(",")])
        .succeeds();
    repo.await_nothing_left();

    let trace = repo.trace();
    let distinct =
        |column| BTreeSet::from_iter(trace.iter().filter_map(|line| line.split(' ').nth(column)));
    assert_eq!(distinct(0), BTreeSet::from(["old-old"]));
    assert_eq!([1, 2, 3].map(|column| distinct(column).len()), [20; 3]);
}
