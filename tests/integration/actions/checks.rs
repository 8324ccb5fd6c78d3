//! Checks that are left out or replaced, which must not pass unnoticed.

use crate::support::Repo;

const CHECKS: &str = r#"
    - uses: actions/github-script@v7
      with: { script: "core.setFailed('refused')" }
    - uses: mikepenz/action-junit-report@v5
      with: { fail_on_failure: true }
    - uses: actions/github-script@v7
      with: { script: "core.info('hello')" }
    - uses: dorny/test-reporter@v2
      with: { fail-on-error: false }
"#;

#[test]
fn a_check_has_its_own_warning_and_the_last_line_counts_it() {
    let repo = Repo::new();
    repo.steps(CHECKS);
    repo.commit();
    let built = repo.build(&[]).succeeds();
    assert_eq!(built.text().matches("warning[check-left-out]").count(), 2);
    let ran = repo.make("main", &["local"]).succeeds();
    let last = ran.stdout.lines().rfind(|line| !line.starts_with("make"));
    assert!(
        last.is_some_and(|line| line.ends_with("; 2 checks were left out")),
        "{}",
        ran.stdout
    );
}

#[test]
fn a_check_counts_until_the_config_gives_a_command_for_it() {
    let repo = Repo::new();
    repo.config(
        r#"
        [actions]
        "actions/github-script" = "skip"
        "mikepenz/action-junit-report" = { run = "true" }
        "#,
    );
    repo.run_steps(CHECKS)
        .succeeds()
        .says("; 1 check was left out");
    repo.build(&[]).never_says("check-left-out");
}

#[test]
fn a_local_action_that_a_step_has_changed_fails() {
    let repo = Repo::new();
    let action = r#"
        runs:
          using: composite
          steps: [{ run: echo old >>"$TRACE", shell: bash }]
    "#;
    repo.write("gate/action.yml", action);
    let steps = "
        - { uses: actions/checkout@v4, with: { path: code } }
        - uses: ./code/gate
        - run: sed -i s/old/new/ code/gate/action.yml
        - uses: ./code/gate
    ";
    repo.run_steps(steps)
        .fails()
        .says("has changed code/gate/action.yml");
    assert_eq!(repo.trace(), ["old"]);
}
