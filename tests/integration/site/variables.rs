//! Slurm's variables: the defaults that a login shell exports, and those that a step sees.

use super::{TWO_NODE_LAUNCH, leg, one_step, project, project_without_mem};
use crate::support::wait_until;

#[test]
fn the_header_wins_over_exported_defaults() {
    let step =
        r#"echo "$(squeue -hj "$SLURM_JOB_ID" -o '%P %l') gpus=$SLURM_GPUS_ON_NODE" >>"$TRACE""#;
    let workflow = one_step("runs-on: 4gpu", step);
    let Some(mut repo) = project(&workflow, "partition = 'gpu'\ntime = '4:00:00'") else {
        return;
    };
    repo.set_env("SBATCH_PARTITION", "cpu");
    repo.set_env("SBATCH_GRES", "gpu:1");
    repo.set_env("SBATCH_TIMELIMIT", "1:00:00");
    repo.make("main", &[]).succeeds().says("SBATCH_PARTITION");
    assert_eq!(repo.trace(), ["gpu 4:00:00 gpus=4"]);
}

#[test]
fn an_exported_time_limit_does_not_end_a_launch() {
    let Some(mut repo) = project(TWO_NODE_LAUNCH, "") else {
        return;
    };
    repo.set_env("SLURM_TIMELIMIT", "1");
    repo.stand_in("torchrun", "hold launch");
    repo.make("main", &["submit"]).succeeds();
    wait_until("both ranks run", || {
        assert!(!repo.queue().is_empty(), "{}", repo.logs("main"));
        repo.trace().len() == 2
    });
    let id = leg(&repo, "train").slurm_id;
    let limits = repo
        .run("squeue", &["--steps", "-hj", &id, "-o", "%l"])
        .succeeds()
        .stdout;
    assert!(
        !limits.is_empty() && limits.lines().all(|limit| limit != "1:00"),
        "{limits}"
    );
    repo.release("launch");
    repo.make("main", &["wait"]).succeeds();
}

#[test]
fn the_tasks_of_an_srun_see_the_number_of_nodes() {
    let step = r#"srun --nodes=2 sh -c 'echo "nodes=$SLURM_JOB_NUM_NODES" >>"$TRACE"'"#;
    let Some(repo) = project(&one_step("runs-on: ubuntu-latest", step), "") else {
        return;
    };
    repo.make("main", &[]).succeeds();
    assert_eq!(repo.trace(), ["nodes=2", "nodes=2"]);
}

#[test]
fn a_job_that_a_step_submits_can_call_srun() {
    let step = r#"sbatch --wait --mem=100M --output="$TRACE" --wrap 'srun echo inner' || true"#;
    let workflow = one_step("runs-on: ubuntu-latest", step);
    // The job then has SLURM_MEM_PER_CPU, as it has where the site sets DefMemPerCPU.
    let Some(repo) = project_without_mem(&workflow, "sbatch = ['--mem-per-cpu=100M']") else {
        return;
    };
    repo.make("main", &[]).succeeds();
    assert_eq!(repo.trace(), ["inner"]);
}
