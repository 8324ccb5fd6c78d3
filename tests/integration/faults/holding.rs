//! A leg cannot be submitted yet, or not from here.

use super::{intercept, states};
use crate::support::{Repo, lab, wait_until};

const TWO_LEGS: &str = "
on: push
jobs:
  test:
    runs-on: self-hosted
    strategy: { matrix: { n: [1, 2] } }
    steps:
      - run: hold ${{ matrix.n }}
";

#[test]
fn a_full_controller_is_said_at_once_and_ctrl_c_is_obeyed() {
    if !lab() {
        return;
    }
    let repo = Repo::with_workflow(TWO_LEGS);
    let sbatch = r#"
        [[ ! -e $TRACE.room ]] || { real "$@"; exit; }
        echo 'sbatch: error: Slurm temporarily unable to accept job, sleeping and retrying' >&2
        exec sleep 1000
    "#;
    intercept(&repo, "sbatch", sbatch);
    let run = repo.start_interruptible(&["make", "-C", "slurm/main"]);
    wait_until("it says why", || {
        run.output().contains("controller is full")
    });
    run.signal("INT");
    run.wait().fails().says("goes on");
    repo.make("main", &["status"])
        .says("controller is full")
        .says("only while a command looks at it");

    repo.run("sh", &["-c", r#"touch "$TRACE.room""#]).succeeds();
    ["1", "2"].into_iter().for_each(|leg| repo.release(leg));
    repo.make("main", &["wait"]).succeeds();
    assert_eq!(repo.sorted_trace(), ["1", "2"]);
}

#[test]
fn a_run_with_no_job_gets_the_room_that_another_leaves() {
    if !lab() {
        return;
    }
    let repo = Repo::with_workflow(TWO_LEGS);
    let sbatch = r#"
        ((number != 3 && number != 4)) && { real "$@"; exit; }
        echo 'sbatch: error: AssocMaxSubmitJobLimit' >&2
        exit 1
    "#;
    intercept(&repo, "sbatch", sbatch);
    repo.make("main", &["submit"]).succeeds();
    repo.make("main", &["submit"])
        .succeeds()
        .says("AssocMaxSubmitJobLimit");
    ["1", "2"].into_iter().for_each(|leg| repo.release(leg));
    wait_until("both runs have run", || repo.trace().len() == 4);
    repo.make("main", &["wait"]).succeeds();
}

#[test]
fn what_nodes_without_slurms_commands_decide_is_done_from_the_login_node() {
    if !lab() {
        return;
    }
    let repo = Repo::with_workflow(
        r#"
        on: push
        jobs:
          plan:
            runs-on: self-hosted
            outputs: { legs: "${{ steps.plan.outputs.legs }}" }
            steps:
              - { id: plan, run: 'hold plan; echo "legs=[1,2]" >>"$GITHUB_OUTPUT"' }
          test:
            needs: plan
            runs-on: self-hosted
            strategy: { matrix: { n: "${{ fromJSON(needs.plan.outputs.legs) }}" } }
            steps:
              - run: if [ ${{ matrix.n }} = 1 ]; then hold 1; false; else hold 2; fi
        "#,
    );
    for command in ["sbatch", "squeue", "scancel", "scontrol"] {
        let on_login_only = r#"[[ $HOSTNAME != node* ]] || exit 127; real "$@""#;
        intercept(&repo, command, on_login_only);
    }
    repo.make("main", &["submit"]).succeeds();
    repo.release("plan");
    repo.await_trace("plan");
    repo.await_nothing_left();
    assert_eq!(repo.trace(), ["plan"]);

    repo.make("main", &["status"]).succeeds();
    repo.await_trace("2");
    repo.release("1");
    repo.await_nothing_left();
    assert_eq!(states(&repo), ["success", "failure", "cancelled"]);
}

#[test]
fn a_run_is_looked_for_on_the_cluster_that_it_was_sent_to() {
    if !lab() {
        return;
    }
    let repo = Repo::with_workflow(TWO_LEGS);
    // The lab has no accounting, without which Slurm knows no cluster by name.
    intercept(&repo, "sbatch", r#"unset SBATCH_CLUSTERS; real "$@""#);
    let squeue = r#"
        [[ $* != *--user* || $SLURM_CLUSTERS == east ]] || exit 0
        unset SLURM_CLUSTERS
        real "$@"
    "#;
    let make = |variable: &str, target: &str| {
        repo.run("env", &[variable, "make", "-C", "slurm/main", target])
    };
    intercept(&repo, "squeue", squeue);
    make("SBATCH_CLUSTERS=east", "submit").succeeds();
    make("SLURM_CLUSTERS=west", "status").says("unfinished");
    ["1", "2"].into_iter().for_each(|leg| repo.release(leg));
    repo.make("main", &["wait"]).succeeds();
}
