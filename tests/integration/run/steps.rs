//! Steps, in the ways that other runners have got wrong.

use crate::support::Repo;

#[test]
fn a_pipe_that_is_closed_early_ends_its_writer() {
    let repo = Repo::new();
    repo.run_steps(r#"- run: yes | head -n 1 >>"$TRACE""#)
        .succeeds()
        .never_says("Broken pipe");
    assert_eq!(repo.trace(), ["y"]);
}

#[test]
fn each_line_of_a_mask_is_hidden() {
    let steps = r#"
        - run: |
            echo '::add-mask::alpha%0Abeta'
            echo one alpha
            echo two beta
          name: Mask
    "#;
    let ran = Repo::new().run_steps(steps).succeeds();
    ran.says("one ***")
        .says("two ***")
        .never_says("alpha")
        .never_says("beta");
}

#[test]
fn a_value_that_never_ends_fails_the_step_and_names_its_marker() {
    let steps = r#"
        - run: |
            { echo 'v<<END'; printf abc; echo END; } >>"$GITHUB_OUTPUT"
    "#;
    Repo::new()
        .run_steps(steps)
        .fails()
        .says("no line is its marker, 'END'");
}

#[test]
fn a_step_that_runs_too_long_fails_and_its_processes_end() {
    let repo = Repo::new();
    let steps = r#"
        - { id: slow, run: hold never, timeout-minutes: 0.02 }
        - if: failure()
          run: echo ${{ steps.slow.outcome }} >>"$TRACE"
    "#;
    repo.run_steps(steps)
        .fails()
        .says("longer than its timeout-minutes");
    assert_eq!(repo.trace().last().unwrap(), "failure");
    repo.await_no_process();
}

#[test]
fn a_daemon_that_keeps_starting_workers_ends_with_all_of_them() {
    let repo = Repo::new();
    let daemon = r#"
        while [[ -e $TRACE ]]; do
          hold worker &
          sleep 0.005
          [[ -z $previous ]] || kill "$previous"
          previous=$!
        done"#;
    repo.stand_in("daemon", daemon);
    let steps = r#"- run: setsid daemon & until [ -s "$TRACE" ]; do sleep 0.1; done"#;
    repo.run_steps(steps).succeeds();
    repo.await_no_process();
}

#[test]
fn a_job_that_runs_too_long_is_cancelled_and_cleans_up() {
    let repo = Repo::with_workflow(
        r#"
        on: push
        jobs:
          test:
            runs-on: self-hosted
            timeout-minutes: 0.02
            steps:
              - run: hold never
              - { if: cancelled(), run: echo cleaned >>"$TRACE" }
        "#,
    );
    repo.make("main", &["local"])
        .fails()
        .says("longer than its timeout-minutes");
    assert_eq!(repo.states("main")["test"], "cancelled");
    assert_eq!(repo.trace().last().unwrap(), "cleaned");
}

#[test]
fn a_step_that_is_left_out_may_not_have_its_outputs_read() {
    let repo = Repo::new();
    repo.config("[actions]\n'acme/label' = 'skip'");
    repo.steps(
        "
        - { id: label, uses: acme/label@v1 }
        - run: echo ${{ steps.label.outputs.name }}
        ",
    );
    repo.build(&[])
        .exits(1)
        .says("left-out-output")
        .says(r#""acme/label" = { run = "#);
}

/// A script carries the evaluator only if it needs it, so each kind of path is tried on its own.
#[test]
fn every_kind_of_path_is_found_in_a_script_that_reads_nothing_else() {
    for (expression, value) in [
        ("github.repository", "acme/widgets"),
        ("GitHub.Event.repository.name", "widgets"),
        ("runner.os", "Linux"),
        ("job.status", "success"),
        ("steps.first.outputs.Word", "found"),
        ("steps.first.outputs['a.b']", "dotted"),
        ("steps.first.outputs", "Object"),
        ("steps.first.conclusion", "success"),
        ("vars.missing", ""),
        ("'${{'", "${{"),
    ] {
        let repo = Repo::new();
        let steps = r#"
            - id: first
              run: printf '%s\n' word=found a.b=dotted >>"$GITHUB_OUTPUT"
            - run: echo "$VALUE" >>"$TRACE"
              env:
                VALUE: ${{ § }}
        "#;
        repo.run_steps(&steps.replace('§', expression)).succeeds();
        assert_eq!(repo.trace(), [value], "{expression}");
    }
}

#[test]
fn a_step_may_empty_the_temporary_folder() {
    let repo = Repo::new();
    let steps = r#"
        - run: rm -rf "$RUNNER_TEMP"/*; echo A=kept >>"$GITHUB_ENV"
        - run: echo "$A" >>"$TRACE"
    "#;
    repo.run_steps(steps).succeeds();
    assert_eq!(repo.trace(), ["kept"]);
}

#[test]
fn the_context_knows_each_steps_name_and_files() {
    let repo = Repo::new();
    let steps = r#"
        - run: echo A=set >>${{ github.env }}; echo $GITHUB_ACTION >>"$TRACE"
        - { id: named, run: 'echo ${{ github.action }} >>"$TRACE"' }
        - run: echo "$A ${{ github.action }}" >>"$TRACE"
    "#;
    repo.run_steps(steps).succeeds();
    assert_eq!(repo.trace(), ["__run", "named", "set __run_2"]);
}

#[test]
fn a_secret_or_a_plain_branch_in_the_jobs_env_leaves_other_outputs_as_on_github() {
    let mut repo = Repo::new();
    repo.set_env("SECRET_KEY", "a $(false) b");
    repo.stand_in("copy-key", r#"echo "copy=$TOKEN" >>"$GITHUB_OUTPUT""#);
    let workflow = r#"
        on: push
        env: { TOKEN: "${{ secrets.KEY }}", BRANCH: "${{ github.ref_name }}" }
        jobs:
          test:
            runs-on: self-hosted
            steps:
              - id: own
                run: echo 'flags=-m "not slow"' >>"$GITHUB_OUTPUT"; copy-key
              - run: |
                  printf '%s\n' ${{ steps.own.outputs.flags }} "${{ steps.own.outputs.copy }}" >>"$TRACE"
    "#;
    repo.workflow("main", workflow);
    repo.run_here(&[]).succeeds();
    assert_eq!(repo.trace(), ["-m", "not slow", "a $(false) b"]);
}

#[test]
fn a_bare_to_json_quotes_outsiders_text() {
    let repo = Repo::new();
    repo.steps(
        r#"- run: printf '%s\n' ${{ toJSON(github.event.head_commit.message) }} >>"$TRACE""#,
    );
    repo.build(&[]).succeeds();
    let message = r#"Say "a  b" \ $(false)"#;
    repo.git(&["commit", "--allow-empty", "-qm", message]);
    repo.make("main", &["local"]).succeeds();
    assert_eq!(repo.trace(), [message]);
}

#[test]
fn a_skipped_steps_variables_end_with_it() {
    let repo = Repo::new();
    let steps = r#"
        - { if: env.WORD == 'other', env: { WORD: own }, run: 'false' }
        - run: echo "[$WORD]" >>"$TRACE"
    "#;
    repo.run_steps(steps).succeeds();
    assert_eq!(repo.trace(), ["[]"]);
}
