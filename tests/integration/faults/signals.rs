//! A job is ended from outside in the middle of a step.

use super::{CHAIN, has_traced, states, submit_and_hold};
use crate::support::{Repo, lab};

fn check_ending(end: impl Fn(&Repo, &str), expected: [&str; 3], reason: &str) -> Repo {
    let repo = Repo::with_workflow(CHAIN);
    let work = submit_and_hold(&repo);
    end(&repo, &work.slurm_id);
    repo.make("main", &["wait"]).fails().says(reason);
    assert_eq!(states(&repo), expected);
    repo.await_nothing_left();
    repo
}

#[test]
fn scancel_lets_the_job_clean_up() {
    if !lab() {
        return;
    }
    let scancel = |repo: &Repo, id: &str| drop(repo.run("scancel", &[id]).succeeds());
    let repo = check_ending(
        scancel,
        ["cancelled", "skipped", "success"],
        "cancelled through Slurm",
    );
    assert!(has_traced(&repo, "cleaned") && has_traced(&repo, "report cancelled"));
}

#[test]
fn make_cancel_lets_the_job_clean_up_and_starts_no_other() {
    if !lab() {
        return;
    }
    let cancel = |repo: &Repo, _: &str| drop(repo.make("main", &["cancel"]).succeeds());
    let repo = check_ending(cancel, ["cancelled"; 3], "cancelled by the user");
    assert!(has_traced(&repo, "cleaned") && !has_traced(&repo, "report cancelled"));
}

#[test]
fn slurms_time_limit_is_named() {
    if !lab() {
        return;
    }
    let shorten = |repo: &Repo, id: &str| {
        repo.run(
            "scontrol",
            &["update", &format!("job={id}"), "EndTime=now+2"],
        )
        .succeeds();
    };
    let repo = check_ending(
        shorten,
        ["cancelled", "skipped", "success"],
        "Slurm's time limit",
    );
    assert!(has_traced(&repo, "cleaned"));
}

fn kill_job_shell(repo: &Repo, script: &str) {
    let processes = repo.processes().into_iter();
    let shells =
        processes.filter(|(_, command)| command.contains(script) && command.contains("--leg"));
    for (pid, _) in shells {
        repo.run("kill", &["-KILL", &pid]);
    }
}

#[test]
fn a_job_that_is_killed_outright_has_failed() {
    if !lab() {
        return;
    }
    let kill = |repo: &Repo, _: &str| kill_job_shell(repo, "slurm_script");
    let repo = check_ending(kill, ["failure", "skipped", "success"], "was lost");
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
    assert_eq!(repo.processes(), []);
}
