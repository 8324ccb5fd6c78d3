//! The config's `skip-legs` and `skip-steps`.

use super::unbuilt;

const WORKFLOW: &str = r#"
    on: push
    jobs:
      test:
        runs-on: ubuntu-latest
        strategy:
          matrix:
            python: ['3.11', '3.12']
        steps:
          - name: Install drivers
            run: exit 1
          - id: version
            run: echo "number=1" >>"$GITHUB_OUTPUT"
          - run: echo "${{ matrix.python }} ${{ steps.version.outputs.number }}" >>"$TRACE"
    "#;

#[test]
fn one_leg_and_one_step_are_left_out() {
    let repo = unbuilt(WORKFLOW);
    repo.config("[jobs.'main/test']\nskip-legs = ['3.11']\nskip-steps = ['Install drivers']");
    repo.build(&[]).succeeds();
    repo.commit();
    repo.make("main", &["local"]).succeeds();
    assert_eq!(repo.trace(), ["3.12 1"]);
    assert!(
        repo.logs("main")
            .contains("left out: the config's `skip-steps` names it")
    );
}

#[test]
fn a_step_that_would_run_tests_is_counted_in_the_last_line() {
    let repo = unbuilt(
        "
        on: push
        jobs:
          test:
            runs-on: ubuntu-latest
            steps: [{ id: drivers, run: ./drivers }, { id: suite, run: python -m pytest }]
        ",
    );
    repo.config("[jobs.'main/test']\nskip-steps = ['drivers', 'suite']");
    repo.build(&[]).succeeds();
    repo.commit();
    let outcome = repo.make("main", &["local"]).succeeds();
    outcome.says("; 1 check was left out");
}

#[test]
fn a_name_that_matches_nothing_and_a_lost_output_are_errors() {
    let repo = unbuilt(WORKFLOW);
    for (setting, complaint) in [
        ("skip-legs = ['3.13']", "its legs are `3.11`, `3.12`"),
        (
            "skip-steps = ['Install driver']",
            "did you mean `Install drivers`?",
        ),
        ("skip-steps = ['version']", "error[left-out-output]"),
    ] {
        repo.config(&format!("[jobs.'main/test']\n{setting}"));
        repo.build(&[]).exits(1).says(complaint);
    }
}

#[test]
fn a_leg_of_a_call_is_left_out_with_all_its_jobs() {
    let repo = unbuilt(
        "
        on: push
        jobs:
          call:
            strategy: { matrix: { card: [old, new] } }
            uses: ./.github/workflows/inner.yml
        ",
    );
    repo.workflow(
        "inner",
        "on: workflow_call\njobs:\n  a: { runs-on: cpu, steps: [run: make] }",
    );
    repo.config("[jobs.'main/call']\nskip-legs = ['old']");
    repo.build(&[]).succeeds();
    assert!(repo.exists("slurm/main/call.a/new.sbatch"));
    assert!(!repo.exists("slurm/main/call.a/old.sbatch"));
}
