//! `wf2slurm init`

use super::two_jobs;
use crate::support::{Repo, lab};

const VARIED: &str = "
    on: push
    jobs:
      train:
        runs-on: [self-hosted, '${{ matrix.runner }}']
        strategy:
          matrix:
            runner: [gpu, t_cluster, l40s-4gpu]
            include:
              - runner: GPU
        container:
          image: registry.example/torch:2.4
          volumes: ['/data/sets:/data', '/dev/shm:/dev/shm']
        steps:
          - uses: actions/checkout@v4
            with:
              repository: acme/kernels
      announce:
        runs-on: ubuntu-latest
        steps:
          - uses: acme/notify@v1
    ";

#[test]
fn the_config_is_drafted_from_the_workflows_and_sinfo() {
    let repo = two_jobs();
    repo.workflow("train", VARIED);
    repo.stand_in(
        "sinfo",
        "printf '%s\\n' 'short*|up|(null)' 'old|down|gpu:2' 'accel|up|(null)' 'accel|up|gpu:a100:4(S:0-1)'",
    );
    repo.wf2slurm(&["init"]).succeeds();
    let config = repo.read("wf2slurm.toml");
    // The figures in this line move with the runtime, and have a test of their own.
    let lines = config.split_inclusive('\n');
    let steady: String = lines.filter(|it| !it.contains("shared-runtime")).collect();
    insta::assert_snapshot!(steady);

    // It builds as it is, and every line that is offered works.
    repo.build(&[]).succeeds();
    repo.config(&config.replace("\n# ", "\n").replace("\n  # ", "\n"));
    repo.build(&[]).succeeds();
    assert_eq!(
        repo.header("train/train/t_cluster.sbatch").get("partition"),
        Some("accel")
    );
}

#[test]
fn memory_and_time_are_drafted_and_memory_is_on_where_it_has_no_default() {
    for (default, cpu, gpu) in [
        ("UNLIMITED", Some("7G"), Some("125G")),
        ("8000", None, None),
    ] {
        let repo = Repo::new();
        repo.workflow(
            "main",
            "
            on: push
            jobs:
              lint: { runs-on: ubuntu-latest, steps: [run: make] }
              train: { runs-on: 1gpu, steps: [run: make] }
            ",
        );
        repo.stand_in(
            "sinfo",
            "printf '%s\\n' 'short*|up|(null)|2:00:00|256000|64' 'short*|up|(null)|2:00:00|128000|64' \\
               'accel|up|gpu:a100:4(S:0,1)|2-00:00:00|512000|64'",
        );
        let settings = format!(
            "printf '%s\\n' 'SelectTypeParameters = CR_CORE_MEMORY' 'DefMemPerNode = {default}' \\
               'PartitionName=short Default=YES' 'PartitionName=accel Default=NO'"
        );
        repo.stand_in("scontrol", &settings);
        repo.wf2slurm(&["init"]).succeeds();
        repo.build(&[]).succeeds();
        assert_eq!(repo.header("main/lint/lint.sbatch").get("mem"), cpu);
        assert_eq!(repo.header("main/train/train.sbatch").get("mem"), gpu);

        repo.config(&repo.read("wf2slurm.toml").replace("\n# ", "\n"));
        repo.build(&[]).succeeds();
        assert_eq!(repo.header("main/lint/lint.sbatch").get("mem"), Some("7G"));
        assert_eq!(
            repo.header("main/lint/lint.sbatch").get("time"),
            Some("120")
        );
        assert_eq!(
            repo.header("main/train/train.sbatch").get("time"),
            Some("360")
        );
    }
}

#[test]
fn without_slurm_the_draft_changes_nothing() {
    let repo = two_jobs();
    repo.stand_in("sinfo", "exit 1");
    repo.build(&[]).succeeds();
    repo.wf2slurm(&["init"]).succeeds();
    repo.build(&["--check"]).succeeds();
}

#[test]
fn real_partitions_are_offered() {
    if !lab() {
        return;
    }
    let repo = two_jobs();
    repo.wf2slurm(&["init"]).succeeds();
    assert!(
        repo.read("wf2slurm.toml")
            .contains("# partition = \"batch\" ## sinfo lists batch, ")
    );
}

#[test]
fn an_existing_config_is_left_alone() {
    let repo = Repo::new();
    repo.config("# mine");
    repo.wf2slurm(&["init"]).exits(1).says("exists already");
    assert_eq!(repo.read("wf2slurm.toml"), "# mine");
}
