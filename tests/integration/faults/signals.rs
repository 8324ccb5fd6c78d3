//! A job is ended from outside in the middle of a step.

use super::{CHAIN, has_traced, intercept, kill_job_shell, states, submit_and_hold};
use crate::support::{PrivateLab, Repo, lab};

/// What a job does after Slurm's TERM must not race Slurm's KILL, however busy the machine is.
const PATIENT: &str = "KillWait=120";

fn check_ending(repo: &Repo, end: impl Fn(&str), expected: [&str; 3], reason: &str) {
    let work = submit_and_hold(repo);
    end(&work.slurm_id);
    repo.make("main", &["wait"]).fails().says(reason);
    assert_eq!(states(repo), expected);
    repo.await_nothing_left();
}

#[test]
fn scancel_lets_the_job_clean_up() {
    let mut repo = Repo::with_workflow(CHAIN);
    let Some(_lab) = PrivateLab::start(&mut repo, PATIENT) else {
        return;
    };
    let scancel = |id: &str| drop(repo.run("scancel", &[id]).succeeds());
    let expected = ["cancelled", "skipped", "success"];
    check_ending(&repo, scancel, expected, "cancelled through Slurm");
    assert!(has_traced(&repo, "cleaned") && has_traced(&repo, "report cancelled"));
}

#[test]
fn make_cancel_lets_the_job_clean_up_and_starts_no_other() {
    if !lab() {
        return;
    }
    let repo = Repo::with_workflow(CHAIN);
    let cancel = |_: &str| drop(repo.make("main", &["cancel"]).succeeds());
    check_ending(&repo, cancel, ["cancelled"; 3], "cancelled by the user");
    assert!(has_traced(&repo, "cleaned") && !has_traced(&repo, "report cancelled"));
}

#[test]
#[ignore = "it is slow; `.ci/run --all` runs it"]
fn slurms_time_limit_is_named_however_slow_the_controller_is() {
    let mut repo = Repo::with_workflow(CHAIN);
    let Some(_lab) = PrivateLab::start(&mut repo, PATIENT) else {
        return;
    };
    let reach_time_limit = |id: &str| {
        let slow_in_jobs = r#"[[ -z $SLURM_JOB_ID ]] || exec sleep 60; real "$@""#;
        intercept(&repo, "squeue", slow_in_jobs);
        repo.run(
            "scontrol",
            &["update", &format!("job={id}"), "EndTime=now+2"],
        )
        .succeeds();
    };
    let expected = ["cancelled", "skipped", "success"];
    check_ending(&repo, reach_time_limit, expected, "Slurm's time limit");
    assert!(has_traced(&repo, "cleaned"));
}

#[test]
fn the_users_squeue_filter_does_not_hide_an_srun_that_has_queued() {
    if !lab() {
        return;
    }
    let repo = Repo::new();
    repo.config("[defaults]\nenv = { SQUEUE_PARTITION = 'cpu' }");
    repo.steps(
        "
        - run: setsid srun --gres=gpu:$(echo 1) hold queued &
        - run: hold work
        ",
    );
    repo.commit();
    repo.build(&[]).succeeds().says("srun-queues");
    repo.make("main", &["submit"]).succeeds();
    repo.await_trace("queued");
    repo.release("work");
    repo.make("main", &["wait"]).succeeds();
    repo.await_nothing_left();
}

#[test]
fn a_job_that_is_killed_outright_has_failed() {
    if !lab() {
        return;
    }
    let repo = Repo::with_workflow(CHAIN);
    let kill = |_: &str| kill_job_shell(&repo, "slurm_script");
    check_ending(&repo, kill, ["failure", "skipped", "success"], "was lost");
    assert!(has_traced(&repo, "report failure") && !has_traced(&repo, "after"));
}

#[test]
fn a_local_job_that_is_killed_outright_has_failed() {
    let repo = Repo::with_workflow(CHAIN);
    let run = repo.start_make("main", &["local"]);
    repo.await_trace("work");
    kill_job_shell(&repo, "work.sbatch");
    run.wait().fails().says("was lost");
    assert_eq!(states(&repo), ["failure", "skipped", "success"]);
    repo.await_no_process();
}
