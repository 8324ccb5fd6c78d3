//! Jobs of the partition `urgent` preempt those of `scavenger`.

use super::{HELLO, leg, one_step, project};
use crate::support::{Repo, Turn, wait_until};

/// An urgent job may preempt any job there. It leaves those of other partitions alone.
static SCAVENGER: Turn = Turn::new();

/// The first try holds a node's GPUs until it is preempted.
const PREEMPTIBLE: &str = r#"
    on: push
    jobs:
      train:
        runs-on: 8gpu
        steps:
          - run: |
              if grep -q first "$TRACE"; then try=second; else try=first; fi
              echo "this is the $try try"
          - run: if grep -q first "$TRACE"; then echo second >>"$TRACE"; else hold first; fi
      report:
        needs: train
        runs-on: ubuntu-latest
        steps:
          - run: echo report >>"$TRACE"
"#;

fn preempted(defaults: &str) -> Option<Repo> {
    let repo = project(PREEMPTIBLE, &format!("partition = 'scavenger'\n{defaults}"))?;
    repo.make("main", &["submit"]).succeeds();
    repo.await_trace("first");
    let id = leg(&repo, "train").slurm_id;
    let node = repo
        .run("squeue", &["-hj", &id, "-o", "%N"])
        .succeeds()
        .stdout;
    let node = format!("--nodelist={}", node.trim());
    let urgent = [
        "--partition=urgent",
        &node,
        "--gres=gpu:8",
        "--mem=100M",
        "true",
    ];
    repo.run("srun", &urgent).succeeds();
    Some(repo)
}

/// Slurm holds a requeued job back for two minutes. A node would refuse it only within the second
/// in which its last try ended.
fn hurry_requeued_jobs(repo: &Repo) {
    let why_pending = |id: &str| {
        repo.run("squeue", &["-hj", id, "-t", "PENDING", "-o", "%r"])
            .stdout
    };
    for id in repo.queue() {
        if why_pending(&id).trim() == "BeginTime" {
            repo.run(
                "scontrol",
                &["update", &format!("JobId={id}"), "StartTime=now+2"],
            );
            wait_until("the job has begun", || why_pending(&id).is_empty());
        }
    }
}

#[test]
fn a_preempted_leg_fails_and_says_so() {
    let _turn = SCAVENGER.take();
    let Some(repo) = preempted("") else { return };
    repo.make("main", &["wait"]).fails();
    let train = leg(&repo, "train");
    assert_eq!(train.state, "failure", "{train:?}");
    assert!(train.reason.contains("preempted"), "{train:?}");
    repo.await_nothing_left();
    assert_eq!(repo.trace(), ["first"]);
}

#[test]
fn with_retries_it_starts_again_and_each_try_keeps_its_log() {
    let _turn = SCAVENGER.take();
    let Some(repo) = preempted("retries = 1") else {
        return;
    };
    let follower = repo.start_make("main", &["wait"]);
    wait_until("the second try runs", || {
        hurry_requeued_jobs(&repo);
        repo.trace().len() > 1
    });
    follower.wait().succeeds();
    assert_eq!(repo.trace(), ["first", "second", "report"]);
    repo.make("main", &["logs"])
        .says("this is the first try")
        .says("this is the second try");
}

#[test]
fn a_failed_step_is_never_retried() {
    let _turn = SCAVENGER.take();
    let workflow = one_step("runs-on: ubuntu-latest", &format!("{HELLO}; false"));
    let Some(repo) = project(&workflow, "partition = 'scavenger'\nretries = 1") else {
        return;
    };
    repo.make("main", &[]).fails();
    repo.await_nothing_left();
    assert_eq!(leg(&repo, "test").state, "failure");
    assert_eq!(repo.trace(), ["hello"]);
}
