//! The built-in actions that need only a test or two.

use super::{build_steps, build_workflow, fails_with, passes};
use crate::support::{Repo, program};

#[test]
fn retry_runs_again_after_an_error_or_a_timeout() {
    let repo = Repo::new();
    build_steps(
        &repo,
        r#"
        - id: retry
          uses: nick-fields/retry@v3
          with:
            max_attempts: 5
            timeout_minutes: 5
            retry_wait_seconds: 1
            on_retry_command: echo again >>"$TRACE"
            command: echo >>count; test $(wc -l <count) = 3
        - id: slow
          uses: nick-fields/retry@v3
          with: { timeout_seconds: 1, retry_on: error, continue_on_error: true, command: sleep 600 }
        - run: echo ${{ steps.retry.outputs.total_attempts }} ${{ steps.slow.outputs.exit_error }} >>"$TRACE"
        "#,
    );
    assert_eq!(
        passes(&repo, &[]),
        ["again", "again", "3 Timeout of 1000ms hit"]
    );
}

#[test]
fn retry_gives_up_where_the_real_action_does() {
    let cases = [
        (
            "timeout_seconds: 1, retry_on_exit_code: 1, command: sleep 600",
            "1 1 Timeout of 1000ms hit",
        ),
        (
            "timeout_minutes: 5, retry_on: timeout, command: exit 124",
            "1 124 Child_process exited with error code 124",
        ),
        (
            "timeout_minutes: 5.5, max_attempts: 1, command: exit 3",
            "1 3 Final attempt failed. Child_process exited with error code 3",
        ),
        (
            "command: exit 0",
            "1 Must specify either timeout_minutes or timeout_seconds inputs",
        ),
    ];
    let mut steps = String::new();
    for (number, (with, _)) in cases.iter().enumerate() {
        let outputs = ["total_attempts", "exit_code", "exit_error"]
            .map(|name| format!("${{{{ steps.s{number}.outputs.{name} }}}}"));
        steps += &format!(
            "- {{ id: s{number}, uses: nick-fields/retry@v3, with: {{ continue_on_error: true, {with} }} }}\n\
             - run: echo {} >>$TRACE\n",
            outputs.join(" ")
        );
    }
    let repo = Repo::new();
    build_steps(&repo, &steps);
    assert_eq!(passes(&repo, &[]), cases.map(|(_, outputs)| outputs));
}

#[test]
fn outsiders_text_is_not_run_as_a_command() {
    let repo = Repo::new();
    build_steps(
        &repo,
        r#"
        - uses: nick-fields/retry@v3
          with: { timeout_minutes: 5, max_attempts: 1, command: "echo ${{ github.ref_name }}" }
        "#,
    );
    repo.git(&["checkout", "-qb", "a;date>$TRACE"]);
    fails_with(&repo, "pass it in through `env`");
    assert!(repo.trace().is_empty());
}

#[test]
fn alls_green_allows_only_what_it_is_told_to() {
    let repo = Repo::new();
    build_workflow(
        &repo,
        r#"
        on: push
        jobs:
          passing: { runs-on: ubuntu-latest, steps: [run: "true"] }
          not-run: { runs-on: ubuntu-latest, if: vars.ABSENT, steps: [run: "true"] }
          check:
            if: always()
            needs: [passing, not-run]
            runs-on: ubuntu-latest
            steps:
              - uses: re-actors/alls-green@release/v1
                with: { jobs: "${{ toJSON(needs) }}", allowed-skips: "${{ vars.SKIPS }}" }
        "#,
    );
    fails_with(&repo, "not-run: skipped");
    passes(&repo, &["VAR_SKIPS=other, not-run"]);
}

#[test]
fn a_site_tool_must_have_the_version_asked_for() {
    let repo = Repo::new();
    repo.stand_in("node", "echo v20.11.1");
    let steps = r#"
        - { id: node, uses: actions/setup-node@v4, with: { node-version: WANTED } }
        - run: echo ${{ steps.node.outputs.node-version }} >>"$TRACE"
    "#;
    build_steps(&repo, &steps.replace("WANTED", "20.x"));
    assert_eq!(passes(&repo, &[]), ["20.11.1"]);
    build_steps(&repo, &steps.replace("WANTED", "2"));
    fails_with(&repo, "asks for node 2, but the job has 20.11.1");
}

#[test]
fn pre_commit_gets_its_arguments() {
    let repo = Repo::new();
    repo.stand_in("pre-commit", r#"echo "${*:4}" >>"$TRACE""#);
    build_steps(
        &repo,
        "
        - uses: pre-commit/action@v3.0.1
        - { uses: pre-commit/action@v3.0.1, with: { extra_args: ruff --files a.py } }
        ",
    );
    assert_eq!(passes(&repo, &[]), ["--all-files", "ruff --files a.py"]);
}

#[test]
fn an_ssh_agent_holds_the_keys_until_the_job_ends() {
    let Some(keygen) = program("ssh-keygen") else {
        return;
    };
    let mut repo = Repo::new();
    let mut keys = String::new();
    for name in ["first", "second"] {
        let file = repo.root.join(name);
        let path = file.to_string_lossy();
        repo.run(
            &keygen,
            &["-t", "ed25519", "-N", "", "-C", name, "-f", &path],
        )
        .succeeds();
        keys += &repo.read(&file);
    }
    repo.set_env("SECRET_KEYS", keys);
    build_steps(
        &repo,
        r#"
        - { uses: webfactory/ssh-agent@v0.9.0, with: { ssh-private-key: "${{ secrets.KEYS }}" } }
        - run: (echo "$SSH_AUTH_SOCK"; ssh-add -l | cut -d ' ' -f 3) >>"$TRACE"
        "#,
    );
    let trace = passes(&repo, &[]);
    assert_eq!(trace[1..], ["first", "second"]);
    repo.set_env("SSH_AUTH_SOCK", &trace[0]);
    repo.run("ssh-add", &["-l"]).exits(2);
}
