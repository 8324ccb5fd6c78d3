//! Events and payloads that GitHub would not have sent.

use super::with_steps;
use crate::support::Repo;

const TRACE_EVENT: &str = r#"
on: [push, pull_request]
jobs:
  test:
    runs-on: self-hosted
    steps:
      - run: echo "$GITHUB_EVENT_NAME $GITHUB_REF" >>"$TRACE"
"#;

#[test]
fn an_event_that_the_workflow_does_not_list_still_runs_it() {
    let repo = Repo::with_workflow(TRACE_EVENT);
    repo.make("main", &["local", "EVENT=release"])
        .succeeds()
        .says("GitHub would not start this workflow on `release`, only on: push pull_request");
    assert_eq!(repo.trace(), ["release refs/heads/main"]);
}

#[test]
fn a_pull_request_from_its_own_base_is_warned_of_and_both_remedies_work() {
    let repo = Repo::with_workflow(TRACE_EVENT);
    repo.make("main", &["local", "EVENT=pull_request"])
        .succeeds()
        .says("github.ref is refs/heads/main, which on GitHub it never is for a pull request");
    repo.write("slurm/main/event.json", r#"{"number": 7}"#);
    repo.make(
        "main",
        &["local", "EVENT=pull_request", "PAYLOAD=event.json"],
    )
    .succeeds()
    .never_says("warning");
    repo.git(&["checkout", "-qb", "topic"]);
    repo.make("main", &["local", "EVENT=pull_request"])
        .succeeds()
        .never_says("warning");

    let refs = ["refs/heads/main", "refs/pull/7/merge", "refs/heads/topic"];
    assert_eq!(repo.trace(), refs.map(|it| format!("pull_request {it}")));
}

#[test]
fn a_payload_for_another_commit_does_not_change_what_is_tested() {
    let repo = with_steps(r#"- run: echo "$GITHUB_SHA" >>"$TRACE""#);
    let first = repo.git(&["rev-parse", "HEAD"]);
    repo.write(
        "slurm/main/event.json",
        &format!(r#"{{"after": "{first}"}}"#),
    );
    repo.make("main", &["local", "PAYLOAD=event.json"])
        .succeeds()
        .never_says("warning");

    repo.commit();
    repo.make("main", &["local", "PAYLOAD=event.json"])
        .succeeds()
        .says(&format!(
            "the payload is for commit {first}, but this run tests HEAD"
        ));
    assert_eq!(repo.trace(), [first, repo.git(&["rev-parse", "HEAD"])]);
}

#[test]
fn a_signature_that_git_log_shows_is_no_part_of_the_commits_message() {
    let repo = with_steps(
        r#"
        - run: echo "$MESSAGE" >>"$TRACE"
          env: { MESSAGE: "${{ github.event.head_commit.message }}" }
        "#,
    );
    let gpg = r#"
        cat >/dev/null
        if [[ $* == *--verify* ]]; then
          echo 'gpg: Good signature' >&2
        else
          printf '\n[GNUPG:] SIG_CREATED \n' >&2
          printf '%s\n' '-----BEGIN PGP SIGNATURE-----' '-----END PGP SIGNATURE-----'
        fi"#;
    repo.stand_in("signer", gpg);
    repo.git(&["config", "gpg.format", "openpgp"]);
    repo.git(&["config", "gpg.program", "signer"]);
    repo.git(&["config", "log.showSignature", "true"]);
    repo.git(&["commit", "--allow-empty", "-qS", "-m", "Subject\n\nBody"]);
    let shown = repo.git(&["log", "-1", "--format=%B"]);
    assert!(shown.contains("Good signature"), "{shown}");

    repo.make("main", &["local"]).succeeds();
    assert_eq!(repo.trace(), ["Subject", "", "Body"]);
}

#[test]
fn an_input_for_an_event_that_has_none_starts_no_run() {
    let repo = Repo::with_workflow(TRACE_EVENT);
    repo.make("main", &["local", "INPUT_size=2"])
        .fails()
        .says("the input `size` was given, but on `push` this workflow has none");
    assert!(!repo.state().exists());
}
