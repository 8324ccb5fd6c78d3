//! Actions that prepare or rent a machine, and what is meant for another system.

use super::{build_steps, build_workflow, fails_with, passes};
use crate::support::{Repo, lab};

#[test]
fn what_is_for_another_system_needs_no_config() {
    let repo = Repo::new();
    build_workflow(
        &repo,
        r#"
        on: push
        jobs:
          mac:
            uses: pytorch/test-infra/.github/workflows/macos_job.yml@main
            with: { runner: macos-m1-stable, script: 'echo mac >>"$TRACE"' }
          test:
            runs-on: ubuntu-latest
            steps:
              - { if: runner.os == 'Windows', uses: acme/setup-msvc@v1 }
              - { if: runner.os == 'Linux', run: 'echo linux >>"$TRACE"' }
        "#,
    );
    assert_eq!(passes(&repo, &[]), ["linux"]);
}

#[test]
fn a_rented_runner_becomes_an_allocation_of_its_size() {
    if !lab() {
        return;
    }
    let repo = Repo::new();
    build_workflow(
        &repo,
        r#"
        on: push
        jobs:
          start:
            runs-on: ubuntu-latest
            outputs: { label: "${{ steps.rent.outputs.label }}" }
            steps:
              - id: rent
                uses: machulav/ec2-github-runner@v2
                with: { mode: start, ec2-instance-type: g5.12xlarge }
          test:
            needs: start
            runs-on: ${{ needs.start.outputs.label }}
            steps: [run: 'echo "$SLURM_GPUS_ON_NODE GPUs" >>"$TRACE"']
        "#,
    );
    repo.make("main", &["run"]).succeeds();
    assert_eq!(repo.trace(), ["4 GPUs"]);
}

#[test]
fn a_runner_of_no_stated_type_leaves_the_size_to_the_next_label() {
    if !lab() {
        return;
    }
    let repo = Repo::new();
    build_workflow(
        &repo,
        r#"
        on: push
        jobs:
          start:
            runs-on: ubuntu-latest
            outputs: { label: "${{ steps.rent.outputs.runner-label }}" }
            steps:
              - id: rent
                uses: volcengine/vemlp-github-runner@v1
                with: { mode: create, faas-url: "https://runners.invalid" }
          test:
            needs: start
            runs-on: ["${{ needs.start.outputs.label || 'a100x2' }}"]
            steps: [run: 'echo "$SLURM_GPUS_ON_NODE GPUs" >>"$TRACE"']
        "#,
    );
    repo.build(&[]).succeeds().says("no machine is rented");
    repo.make("main", &["run"]).succeeds();
    assert_eq!(repo.trace(), ["2 GPUs"]);
}

#[test]
fn a_rented_runners_image_is_the_jobs_container() {
    let repo = Repo::new();
    build_workflow(
        &repo,
        r#"
        on: push
        jobs:
          start:
            runs-on: ubuntu-latest
            env: { TAG: "7" }
            outputs: { label: "${{ steps.rent.outputs.runner-label }}" }
            steps:
              - id: rent
                uses: volcengine/vemlp-github-runner@v1
                with: { mode: create, mlp-image: "trainer:${{ env.TAG }}" }
          test:
            needs: start
            runs-on: ${{ needs.start.outputs.label || 'a100x2' }}
            steps: [run: pip install .]
          after:
            needs: start
            runs-on: ubuntu-latest
            steps: [run: pip install .]
        "#,
    );
    let test = repo.read("slurm/main/test/test.sbatch");
    assert!(test.contains("\n  wf_container trainer:7\n"));
    let after = repo.read("slurm/main/after/after.sbatch");
    assert!(!after.contains("\n  wf_container "));
}

#[test]
fn the_sites_gpu_tools_stand_in_for_downloads() {
    let repo = Repo::new();
    repo.stand_in(
        "nvcc",
        "echo 'Copyright 2005-2024'; echo 'release 12.4, V12.4.131'",
    );
    repo.stand_in("nvidia-smi", "echo 'GPU 0: NVIDIA L4'");
    repo.stand_in("ccache", "echo 'ccache version 4.9'");
    let steps = r#"
        - uses: pytorch/test-infra/.github/actions/setup-nvidia@main
        - uses: hendrikmuhs/ccache-action@v1
        - { uses: Jimver/cuda-toolkit@v0.2.30, with: { cuda: WANTED } }
        - run: $CUDA_PATH/bin/nvcc && echo $HAS_NVIDIA_GPU >>"$TRACE"
    "#;
    build_steps(&repo, &steps.replace("WANTED", "12.4.1"));
    assert_eq!(passes(&repo, &[]), ["true"]);
    build_steps(&repo, &steps.replace("WANTED", "11.8.0"));
    fails_with(&repo, "asks for nvcc 11.8, but the job has 12.4");
}
