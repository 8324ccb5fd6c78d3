//! A cancellation is carried out until it has happened, whatever Slurm does with the first request.

use super::{CHAIN, has_traced, intercept, states, submit_and_hold};
use crate::support::{Repo, lab, wait_until};

/// scancel fails until the gate `scancel` is released.
fn break_scancel(repo: &Repo) {
    let body = r#"
        [[ ! -e $TRACE.scancel ]] || { real "$@"; exit; }
        echo 'scancel: error: Socket timed out on send/recv operation' >&2
        exit 1
    "#;
    intercept(repo, "scancel", body);
}

#[test]
fn a_running_job_stops_though_every_scancel_fails() {
    if !lab() {
        return;
    }
    let repo = Repo::with_workflow(CHAIN);
    submit_and_hold(&repo);
    break_scancel(&repo);
    repo.make("main", &["cancel"]).succeeds();
    repo.make("main", &["wait"]).fails();
    assert_eq!(states(&repo), ["cancelled"; 3]);
    assert!(has_traced(&repo, "cleaned"));
    repo.await_nothing_left();
}

#[test]
fn a_later_command_takes_a_job_out_of_the_queue_that_a_failed_scancel_left() {
    if !lab() {
        return;
    }
    let repo = Repo::with_workflow(CHAIN);
    repo.make("main", &["submit", "SBATCH_FLAGS=--hold"])
        .succeeds();
    break_scancel(&repo);
    repo.make("main", &["cancel"]).says("is cancelled");
    assert_eq!(repo.queue().len(), 3);

    repo.release("scancel");
    repo.make("main", &["logs"]).succeeds();
    repo.await_nothing_left();
}

#[test]
fn a_suspended_job_is_cancelled() {
    if !lab() {
        return;
    }
    let repo = Repo::with_workflow(CHAIN);
    let work = submit_and_hold(&repo);
    repo.run("scontrol", &["suspend", &work.slurm_id])
        .succeeds();
    repo.make("main", &["cancel"]).succeeds();
    repo.make("main", &["wait"]).fails();
    assert_eq!(states(&repo), ["cancelled"; 3]);
    repo.await_nothing_left();
}

#[test]
fn fail_fast_stops_a_leg_before_its_next_step_though_scancel_fails() {
    if !lab() {
        return;
    }
    let repo = Repo::with_workflow(
        r#"
        on: push
        jobs:
          test:
            runs-on: self-hosted
            strategy: { matrix: { leg: [failing, slow] } }
            steps:
              - run: hold ${{ matrix.leg }}; [[ ${{ matrix.leg }} == slow ]]
              - run: echo deployed >>"$TRACE"
        "#,
    );
    break_scancel(&repo);
    repo.make("main", &["submit"]).succeeds();
    repo.await_trace("slow");
    repo.release("failing");
    wait_until("the signal has failed", || {
        repo.exists("../trace.scancel.1")
    });
    repo.release("slow");
    repo.make("main", &["wait"]).fails();
    assert_eq!(states(&repo), ["failure", "cancelled"]);
    assert!(!has_traced(&repo, "deployed"));
}
