//! The cluster itself fails. Each test has one of its own.

use super::{CHAIN, has_traced, states, submit_and_hold};
use crate::support::{PrivateLab, Repo, wait_until};

/// Slurm's commands soon give up on a controller that is down.
const IMPATIENT: &str = "MessageTimeout=3";

/// Cuts the power of the job's first or last node.
fn check_power_cut(nodes: usize, victim: usize) {
    let mut repo = Repo::new();
    let Some(lab) = PrivateLab::start(&mut repo, "SlurmdTimeout=15") else {
        return;
    };
    repo.config(&format!("[jobs.'main/work']\nnodes = {nodes}"));
    repo.workflow("main", CHAIN);
    repo.commit();
    repo.build(&[]).succeeds();
    let work = submit_and_hold(&repo);
    let list = repo
        .run(
            "squeue",
            &["--noheader", "--format=%N", "--jobs", &work.slurm_id],
        )
        .stdout;
    let hosts = repo
        .run("scontrol", &["show", "hostnames", list.trim()])
        .stdout;

    lab.cut_power(
        hosts
            .lines()
            .nth(victim)
            .expect("the job has that many nodes"),
    );
    repo.make("main", &["wait"]).fails().says("node");
    assert_eq!(states(&repo), ["failure", "skipped", "success"]);
    assert!(has_traced(&repo, "report failure"));
    repo.await_no_process();
}

#[test]
#[ignore = "it is slow; `.ci/run --all` runs it"]
fn a_jobs_only_node_loses_power() {
    check_power_cut(1, 0);
}

#[test]
fn the_second_of_two_nodes_loses_power() {
    check_power_cut(2, 1);
}

#[test]
fn followers_wait_for_a_controller_that_is_down() {
    let mut repo = Repo::with_workflow(CHAIN);
    let Some(lab) = PrivateLab::start(&mut repo, IMPATIENT) else {
        return;
    };
    submit_and_hold(&repo);
    let follower = repo.start_make("main", &["wait"]);
    repo.run("scontrol", &["shutdown", "slurmctld"]).succeeds();
    wait_until("the follower says so", || {
        follower.output().contains("Slurm does not answer")
    });
    assert_eq!(states(&repo), ["running", "pending", "pending"]);
    repo.release("work");
    wait_until("the job has ended", || has_traced(&repo, "cleaned"));

    lab.boot();
    follower.wait().succeeds();
    assert_eq!(states(&repo), ["success"; 3]);
}

#[test]
fn a_child_does_not_run_after_a_failed_parent_that_slurm_has_forgotten() {
    let mut repo = Repo::with_workflow(CHAIN);
    let Some(_lab) = PrivateLab::start(&mut repo, "MinJobAge=2") else {
        return;
    };
    let work = submit_and_hold(&repo);
    let children: Vec<_> = repo
        .status("main")
        .into_iter()
        .skip(1)
        .map(|row| row.slurm_id)
        .collect();
    repo.run("scontrol", &["hold", &children.join(",")])
        .succeeds();
    for (pid, _) in repo.processes() {
        repo.run("kill", &["-KILL", &pid]);
    }
    let is_forgotten = || repo.run("scontrol", &["show", "job", &work.slurm_id]).code != 0;
    wait_until("Slurm forgets the parent", is_forgotten);

    // No follower is there to decide for the children.
    repo.run("scontrol", &["release", &children.join(",")])
        .succeeds();
    repo.await_nothing_left();
    assert!(has_traced(&repo, "report failure") && !has_traced(&repo, "after"));
}

#[test]
fn a_cancel_reaches_a_job_while_the_controller_is_down() {
    let mut repo = Repo::with_workflow(CHAIN);
    let Some(lab) = PrivateLab::start(&mut repo, IMPATIENT) else {
        return;
    };
    submit_and_hold(&repo);
    repo.run("scontrol", &["shutdown", "slurmctld"]).succeeds();
    repo.make("main", &["cancel"]).succeeds();
    repo.make("main", &["wait"]).fails().says("cancelled");
    assert!(has_traced(&repo, "cleaned"));

    lab.boot();
    assert_eq!(states(&repo), ["cancelled"; 3]);
    repo.await_nothing_left();
}
