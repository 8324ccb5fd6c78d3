//! Whatever befalls a pass, nothing starts twice and no result is lost.

use serde_json::json;

use super::team::{CI, Team};
use crate::support::{program, wait_until};

#[test]
fn a_second_pass_stands_back_and_a_killed_one_leaves_its_run_to_the_next() {
    let Some(team) = Team::on_cluster(CI, "") else {
        return;
    };
    let Some(sbatch) = program("sbatch") else {
        return;
    };
    team.repo.stand_in(
        "sbatch",
        &format!("hold submitting\nexec {} \"$@\"", sbatch.display()),
    );
    let commit = team.push("heads/main");
    let doomed = team.start(&["poll"]);
    team.repo.await_trace("submitting");
    team.poll().succeeds().says("Another pass is at work");
    doomed.signal("KILL");
    doomed.wait();
    team.repo.release("submitting");
    assert_eq!(team.finish(&commit), ["pending", "error"]);
    assert_eq!(team.runs(), 1);
}

#[test]
fn server_errors_neither_lose_nor_repeat_a_status() {
    let Some(team) = Team::on_cluster(CI, "") else {
        return;
    };
    let head = team.open_pull(None);
    for (trouble, method) in [
        ("502", "GET"),
        ("502 after acting", "POST"),
        ("502", "POST"),
    ] {
        team.hub
            .call("fail", json!({"trouble": trouble, "method": method}));
    }
    team.poll().exits(1).says("502");
    assert_eq!(team.finish(&head), ["pending", "success"]);
    assert_eq!(team.runs(), 1);
}

#[test]
fn a_rate_limit_outlives_the_pass() {
    for (trouble, code) in [("primary limit", 403), ("secondary limit", 429)] {
        let Some(team) = Team::new(CI, "") else {
            return;
        };
        team.hub
            .call("fail", json!({"trouble": trouble, "seconds": 3000}));
        for _ in 0..2 {
            team.poll().exits(1).says("rate limit");
        }
        assert_eq!(team.hub.codes(), [code]);
    }
}

#[test]
fn a_bad_token_is_tried_once_and_what_it_missed_is_made_up() {
    let Some(mut team) = Team::on_cluster(CI, "") else {
        return;
    };
    let commit = team.push("heads/main");
    team.repo.set_env("GITHUB_TOKEN", "test-token-expired");
    for _ in 0..2 {
        team.poll()
            .exits(1)
            .says("refuses the token")
            .never_says("test-token-expired");
    }
    assert_eq!(team.hub.codes(), [200, 401]);
    team.repo.set_env("GITHUB_TOKEN", &team.hub.token);
    assert_eq!(team.finish(&commit), ["pending", "success"]);
}

#[test]
fn a_renamed_repository_is_followed_once() {
    let Some(team) = Team::new(CI, "") else {
        return;
    };
    team.hub
        .call("rename", json!({"repository": "acme/gadgets"}));
    team.poll().succeeds();
    team.poll().succeeds();
    assert_eq!(team.hub.codes(), [301, 200, 304]);
}

#[test]
fn a_rate_limit_outlives_a_killed_pass() {
    let (Some(team), Some(squeue)) = (Team::on_cluster(CI, ""), program("squeue")) else {
        return;
    };
    team.repo.write("steps", "hold running");
    team.push("heads/main");
    team.poll().succeeds();
    team.repo.await_trace("running");
    let held = format!("hold listing\nexec {} \"$@\"", squeue.display());
    team.repo.stand_in("squeue", &held);
    team.hub
        .call("fail", json!({"trouble": "primary limit", "seconds": 3000}));
    let doomed = team.start(&["poll"]);
    team.repo.await_trace("listing");
    doomed.signal("KILL");
    doomed.wait();
    team.repo.release("listing");
    team.repo.release("running");
    wait_until("another pass is made", || {
        team.poll().text().contains("rate limit")
    });
    let refusals = team.hub.codes().into_iter().filter(|code| *code == 403);
    assert_eq!(refusals.count(), 1);
    team.repo.make("ci", &["wait"]).succeeds();
}

#[test]
fn a_workflow_that_cannot_start_holds_up_no_other() {
    let (Some(team), Some(make)) = (Team::on_cluster(CI, ""), program("make")) else {
        return;
    };
    team.repo.workflow("broken", CI);
    team.repo.build(&[]).succeeds();
    let refusing = format!(
        "[[ $* != */broken\\ * ]] || exit 1\nexec {} \"$@\"",
        make.display()
    );
    team.repo.stand_in("make", &refusing);
    let commit = team.push("heads/main");
    team.poll()
        .exits(1)
        .says("cannot start broken")
        .says("of ci for main");
    assert_eq!(team.finish(&commit), ["pending", "success"]);
    assert_eq!(
        team.hub.history(&commit, "slurm/broken", "state"),
        ["error"]
    );
    assert_eq!(team.runs(), 1);
}
