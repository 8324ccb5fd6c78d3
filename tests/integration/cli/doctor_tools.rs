//! `wf2slurm doctor` looks for what the setup actions will need.

use super::doctor::{built, doctor};
use crate::support::Repo;

fn with_step(step: &str) -> Repo {
    let workflow = format!("on: push\njobs:\n  a: {{ runs-on: ubuntu-latest, steps: [{step}] }}");
    built(&workflow, "")
}

#[test]
fn a_tool_of_the_site_must_be_there_in_the_version_asked_for() {
    let repo = with_step("{ uses: mpi4py/setup-mpi@v1, with: { mpi: openmpi } }");
    repo.stand_in("mpiexec", "exit 127");
    doctor(&repo)
        .exits(1)
        .says("the job has no mpiexec")
        .says("needed by main/a");
    repo.stand_in("mpiexec", "echo 'HYDRA 4.1'");
    doctor(&repo)
        .exits(1)
        .says("asks for openmpi, but the job has mpich");
    repo.stand_in("mpiexec", "echo 'mpiexec (Open MPI) 5.0.1'");
    doctor(&repo)
        .succeeds()
        .says("ok       the tool of `mpi4py/setup-mpi` (openmpi)");
}

#[test]
fn a_python_that_would_be_downloaded_is_a_warning() {
    let repo = with_step("{ uses: actions/setup-python@v5, with: { python-version: '3.99' } }");
    repo.stand_in("uv", r#"echo "uv $*" >>"$TRACE""#);
    doctor(&repo)
        .succeeds()
        .says("no Python 3.99 with its venv module, so each job would download it");
    assert!(repo.trace().iter().all(|line| !line.starts_with("uv")));
    repo.stand_in("python3.99", "echo 3.99.1");
    doctor(&repo)
        .succeeds()
        .says("ok       the tool of `actions/setup-python` (3.99)");
}

#[test]
fn uv_is_held_to_the_version_in_the_projects_file() {
    let repo = with_step("uses: astral-sh/setup-uv@v6");
    repo.write("uv.toml", "required-version = '>=99'");
    repo.stand_in("uv", "echo uv 0.5.0");
    repo.stand_in("python3", "true");
    doctor(&repo).says("there is no uv >=99, so each job would download it");
    repo.stand_in("uv", "echo uv 99.1.0");
    doctor(&repo)
        .succeeds()
        .says("ok       the tool of `astral-sh/setup-uv`");
}
