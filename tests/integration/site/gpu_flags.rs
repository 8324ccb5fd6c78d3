//! Slurm's several flags for GPUs, of which it refuses or ignores a second.

use crate::support::Repo;

/// `launch` goes through the runtime's own srun, `step` through a user's, and `late` has its label
/// only when it is submitted.
const WORKFLOW: &str = r#"
    on: push
    jobs:
      launch:
        runs-on: self-hosted
        steps:
          - run: torchrun --nnodes=2 --nproc_per_node=2 train.py
      step:
        runs-on: 2gpu
        steps:
          - run: srun --gres=gpu:1 count step
      late:
        strategy: { matrix: { label: ["${{ vars.NONE || 'ubuntu-latest' }}", "${{ vars.NONE || '4gpu' }}"] } }
        runs-on: ${{ matrix.label }}
        steps:
          - run: count ${{ matrix.label }}
"#;

/// Runs the workflow, and checks the GPUs on each node of `launch` and of the label `4gpu`.
#[track_caller]
fn check(top: &str, for_gpu_jobs: &str, flags: &str, (launch, label): (u32, u32)) {
    let Some(mut repo) = Repo::on_site() else {
        return;
    };
    repo.workflow("main", WORKFLOW);
    repo.config(&format!(
        "{top}\n[defaults]\nmem = '1G'\n[defaults.gpu]\n{for_gpu_jobs}\n"
    ));
    repo.stand_in(
        "count",
        r#"gpus=(${CUDA_VISIBLE_DEVICES//,/ }); echo "$1 ${#gpus[@]}" >>"$TRACE""#,
    );
    repo.stand_in("torchrun", "count launch");
    repo.build(&[]).succeeds();
    repo.commit();
    repo.set_env("SBATCH_GPU_FLAGS", flags);
    repo.wf2slurm(&["doctor"]).succeeds();
    repo.make("main", &[]).succeeds();
    repo.make("main", &["logs"]).never_says("error:");

    let launch = format!("launch {launch}");
    let wanted = [
        &format!("4gpu {label}"),
        &launch,
        &launch,
        "step 1",
        "ubuntu-latest 0",
    ];
    assert_eq!(repo.sorted_trace(), wanted);
}

const PER_NODE: &str = "gpu-flag = 'gpus-per-node'";

#[test]
fn headers_may_ask_per_node() {
    check(PER_NODE, "", "", (2, 4));
}

#[test]
fn a_flag_in_the_config_replaces_gres() {
    check("", "sbatch = ['--gpus-per-task=3']", "", (3, 3));
}

#[test]
fn a_flag_of_make_replaces_gres() {
    check("", "", "--gpus-per-node=3", (3, 3));
}

#[test]
fn gres_replaces_a_header_that_asks_per_node() {
    check(PER_NODE, "", "--gres=gpu:3", (3, 3));
}

#[test]
fn a_total_is_shared_equally() {
    check(PER_NODE, "", "-G 2", (1, 2));
}
