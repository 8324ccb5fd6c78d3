//! A script that is started without make.

use crate::support::Repo;

const SCRIPT: &str = "slurm/main/test/test.sbatch";

/// The job `test` has these keys, and traces `ran`.
fn with_keys(keys: &str) -> Repo {
    let job = format!("test: {{ {keys}, steps: [run: echo ran >>$TRACE] }}");
    Repo::with_workflow(&format!("on: push\njobs:\n  {job}\n"))
}

#[test]
fn a_late_size_is_left_to_whoever_calls_sbatch() {
    let mut repo = with_keys("runs-on: cpu, timeout-minutes: '${{ fromJSON(vars.LIMIT) }}'");
    repo.set_env("VAR_LIMIT", "20");
    repo.run("bash", &[SCRIPT])
        .succeeds()
        .says("only make works out --time=")
        .says("give sbatch that flag with its value");
    assert_eq!(repo.trace(), ["ran"]);
}

#[test]
fn a_late_label_does_not_size_the_job() {
    let mut repo = with_keys("runs-on: '${{ vars.RUNNER }}'");
    repo.set_env("VAR_RUNNER", "2gpu");
    repo.run("bash", &[SCRIPT])
        .succeeds()
        .says("only make sizes this job by its label, ${{ vars.RUNNER }}; give sbatch the size");
    assert_eq!(repo.trace(), ["ran"]);
}

#[test]
fn a_script_takes_no_argument_and_needs_its_repository() {
    let repo = with_keys("runs-on: cpu");
    repo.run("bash", &[SCRIPT, "--epochs=3"])
        .fails()
        .says("unknown argument '--epochs=3'; this script takes none");
    repo.run("env", &["-C", "..", "bash", &format!("repo/{SCRIPT}")])
        .fails()
        .says("is not in a git repository; start from inside the one to test");
    assert_eq!(repo.trace(), [""; 0]);
}
