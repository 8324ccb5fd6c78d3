//! Launchers in the shell scripts and make targets that a step calls.

use super::job;
use crate::support::{Outcome, Repo, WF2SLURM};

const SCRIPT: &str = "main/test/test.sbatch";
const TRAIN: &str = "torchrun --nproc_per_node=4 train.py\n";

fn repo(runs_on: &str, step: &str, files: &[(&str, &str)]) -> Repo {
    let repo = Repo::new();
    let job = job("test", runs_on, step);
    repo.workflow("main", &format!("on: push\njobs:\n{job}"));
    for (path, text) in files {
        repo.write_bytes(path, text.as_bytes());
    }
    repo
}

fn build(step: &str, files: &[(&str, &str)]) -> (Repo, Outcome) {
    let repo = repo("self-hosted", step, files);
    let outcome = repo.build(&["--format", "json"]).succeeds();
    (repo, outcome)
}

fn gpus(step: &str, files: &[(&str, &str)]) -> u32 {
    build(step, files).0.header(SCRIPT).shape().1
}

#[test]
fn a_script_is_followed_however_it_is_called() {
    let files = [
        ("ci/train.sh", TRAIN),
        (
            "ci/saved.sh",
            "\u{FEFF}#!/bin/bash\r\nN=4\r\ntorchrun --nproc_per_node=$N a\r\n",
        ),
        ("ci/outer.sh", "bash \"$(dirname \"$0\")/train.sh\"\n"),
        ("ci/count.sh", "torchrun --nproc_per_node=${N:-$1} a\n"),
        (
            "Makefile",
            "N ?= 2\nall: train\ntrain:\n\t@torchrun --nproc_per_node=$(N) a\n",
        ),
    ];
    for step in [
        "bash -eu ci/train.sh",
        "cd ci && ./train.sh",
        "source $GITHUB_WORKSPACE/ci/train.sh",
        "ci/saved.sh",
        "timeout 60 sh ci/outer.sh",
        "ci/count.sh 4",
        "N=4 ci/count.sh",
        "make N=4",
        "N=4 make train",
    ] {
        assert_eq!(gpus(step, &files), 4, "{step}");
    }
    for step in [
        "cat ci/train.sh",
        "bash -n ci/train.sh",
        "make -n",
        "make lint",
    ] {
        assert_eq!(gpus(step, &files), 0, "{step}");
    }

    let origin = "torchrun --nproc_per_node in ci/train.sh, step \"Go\"";
    assert!(
        build("ci/outer.sh", &files)
            .0
            .read(format!("slurm/{SCRIPT}"))
            .contains(origin)
    );
}

#[test]
fn a_step_is_followed_four_files_deep() {
    let files = [
        ("a.sh", "./b.sh"),
        ("b.sh", "./c.sh"),
        ("c.sh", "./d.sh; ./c.sh"),
        ("d.sh", "./e.sh"),
        ("e.sh", TRAIN),
    ];
    assert_eq!(gpus("./b.sh", &files), 4);
    assert_eq!(gpus("./a.sh", &files), 0);
}

#[test]
fn docker_and_sudo_count_as_in_the_step() {
    let files = [("box.sh", "sudo docker run --gpus all acme/tests\n")];
    let (repo, outcome) = build("bash box.sh", &files);
    outcome.says("calls-docker").says("in `box.sh`: `sudo`");
    assert_eq!(repo.header(SCRIPT).shape(), (1, 1));
}

#[test]
fn a_launcher_for_several_nodes_gets_the_line_that_joins_it_up() {
    let files = [("a.sh", "torchrun --nnodes=2 --nproc_per_node=4 a.py\n")];
    let (repo, outcome) = build("bash a.sh", &files);
    outcome.says("launcher-in-script").says("each-node = [");
    assert_eq!(repo.header(SCRIPT).shape(), (1, 4));

    repo.config("[jobs.'main/test']\neach-node = ['Go']");
    repo.build(&[]).succeeds().never_says("launcher-in-script");
    assert_eq!(repo.header(SCRIPT).shape(), (2, 4));
}

#[test]
fn what_a_step_may_never_reach_does_not_break_its_job() {
    let script = "unused() { torchrun --nproc_per_node=8 a; }\n\
        if [ -n \"$BIG\" ]; then srun -p big -N4 a; mpirun -H x,y a; mpirun -np 512 a; fi\n";
    let (built, outcome) = build("bash a.sh", &[("a.sh", script)]);
    outcome.says("srun-queues");
    let header = built.header(SCRIPT);
    assert_eq!(header.shape(), (1, 0));
    assert_eq!(header.get("partition"), None);
    assert_eq!(header.get("cpus-per-task"), Some("16"));

    let counted = repo("2gpu", "bash a.sh", &[("a.sh", TRAIN)]);
    counted.build(&[]).succeeds();
    assert_eq!(counted.header(SCRIPT).shape(), (1, 2));
}

#[test]
fn an_srun_that_a_script_always_runs_sizes_the_job() {
    let files = [("a.sh", "srun -p big -N2 --gres=gpu:4 --time=5 a\n")];
    let header = build("bash a.sh", &files).0.header(SCRIPT);
    assert_eq!(header.shape(), (2, 4));
    assert_eq!(header.get("partition"), Some("big"));
    assert_eq!(header.get("time"), Some("365"));

    let (small, _) = build("bash a.sh", &[("a.sh", "srun -c1 a\n")]);
    assert_eq!(small.header(SCRIPT).get("cpus-per-task"), Some("2"));
}

#[test]
fn only_a_script_that_changes_the_job_makes_it_stale() {
    let files = [("a.sh", TRAIN), (".gitignore", "/made.sh\n")];
    let (repo, _) = build("bash a.sh; bash made.sh", &files);
    repo.stand_in("wf2slurm", &format!(r#"exec "{WF2SLURM}" "$@""#));
    let dispatch = || {
        repo.commit();
        repo.run("slurm/run.sh", &["dispatch", "--list"])
    };

    repo.write("a.sh", &format!("# Trains.\necho start\n{TRAIN}"));
    repo.write("made.sh", &TRAIN.replace('4', "8"));
    dispatch().succeeds().never_says("stale");
    repo.build(&["--check"]).succeeds();

    repo.write("a.sh", &TRAIN.replace('4', "2"));
    dispatch().fails().says("stale");
}
