//! Nothing of a fork runs before it is trusted, and then it gets no secrets.

use serde_json::json;

use super::team::{CI, Team, WRITER};

const STRANGER: &str = "test-stranger";

fn review(team: &Team, login: &str, state: &str) -> serde_json::Value {
    team.hub.call(
        "review",
        json!({"number": 1, "login": login, "state": state}),
    )["result"]
        .clone()
}

/// The fork's driver would trace a line as soon as anything ran it.
fn mark_driver(team: &Team) {
    let driver = team
        .repo
        .read("slurm/run.sh")
        .replacen('\n', "\necho driver >>\"$TRACE\"\n", 1);
    team.repo.write_bytes("slurm/run.sh", driver.as_bytes());
}

#[test]
fn forks_are_off_unless_the_checkout_turns_them_on() {
    let Some(team) = Team::new(CI, "") else {
        return;
    };
    team.poll().succeeds();
    team.repo
        .config(&(team.repo.read("wf2slurm.toml") + "forks = true\n"));
    mark_driver(&team);
    team.open_pull(Some(WRITER));
    team.poll().succeeds().says("it is from a fork");
    assert_eq!(
        (team.repo.trace().len(), team.hub.log("statuses").len()),
        (0, 0)
    );
}

#[test]
fn only_a_writers_standing_approval_of_the_seen_head_counts() {
    let Some(team) = Team::new(CI, "forks = true") else {
        return;
    };
    let stays_idle = |why: &str| {
        team.poll().succeeds();
        team.poll().succeeds();
        assert_eq!((team.repo.trace().len(), team.runs()), (0, 0), "{why}");
    };
    team.poll().succeeds();
    mark_driver(&team);
    team.open_pull(Some(STRANGER));
    review(&team, WRITER, "APPROVED");
    stays_idle("approved before a pass saw the head");

    review(&team, "test-reader", "APPROVED");
    let dismissed = review(&team, WRITER, "APPROVED");
    team.hub.call("dismiss", json!({"review": dismissed}));
    stays_idle("a reader's approval, and a dismissed one");

    review(&team, WRITER, "APPROVED");
    let head = team.push(&format!("forks/{STRANGER}/pr/fix"));
    team.hub.call("sync", json!({"carry_approvals": true}));
    stays_idle("an approval that GitHub moved to a new head");
    assert_eq!(team.states(&head), ["pending"]);
    assert!(team.description(&head).contains("approves this commit"));

    review(&team, WRITER, "APPROVED");
    team.start(&["poll", "--dry-run"])
        .wait()
        .says("Would start the workflows of pull request 1");
    assert!(team.repo.trace().is_empty());
}

#[test]
fn an_approved_fork_and_a_writers_run_without_secrets() {
    let Some(mut team) = Team::on_cluster(CI, "forks = true") else {
        return;
    };
    team.repo.set_env("SECRET_WORD", "from-the-environment");
    team.repo.set_env("HF_TOKEN", "from-the-environment");
    let strangers = team.open_pull(Some(STRANGER));
    team.poll().succeeds().says("Waiting for an approval");
    // The approval is not on the first page.
    for _ in 0..100 {
        review(&team, STRANGER, "COMMENTED");
    }
    review(&team, WRITER, "APPROVED");
    assert_eq!(team.finish(&strangers).pop().unwrap(), "success");

    let writers = team.open_pull(Some(WRITER));
    assert_eq!(team.finish(&writers), ["pending", "success"]);
    assert_eq!(
        team.repo.trace(),
        [1, 2].map(|it| format!("refs/pull/{it}/merge Merge opened/"))
    );
    assert!(
        !team
            .repo
            .read("../trace.env")
            .contains("from-the-environment")
    );
}

#[test]
fn an_approval_that_is_dismissed_before_the_start_starts_nothing() {
    let Some(team) = Team::new(CI, "forks = true") else {
        return;
    };
    team.poll().succeeds();
    mark_driver(&team);
    team.open_pull(Some(STRANGER));
    team.poll().succeeds();
    let approval = review(&team, WRITER, "APPROVED");
    team.hub
        .call("fail", json!({"trouble": "502", "path": "acme/widgets"}));
    team.poll().exits(1).says("has approved");
    team.hub.call("dismiss", json!({"review": approval}));
    team.poll().succeeds();
    assert_eq!((team.repo.trace().len(), team.runs()), (0, 0));

    review(&team, WRITER, "APPROVED");
    team.start(&["poll", "--dry-run"])
        .wait()
        .says("Would start the workflows of pull request 1");
}
