//! Memory has no default, so a job that names none takes a whole node's.

use super::{hello, project_without_mem};

#[test]
fn doctor_warns_of_a_job_without_mem() {
    let Some(repo) = project_without_mem(&hello(), "") else {
        return;
    };
    repo.wf2slurm(&["doctor"]).succeeds().says("mem");
}
