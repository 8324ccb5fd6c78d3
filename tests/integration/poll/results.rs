//! What GitHub is told of runs that do not pass.

use serde_json::json;

use super::team::{CI, SECRET, Team};
use crate::support::wait_until;

#[test]
fn a_failure_names_its_step_in_one_comment_and_a_rerun_mends_it() {
    let Some(team) = Team::on_cluster(CI, "comment = true") else {
        return;
    };
    team.repo
        .write("steps", r#"echo "lost $WORD"; test -e "$TRACE.mended""#);
    let head = team.open_pull(None);
    let lookalike = "<!-- wf2slurm poll -->\nSomebody else's";
    team.hub.call(
        "comment",
        json!({"number": 1, "login": "test-stranger", "body": lookalike}),
    );
    assert_eq!(team.finish(&head), ["pending", "failure"]);
    assert!(
        team.description(&head)
            .starts_with(r#"test failed at "Check""#)
    );

    let only_comment = || {
        let comments = team.hub.log("comments");
        assert_eq!(
            (comments.len(), comments[0]["body"].as_str()),
            (2, Some(lookalike))
        );
        comments[1]["body"].as_str().unwrap().to_owned()
    };
    let text = only_comment();
    assert!(text.contains("| ` test ` | failed | ` Check ` |"), "{text}");
    assert!(
        text.contains("lost ***") && !text.contains(SECRET),
        "{text}"
    );

    team.hub.call("delete_comment", json!({"key": 2}));
    team.repo.release("mended");
    team.repo.make("ci", &["rerun"]);
    wait_until("the rerun is posted", || {
        team.poll().succeeds();
        team.states(&head).ends_with(&["success".to_owned()])
    });
    assert!(only_comment().contains("attempt 2"));
}

#[test]
fn each_job_says_how_its_legs_ended() {
    const WORKFLOW: &str = r#"
        on: push
        jobs:
          sweep:
            runs-on: ubuntu-latest
            strategy: { fail-fast: false, matrix: { n: [1, 2] } }
            steps:
              - { name: Soft, run: exit 1, continue-on-error: true }
              - { name: Hard, run: "test ${{ matrix.n }} = 1" }
          after: { needs: sweep, runs-on: ubuntu-latest, steps: [run: exit 0] }
          extra: { continue-on-error: true, runs-on: ubuntu-latest, steps: [run: exit 1] }
          mac: { runs-on: macos-latest, steps: [run: exit 1] }
          early:
            if: fromJSON(github.ref)
            runs-on: ubuntu-latest
            steps: [run: exit 0]
    "#;
    let Some(team) = Team::on_cluster(WORKFLOW, "") else {
        return;
    };
    let commit = team.push("heads/main");
    assert_eq!(team.finish(&commit), ["pending", "failure"]);
    for (job, state, words) in [
        ("sweep", "failure", r#"sweep (2) failed at "Hard""#),
        ("after", "success", "Skipped"),
        ("extra", "success", "Failed, which the workflow allows"),
        ("mac", "success", "Left out: "),
        ("early", "failure", "early failed: "),
    ] {
        let history = |field| team.hub.history(&commit, &format!("slurm/ci/{job}"), field);
        assert_eq!(history("state"), ["pending", state]);
        let description = &history("description")[1];
        assert!(description.starts_with(words), "{job}: {description}");
    }
}

#[test]
fn a_cancelled_run_is_an_error() {
    let Some(team) = Team::on_cluster(CI, "") else {
        return;
    };
    team.repo.write("steps", "hold running");
    let commit = team.push("heads/main");
    team.poll().succeeds();
    team.repo.await_trace("running");
    team.repo.make("ci", &["cancel"]).succeeds();
    assert_eq!(team.finish(&commit), ["pending", "error"]);
    let description = team.description(&commit);
    assert!(
        description.starts_with("Cancelled at test: "),
        "{description}"
    );
}

#[test]
fn a_run_that_cannot_start_is_tried_again_and_then_an_error() {
    let Some(team) = Team::new(CI, "") else {
        return;
    };
    team.poll().succeeds();
    team.repo.write("../secrets", "no entry");
    let commit = team.push("heads/main");
    team.poll().exits(1).says("cannot start ci for main");
    assert!(team.states(&commit).is_empty());
    assert_eq!(team.finish(&commit), ["error"]);
}
