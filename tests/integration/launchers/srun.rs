//! An `srun` that was written for a login node.

use super::on_lab;
use crate::support::{Repo, wait_until};

#[test]
fn each_line_becomes_a_step_with_the_tasks_and_gpus_that_it_had() {
    let Some(repo) = on_lab() else { return };
    repo.stand_in(
        "task",
        r#"
        IFS=, read -ra gpus <<<"$CUDA_VISIBLE_DEVICES"
        [[ $SLURM_JOB_ID == "$PARENT" ]] || exit
        echo "$1 nodes=$SLURM_STEP_NUM_NODES gpus=${#gpus[@]} in $SLURM_JOB_PARTITION" >>"$TRACE"
        echo "$1 ran on $(uname -n)"
        "#,
    );
    repo.write("hidden.sh", "srun -n1 --gres=gpu:1 task hidden");
    repo.steps(
        r#"
        - uses: actions/checkout@v4
        - run: |
            export PARENT=$SLURM_JOB_ID
            srun -p gpu -n4 --ntasks-per-node=2 -c2 --gpus-per-task=1 task wide
            srun -p gpu -n2 --ntasks-per-node=2 --gres=gpu:2 task narrow
            bash hidden.sh
            test "$(srun -p gpu -N2 echo bare | uniq)" = bare
        "#,
    );
    let text = repo.run_on_lab().succeeds().text();
    let mut expected = vec!["wide nodes=2 gpus=1 in gpu"; 4];
    expected.extend(["narrow nodes=1 gpus=2 in gpu"; 2]);
    expected.push("hidden nodes=1 gpus=1 in gpu");
    assert_eq!(repo.trace(), expected);

    let is_labelled = |line: &&str| {
        let node = line.rsplit(' ').next().unwrap_or_default();
        line.contains(&format!("[{node}] wide ran on"))
    };
    assert_eq!(text.lines().filter(is_labelled).count(), 4, "{text}");
}

#[test]
fn a_line_that_does_not_fit_fails_instead_of_waiting() {
    let Some(repo) = on_lab() else { return };
    repo.config("[jobs.'main/test']\ngpus = 1\ncpus = 2");
    repo.steps("- run: srun -c8 true");
    repo.run_on_lab().fails().says("Set `nodes` and `cpus`");
}

#[test]
fn a_size_that_is_known_at_submit_time_reaches_sbatch() {
    let Some(repo) = on_lab() else { return };
    repo.workflow(
        "main",
        r#"
        on:
          workflow_dispatch:
            inputs: { nodes: { type: number, default: 2 } }
        jobs:
          test:
            runs-on: self-hosted
            steps:
              - run: srun -N ${{ inputs.nodes }} hostname | sort -u | wc -l >>"$TRACE"
        "#,
    );
    repo.run_on_lab().succeeds();
    assert_eq!(repo.trace(), ["2"]);
}

/// Submits a job whose srun queues, and returns the ids of both once that is running.
fn start_queued(repo: &Repo) -> (String, String) {
    repo.steps(
        r#"
        - run: |
            srun --gres=gpu:$(echo 2) sh -c 'echo $SLURM_JOB_ID $SLURM_GPUS_ON_NODE >>"$TRACE"; sleep 1d'
        "#,
    );
    repo.commit();
    repo.build(&[]).succeeds().says("srun-queues");
    assert_eq!(repo.header("main/test/test.sbatch").shape(), (1, 0));
    repo.make("main", &["submit"]).succeeds();
    wait_until("the srun runs", || !repo.trace().is_empty());

    let parent = repo.status("main").remove(0).slurm_id;
    let line = repo.trace().remove(0);
    let child = line.strip_suffix(" 2").expect("it has its two GPUs");
    assert_ne!(child, parent);
    (parent, child.to_owned())
}

#[test]
fn an_srun_that_queues_ends_with_its_cancelled_parent() {
    let Some(repo) = on_lab() else { return };
    let (parent, child) = start_queued(&repo);
    repo.make("main", &["cancel"]).succeeds();
    repo.wait_for_end_of(&[&parent, &child]);
}

#[test]
fn an_srun_that_queues_ends_with_its_killed_parent() {
    let Some(repo) = on_lab() else { return };
    let (parent, child) = start_queued(&repo);
    repo.run("scancel", &["--full", "--signal=KILL", &parent])
        .succeeds();
    repo.wait_for_end_of(&[&parent, &child]);
}
