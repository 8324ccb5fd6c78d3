//! The stand-in for pytorch/test-infra's `linux_job` workflows.

use super::{build_workflow, passes};
use crate::support::Repo;

#[test]
fn the_runner_sizes_the_job_and_the_architecture_picks_the_image() {
    let repo = Repo::with_workflow(
        "
        on: push
        jobs:
          test:
            uses: pytorch/test-infra/.github/workflows/linux_job_v2.yml@main
            with:
              runner: linux.g5.12xlarge.nvidia.gpu
              gpu-arch-type: cuda
              gpu-arch-version: '12.4'
              script: pytest
        ",
    );
    assert_eq!(repo.header("main/test/test.sbatch").shape(), (1, 4));
    let script = repo.read("slurm/main/test/test.sbatch");
    assert!(script.contains("pytorch/almalinux-builder:cuda12.4"));
}

#[test]
fn the_script_gets_a_checkout_secrets_and_artifacts() {
    let mut repo = Repo::new();
    repo.set_env("SECRET_HUB_TOKEN", "opensesame");
    repo.write("setup.py", "packaged\n");
    build_workflow(
        &repo,
        r#"
        on: push
        env: { CALLERS: leaked }
        jobs:
          build:
            uses: pytorch/test-infra/.github/workflows/linux_job.yml@main
            with:
              run-with-docker: false
              upload-artifact: wheel
              script: mkdir dist && cp setup.py dist/a.whl
          test:
            needs: build
            uses: pytorch/test-infra/.github/workflows/linux_job_v2.yml@main
            secrets: inherit
            with:
              run-with-docker: false
              download-artifact: wheel
              secrets-env: HUB_TOKEN
              script: |
                cat "$RUNNER_ARTIFACT_DIR/a.whl" >>"$TRACE"
                echo "$SECRET_HUB_TOKEN ${{ github.ref_name }} ${CALLERS-unset}" >>"$TRACE"
        "#,
    );
    repo.git(&["checkout", "-qb", "it's"]);
    assert_eq!(passes(&repo, &[]), ["packaged", "opensesame it's unset"]);
}
