//! `wf2slurm doctor`

use super::two_jobs;
use crate::support::{Outcome, Repo, WF2SLURM, conda, lab};

/// A built repository on a stand-in for Slurm that accepts everything, and traces each call.
pub fn built(workflow: &str, config: &str) -> Repo {
    let repo = Repo::new();
    repo.workflow("main", workflow);
    repo.config(&config.replace("ROOT", &repo.root.to_string_lossy()));
    repo.stand_in("sbatch", r#"echo "$* $(grep -c gres)" >>"$TRACE""#);
    repo.stand_in("squeue", "true");
    for name in ["scancel", "scontrol", "sinfo"] {
        repo.stand_in(name, "true");
    }
    repo.build(&[]).succeeds();
    repo.commit();
    repo
}

pub fn doctor(repo: &Repo) -> Outcome {
    repo.wf2slurm(&["doctor"])
}

/// Runs `doctor` with a state folder that only it sees, mounted with this option. Like the lab, it needs root.
pub fn on_private_disk(repo: &Repo, option: &str, arguments: &[&str]) -> Outcome {
    let mount = format!(r#"mount -t tmpfs -o {option},X-mount.mkdir none "$WF2SLURM_STATE""#);
    let script = format!(r#"{mount} && exec "$0" doctor "$@""#);
    let start = ["--mount", "sh", "-c", &script, WF2SLURM];
    repo.run("unshare", &[&start, arguments].concat())
}

pub const ONE_JOB: &str = "on: push\njobs:\n  a: { runs-on: ubuntu-latest, steps: [run: make] }";

#[test]
fn slurm_judges_each_script_and_gets_no_job() {
    if !lab() {
        return;
    }
    let repo = two_jobs();
    repo.build(&[]).succeeds();
    repo.commit();
    doctor(&repo)
        .succeeds()
        .says("Slurm would accept 3 scripts");

    for (setting, key) in [
        (
            "partition = 'nowhere'",
            "set `partition` under [jobs.\"main/test\"]",
        ),
        ("gpus = 512", "`gpus`"),
        ("constraint = 'quantum'", "`constraint`"),
    ] {
        repo.config(&format!("[jobs.'main/test']\n{setting}"));
        repo.build(&[]).succeeds();
        let checked = doctor(&repo).exits(1).says("\n1 problem.");
        checked
            .says("accept 1 script")
            .says("refuse main/test:")
            .says(key);
    }
    let queue = repo.run("squeue", &["--noheader", "--format=%Z"]);
    queue.succeeds().never_says(&repo.dir.to_string_lossy());
    assert!(!repo.state().exists());
}

#[test]
fn slurm_is_asked_once_for_each_header_with_the_users_flags() {
    let workflow = "
        on: push
        jobs:
          test:
            runs-on: ${{ matrix.runner }}
            strategy:
              matrix: { runner: [cpu, 2gpu], seed: [1, 2, 3] }
            steps: [run: make]
        ";
    let mut repo = built(workflow, "");
    repo.set_env("SBATCH_FLAGS", "--qos='low'");
    repo.set_env("SBATCH_GPU_FLAGS", "-p gpu");
    doctor(&repo).succeeds().says("accept 6 scripts");
    assert_eq!(
        repo.trace(),
        ["--test-only --qos=low 0", "--test-only --qos=low -p gpu 1"]
    );

    repo.clear_trace();
    repo.stand_in(
        "sbatch",
        "echo >>$TRACE; echo 'Unable to contact slurm controller' >&2; exit 1",
    );
    doctor(&repo).exits(1).says("cannot be reached");
    assert_eq!(repo.trace().len(), 1);
}

#[test]
fn stale_scripts_an_old_bash_and_a_bad_state_folder_are_problems() {
    let mut repo = built(ONE_JOB, "state = '$NO_SUCH_VARIABLE/runs'");
    repo.workflow("main", &ONE_JOB.replace("make", "ninja"));
    repo.stand_in("bash", "echo '4.2.46(2)-release'");
    repo.set_env("WF2SLURM_STATE", repo.write("a-file", "").join("state"));
    doctor(&repo)
        .exits(1)
        .says("`bash` is version 4.2")
        .says("cannot write to the state folder")
        .says("`slurm` is out of date: 1 file would change")
        .says("3 problems.");
    repo.set_env("WF2SLURM_STATE", "");
    doctor(&repo).says("NO_SUCH_VARIABLE is not set");
}

#[test]
fn the_state_folder_must_make_links_and_run_files() {
    let repo = built(ONE_JOB, "");
    let before = repo.files("..");
    doctor(&repo).succeeds();
    assert_eq!(repo.files(".."), before);

    repo.stand_in("ln", "echo 'ln: Operation not permitted' >&2; exit 1");
    doctor(&repo)
        .exits(1)
        .says("cannot make a hard link in the state folder")
        .says("Operation not permitted");
}

#[test]
fn a_state_folder_that_is_mounted_noexec_is_a_problem() {
    if !lab() {
        return;
    }
    let repo = built(ONE_JOB, "");
    on_private_disk(&repo, "noexec", &[])
        .exits(1)
        .says("cannot run a file in the state folder")
        .says("`noexec`");
}

#[test]
fn images_mounts_and_mirrors_are_looked_for() {
    let workflow = "
        on: push
        jobs:
          a:
            runs-on: cpu
            container: { image: 'acme/base:1', volumes: ['/data/sets:/sets', '/dev/shm:/dev/shm'] }
            steps: [{ uses: actions/checkout@v4, with: { repository: acme/kernels } }]
          b: { runs-on: cpu, container: 'acme/other:1', steps: [run: make] }
        ";
    let config = "
        [container]
        runtime = 'pyxis'
        mounts = { '/data' = '$SHARE/data' }
        [images]
        'acme/base:1' = 'ROOT/base.sqsh'
        [repositories]
        'acme/kernels' = 'ROOT/kernels'
        ";
    let mut repo = built(workflow, config);
    repo.stand_in("srun", "echo '  --gres=list'");
    doctor(&repo)
        .exits(1)
        .says("runtime `pyxis` is missing\n         needed by main/a, main/b")
        .says("base.sqsh is missing")
        .says("SHARE is not set")
        .says("kernels is not a git repository")
        .says("4 problems.");

    repo.stand_in("srun", "echo '  --container-image=IMAGE'");
    repo.set_env("SHARE", repo.root.clone());
    repo.write("../data/sets/one", "");
    repo.write("../base.sqsh", "");
    repo.git(&["init", "-q", "--bare", "../kernels"]);
    doctor(&repo)
        .succeeds()
        .says("note     the image docker://acme/other:1 has not been pulled");
    assert!(!repo.state().exists());

    repo.stand_in("enroot", r#"echo image >"$3""#);
    repo.make("main", &["pull"]).succeeds();
    doctor(&repo).says("ok       the image docker://acme/other:1");
}

#[test]
fn modules_are_loaded_first_and_setup_runs_only_on_request() {
    let workflow =
        "on: push\njobs:\n  a: { runs-on: cpu, container: acme/base, steps: [run: make] }";
    let config = "
        [defaults]
        modules = ['singularity', 'cuda/99']
        conda = 'tools'
        setup = 'echo setup >>$TRACE; PATH=ROOT/conda:$PATH'
        [container]
        runtime = 'singularity'
        ";
    let mut repo = built(workflow, config);
    repo.write("../sw/singularity", "#!/bin/sh\n");
    repo.write("../conda/conda", "#!/bin/sh\n[ \"$3\" = tools ]\n");
    let root = repo.root.display();
    let module = format!(
        "module() {{ [[ $2 == singularity ]] && PATH={root}/sw:$PATH || {{ echo no $2 >&2; false; }}; }}"
    );
    repo.write("../modules/init/bash", &module);
    repo.set_env("MODULESHOME", repo.root.join("modules"));

    doctor(&repo)
        .exits(1)
        .says("ok       the container runtime `singularity`")
        .says("problem  the module `cuda/99` cannot be loaded: no cuda/99")
        .says("note     the conda environment `tools` cannot be activated");
    assert!(!repo.trace().contains(&"setup".to_owned()));
    let with_setup = repo.wf2slurm(&["doctor", "--run-setup"]);
    with_setup
        .says("ok       the conda environment `tools`")
        .says("1 problem.");
}

#[test]
fn environments_that_steps_activate_without_creating_must_exist() {
    let Some(prefix) = conda() else { return };
    let workflow = "
        on: push
        env: { NAME: declared }
        jobs:
          a:
            runs-on: cpu
            steps:
              - run: source activate base && conda activate absent
              - run: conda activate ${{ env.NAME }}; conda activate $UNDECLARED
              - run: conda activate made || conda create -y -n made python
              - run: conda env create -f env.yml && conda activate from-file
          b:
            runs-on: cpu
            steps:
              - { uses: conda-incubator/setup-miniconda@v3, with: { activate-environment: fresh } }
              - run: conda activate fresh
        ";
    let mut repo = built(workflow, "");
    repo.prepend_path(prefix.join("bin"));
    doctor(&repo)
        .exits(1)
        .says("ok       the conda environment `base`")
        .says("`absent` cannot be activated")
        .says("`declared` cannot be activated")
        .says("2 problems.");
}
