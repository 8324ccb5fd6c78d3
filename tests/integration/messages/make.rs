//! Make's variables and targets, used amiss.

use super::with_steps;
use crate::support::{Repo, wait_until};

const TRACE_COLOUR: &str = r#"- run: echo "${COLOUR-unset}" >>"$TRACE""#;

#[test]
fn an_unknown_variable_does_not_reach_the_steps() {
    let repo = with_steps(TRACE_COLOUR);
    repo.make("main", &["local", "COLOUR=red"])
        .succeeds()
        .says("COLOUR is no variable of this Makefile, and steps do not get it");
    assert_eq!(repo.trace(), ["unset"]);
}

#[test]
fn flags_that_cannot_be_obeyed_start_no_run() {
    let repo = with_steps(TRACE_COLOUR);
    for (flags, message) in [
        ("--clusters=east", "name another cluster by SLURM_CLUSTERS"),
        (
            "--comment='two words",
            "a quote is not closed in: --comment='two words",
        ),
    ] {
        let flags = format!("SBATCH_FLAGS={flags}");
        repo.make("main", &["local", &flags]).fails().says(message);
        assert_eq!(repo.files(repo.state()), [""; 0], "{flags}");
    }
}

#[test]
fn without_slurm_make_points_to_local() {
    let mut repo = with_steps(TRACE_COLOUR);
    repo.hide_programs(&["sbatch"]);
    repo.make("main", &[])
        .fails()
        .says("Slurm's commands are not on PATH; `make local` runs the jobs");
    assert!(!repo.state().exists());
    repo.make("main", &["local"]).succeeds();
}

#[test]
fn a_state_folder_with_a_blank_works_for_steps_that_quote() {
    let mut repo = with_steps(
        r#"
        - run: echo A=quoted >>"$GITHUB_ENV"
        - run: echo "$A" >>"$TRACE"
        - run: echo B=bare >>$GITHUB_ENV
        "#,
    );
    repo.set_env("WF2SLURM_STATE", repo.root.join("my runs"));
    repo.make("main", &["local"])
        .fails()
        .says("the state folder's path has a blank, so steps must quote $GITHUB_OUTPUT")
        .says("ambiguous redirect");
    assert_eq!(repo.trace(), ["quoted"]);
}

#[test]
fn a_state_folder_under_an_unset_variable_is_refused() {
    let mut repo = Repo::new();
    repo.set_env("WF2SLURM_STATE", "");
    repo.config("state = '$PROJECT_DISK/runs'");
    repo.run_steps(TRACE_COLOUR)
        .fails()
        .says("the state folder is $PROJECT_DISK/runs, but PROJECT_DISK is not set");
    repo.set_env("PROJECT_DISK", repo.root.join("disk"));
    repo.make("main", &["local"]).succeeds();
    assert!(repo.exists(repo.root.join("disk/runs/acme-widgets")));
}

#[test]
fn a_rerun_keeps_the_variables_of_its_run() {
    let repo = with_steps(r#"- run: echo ${{ vars.SIZE }} >>"$TRACE"; false"#);
    repo.make("main", &["local", "VAR_SIZE=old"]).fails();
    repo.make("main", &["rerun", "VAR_SIZE=new"])
        .fails()
        .says("VAR_SIZE has no effect: a rerun keeps the commit, event, inputs");
    assert_eq!(repo.trace(), ["old", "old"]);
}

#[test]
fn targets_that_have_nothing_to_act_on_leave_the_run_alone() {
    let repo = with_steps("- run: hold work");
    let run = repo.start_make("main", &["local"]);
    repo.await_trace("work");
    for (arguments, message) in [
        (
            &["rerun"][..],
            "is not over; `make wait` or `make cancel` first",
        ),
        (&["shell"], "no leg here left a workspace"),
        (
            &["status", "FORMAT=json"],
            "FORMAT is `table` or `tsv`, not `json`",
        ),
        (
            &["logs", "LEG=other"],
            "has no leg `other` here, only: test",
        ),
    ] {
        repo.make("main", arguments).fails().says(message);
    }
    repo.release("work");
    run.wait().succeeds();
    assert_eq!(repo.trace(), ["work"]);
}

#[test]
fn cancel_says_where_a_local_job_of_another_machine_runs() {
    let mut repo = with_steps("- run: hold work");
    repo.set_env("HOSTNAME", "login1");
    // The job's own look for a cancellation never comes.
    repo.stand_in("sleep", r#"exec /bin/sleep "${1/#5/1d}""#);
    let run = repo.start_make("main", &["local"]);
    repo.await_trace("work");
    repo.set_env("HOSTNAME", "login2");
    let cancel = repo.start_make("main", &["cancel"]);
    wait_until("it says so", || cancel.output().contains("stop it there"));
    assert_eq!(repo.states("main")["test"], "running");
    run.signal("TERM");
    cancel.wait().succeeds().says("runs on login1, as process ");
}

#[test]
fn shell_offers_a_command_for_each_leg_that_failed() {
    let repo = Repo::with_workflow(
        "
        on: push
        jobs:
          test:
            runs-on: self-hosted
            strategy: { fail-fast: false, matrix: { leg: [a, b, c] } }
            steps:
              - run: test ${{ matrix.leg }} = b
        ",
    );
    repo.make("main", &["local"]).fails();
    repo.make("main", &["shell"])
        .fails()
        .says("several legs did not succeed; choose one:")
        .says("LEG=a")
        .says("LEG=c")
        .never_says("LEG=b");
}

#[test]
fn a_late_value_that_is_not_valid_fails_the_job_before_its_steps() {
    let cases = [
        (
            "runs-on: cpu, strategy: { max-parallel: '${{ vars.VALUE }}', matrix: { n: [1, 2] } }",
            "max-parallel must be a whole number, not 'odd-gpu'",
        ),
        (
            "runs-on: cpu, timeout-minutes: '${{ vars.VALUE }}'",
            "the job's size is not valid",
        ),
    ];
    for (keys, message) in cases {
        let job = format!("test: {{ {keys}, steps: [run: echo ran >>$TRACE] }}");
        let repo = Repo::with_workflow(&format!("on: push\njobs:\n  {job}\n"));
        repo.make("main", &["local", "VAR_VALUE=odd-gpu"])
            .fails()
            .says(message);
        assert_eq!(repo.trace(), [""; 0], "{keys}");
    }
}
