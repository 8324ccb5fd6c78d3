//! The QOS `few` lets a user queue four jobs.

use super::project;
use crate::support::{Repo, Turn, wait_until};

static THE_USERS_LIMIT: Turn = Turn::new();

const LEGS: [&str; 6] = ["1", "2", "3", "4", "5", "6"];

fn six_legs() -> Option<Repo> {
    let workflow = r#"
        on: push
        jobs:
          test:
            runs-on: ubuntu-latest
            strategy: { matrix: { n: [1, 2, 3, 4, 5, 6] } }
            steps:
              - run: hold gate && echo ${{ matrix.n }} >>"$TRACE"
    "#;
    project(workflow, "qos = 'few'")
}

fn finished_legs(repo: &Repo) -> Vec<String> {
    let mut trace = repo.sorted_trace();
    trace.retain(|line| line != "gate");
    trace
}

#[test]
fn legs_beyond_the_limit_say_why_they_wait_and_follow() {
    let _turn = THE_USERS_LIMIT.take();
    let Some(repo) = six_legs() else { return };
    let run = repo.start_make("main", &[]);
    wait_until("a leg waits for the limit", || {
        let rows = repo.status("main");
        assert!(
            rows.iter().all(|row| row.state != "cancelled"),
            "{}",
            run.output()
        );
        rows.iter()
            .any(|row| row.reason.to_lowercase().contains("limit"))
    });
    repo.release("gate");
    run.wait().succeeds();
    assert_eq!(finished_legs(&repo), LEGS);
    repo.await_nothing_left();
}

#[test]
fn legs_beyond_the_limit_follow_with_nobody_looking() {
    let _turn = THE_USERS_LIMIT.take();
    let Some(repo) = six_legs() else { return };
    repo.make("main", &["submit"]).succeeds();
    repo.release("gate");
    // Any `make` could set a stalled run going, so none comes before the end.
    wait_until("all legs have run", || {
        finished_legs(&repo).len() >= LEGS.len()
    });
    repo.await_nothing_left();
    repo.make("main", &["wait"]).succeeds();
    assert_eq!(finished_legs(&repo), LEGS);
}
