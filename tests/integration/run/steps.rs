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
    assert_eq!(repo.processes(), []);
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
