//! What a pass starts, and on which commit.

use serde_json::{Value, json};

use super::team::{CI, SECRET, Team};

#[test]
fn the_first_pass_takes_note_and_a_quiet_one_costs_nothing() {
    let Some(team) = Team::new(CI, "") else {
        return;
    };
    team.open_pull(None);
    team.start(&["poll", "--dry-run"])
        .wait()
        .says("Would take note of 2 refs");
    team.poll()
        .succeeds()
        .says("Took note of 1 open pull request");
    let asked = team.hub.codes().len();
    assert_eq!(team.poll().succeeds().text().trim(), "");
    assert_eq!(team.hub.codes()[asked..], [304]);

    team.push("heads/main");
    for _ in 0..2 {
        team.start(&["poll", "--dry-run"])
            .wait()
            .succeeds()
            .says("Would start ci for main at");
    }
    assert_eq!((team.runs(), team.hub.log("statuses").len()), (0, 0));
}

#[test]
fn filters_and_skip_marks_start_nothing_and_post_nothing() {
    let Some(team) = Team::new(CI, "") else {
        return;
    };
    team.poll().succeeds();
    team.repo.write("docs/page.md", "Words");
    team.repo.commit();
    team.repo
        .git(&["push", "-q", "origin", "main", "main:refs/tags/nightly"]);
    team.repo
        .git(&["commit", "-qm", "Later [skip ci]", "--allow-empty"]);
    team.repo.git(&["push", "-q", "origin", "main:pr/later"]);
    team.hub.call(
        "open_pull",
        json!({"branch": "pr/later", "author": "anyone"}),
    );
    team.poll()
        .succeeds()
        .says("shuts out every changed file")
        .says("Nothing starts for pull request 1");
    assert_eq!((team.runs(), team.hub.log("statuses").len()), (0, 0));
}

#[test]
fn a_push_and_a_tag_run_with_secrets_and_without_the_token() {
    let Some(mut team) = Team::on_cluster(CI, "") else {
        return;
    };
    team.repo
        .set_env("ALIAS", format!("Bearer {}", team.hub.token));
    let pushed = team.push("heads/main");
    assert_eq!(team.finish(&pushed), ["pending", "success"]);
    assert_eq!(
        team.hub.history(&pushed, "slurm/ci/test", "state"),
        ["pending", "success"]
    );

    team.repo.git(&["tag", "-am", "Release", "v1"]);
    team.repo.git(&["push", "-q", "origin", "v1"]);
    team.poll().succeeds().says("of ci for v1 at");
    team.repo.make("ci", &["wait"]).succeeds();
    let wanted = ["heads/main", "tags/v1"].map(|it| format!("refs/{it} Chang /{SECRET}"));
    assert_eq!(team.repo.trace(), wanted);
    team.repo
        .run("grep", &["-rlF", &team.hub.token, ".."])
        .exits(1);
}

#[test]
fn a_pull_request_is_tested_on_the_merge_of_its_present_head() {
    let head_checkout = r#"
          - uses: actions/checkout@v4
            with: { ref: "${{ github.head_ref }}" }
          - run: git rev-parse HEAD >>"$TRACE"
    "#;
    let Some(team) = Team::on_cluster(&(CI.to_owned() + head_checkout), "") else {
        return;
    };
    let first = team.open_pull(None);
    assert_eq!(team.finish(&first), ["pending", "success"]);
    let second = team.push("heads/pr/fix");
    team.hub.call("sync", json!({"lazy": true}));
    assert_eq!(team.finish(&second), ["pending", "success"]);
    let merged = |action| format!("refs/pull/1/merge Merge {action}/{SECRET}");
    assert_eq!(
        team.repo.trace(),
        [merged("opened"), first, merged("synchronize"), second]
    );
}

#[test]
fn a_conflict_and_stale_scripts_are_errors() {
    let Some(team) = Team::new(CI, "") else {
        return;
    };
    team.poll().succeeds();
    team.repo.workflow("ci", &CI.replace("Check", "Edited"));
    let stale = team.push("heads/main");
    team.repo.git(&["reset", "-q", "--hard", "HEAD^"]);
    team.repo.workflow("ci", &CI.replace("Check", "Otherwise"));
    let conflicting = team.open_pull(None);
    team.poll().succeeds();
    for (commit, reason) in [(stale, "Stale scripts"), (conflicting, "has a conflict")] {
        assert_eq!(team.states(&commit), ["error"]);
        assert!(team.description(&commit).contains(reason));
    }
    assert_eq!(team.runs(), 0);
}

#[test]
fn a_schedule_that_fell_due_starts_once_on_the_default_branch() {
    let yearly = CI.replace("pull_request:", "schedule: [cron: '0 0 1 1 *']");
    let Some(team) = Team::on_cluster(&yearly, "schedules = true") else {
        return;
    };
    let file = team
        .repo
        .state()
        .join("acme-widgets/private/poll/ledger.json");
    let mut ledger: Value = serde_json::from_str(&team.repo.read(&file)).unwrap();
    ledger["scheduled_until"] =
        json!(ledger["scheduled_until"].as_u64().unwrap() - 800 * 24 * 3600);
    team.repo.write(&file, &ledger.to_string());
    assert_eq!(
        team.finish(&team.repo.git(&["rev-parse", "HEAD"])),
        ["pending", "success"]
    );
    assert_eq!(
        team.repo.trace(),
        [format!("refs/heads/main Chang /{SECRET}")]
    );
}
