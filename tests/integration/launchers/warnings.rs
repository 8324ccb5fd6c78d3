//! What a step may take for granted on its own runner, and cannot in an allocation.

use super::job;
use crate::support::{Outcome, Repo};

const DEVICES: &str = "device-not-allocated";

fn build(job: &str) -> Outcome {
    let repo = Repo::new();
    repo.workflow("main", &format!("on: push\njobs:\n{job}"));
    repo.build(&[]).succeeds()
}

#[test]
fn a_call_of_docker_gets_a_warning() {
    for script in ["docker run acme/tests", "cd ci && timeout 9 docker build ."] {
        build(&job("test", "self-hosted", script)).says("calls-docker");
    }
    for script in ["echo docker", "command -v docker", "ssh box docker ps"] {
        build(&job("test", "self-hosted", script)).never_says("calls-docker");
    }
    build(&job("test", "self-hosted", "if docker info")).never_says("script-not-read");
}

#[test]
fn a_device_beyond_the_allocation_gets_a_warning() {
    let script = "CUDA_VISIBLE_DEVICES=0 ./a\nexport CUDA_VISIBLE_DEVICES='5,4'";
    build(&job("test", "2gpu", script))
        .says("names device 5, but the job asks for 2")
        .says("gpus = 6");
    for key in [
        "env: { HIP_VISIBLE_DEVICES: 2 }",
        "container: { image: a, options: -e CUDA_VISIBLE_DEVICES=2 }",
        "container: { image: a, env: { CUDA_VISIBLE_DEVICES: '1,2' } }",
    ] {
        build(&format!("{}    {key}\n", job("test", "2gpu", "./a"))).says(DEVICES);
    }
}

#[test]
fn a_device_that_may_be_in_the_allocation_gets_none() {
    for script in [
        "CUDA_VISIBLE_DEVICES=0,1 ./a 7",
        "CUDA_VISIBLE_DEVICES= ./a 7",
        "CUDA_VISIBLE_DEVICES=-1 ./a",
        "CUDA_VISIBLE_DEVICES=$FREE ./a",
        "# CUDA_VISIBLE_DEVICES=7 ./a",
    ] {
        build(&job("test", "2gpu", script)).never_says(DEVICES);
    }
    let script = "CUDA_VISIBLE_DEVICES=7 ./a";
    build(&job("test", "${{ vars.RUNNER }}", script)).never_says(DEVICES);
}
