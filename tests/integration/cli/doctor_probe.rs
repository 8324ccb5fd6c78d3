//! `wf2slurm doctor --probe`, on the lab. Its nodes have no network, so a stand-in for git answers for it.

use super::doctor::on_private_disk;
use crate::support::{Outcome, Repo, WF2SLURM, apptainer, lab, wait_until};

const CPU_AND_GPU: &str = "
    on: push
    jobs:
      lint: { runs-on: ubuntu-latest, steps: [run: make] }
      docs: { runs-on: ubuntu-latest, timeout-minutes: 9, steps: [run: make] }
      train: { runs-on: 4gpu, steps: [run: make] }
    ";

fn project(workflow: &str) -> Repo {
    let mut repo = Repo::new();
    repo.workflow("main", workflow);
    repo.config("[defaults.gpu]\npartition = 'gpu'");
    // Nodes have their own loopback, so they cannot reach this.
    repo.set_env("GITHUB_SERVER_URL", "http://127.0.0.1:1");
    repo.set_env("no_proxy", "127.0.0.1");
    repo.stand_in("nvidia-smi", "echo 'GPU 0: Test card'");
    repo.build(&[]).succeeds();
    repo.commit();
    repo
}

/// Puts some shell before the real program, which it may give other arguments.
fn wrap(repo: &Repo, program: &str, first: &str) {
    let real = r#"exec "$(PATH=${PATH#*"${0%/*}":} type -P "${0##*/}")" "$@""#;
    repo.stand_in(program, &format!("{first}\n{real}"));
}

fn probe(repo: &Repo, more: &[&str]) -> Outcome {
    repo.wf2slurm(&[&["doctor", "--probe"], more].concat())
}

/// The probes' ids are in the lines of progress.
fn assert_nothing_is_left(repo: &Repo, said: &str) {
    let ids = said.lines().filter_map(|line| line.strip_prefix("  job "));
    let ids: Vec<&str> = ids.filter_map(|rest| rest.split(' ').next()).collect();
    wait_until("no probe is queued", || {
        let queue = repo.run("squeue", &["--noheader", "--format=%i"]).stdout;
        !queue.lines().any(|id| ids.contains(&id))
    });
    repo.run("ls", &[".."]).never_says("wf2slurm-doctor");
    assert!(!repo.state().exists());
}

#[test]
fn one_node_of_each_partition_reports() {
    if !lab() {
        return;
    }
    let repo = project(CPU_AND_GPU);
    let answer = "[[ $* != *ls-remote* ]] || { echo 'fatal: repository not found'; exit 128; }";
    wrap(&repo, "git", answer);
    let said = probe(&repo, &[]).succeeds().text();
    for (finding, count) in [
        (
            "in the partition `batch`:\n         shares the state folder",
            1,
        ),
        (
            "in the partition `gpu`:\n         shares the state folder",
            1,
        ),
        ("may submit jobs", 2),
        ("reaches http://127.0.0.1", 2),
        ("runs the log filter", 2),
        ("sees its GPU", 1),
    ] {
        assert_eq!(said.matches(finding).count(), count, "{finding} in\n{said}");
    }
    assert_nothing_is_left(&repo, &said);
}

#[test]
fn a_poor_node_reports_also_without_the_state_folder() {
    if !lab() {
        return;
    }
    let repo = project(CPU_AND_GPU);
    let on_node = "[[ -z ${SLURM_JOB_ID-} ]] || { echo 'Access/permission denied' >&2; exit 1; }";
    wrap(&repo, "sbatch", on_node);
    repo.stand_in("nvidia-smi", "echo 'No devices were found'; exit 6");
    repo.stand_in("mawk", "exit 2");
    let complaints = |outcome: Outcome| {
        outcome
            .exits(1)
            .says("may not submit jobs")
            .says("does not reach http://127.0.0.1")
            .says("cannot run the log filter")
            .says("`gpu` does not see the GPU")
            .says("has Slurm's commands")
    };
    complaints(probe(&repo, &[]))
        .says("Access/permission denied")
        .says("No devices were found")
        .says("3 problems.");

    complaints(on_private_disk(&repo, "rw", &["--probe"]))
        .says("`batch` does not share the state folder")
        .says("5 problems.");
}

#[test]
fn waiting_probes_are_cancelled_in_time_and_at_ctrl_c() {
    if !lab() {
        return;
    }
    let repo = project(CPU_AND_GPU);
    wrap(&repo, "sbatch", r#"set -- --hold "$@""#);
    let late = probe(&repo, &["--probe-wait=0"]).succeeds();
    let late = late.says("`gpu` was cancelled, as it was still pending (JobHeld");
    assert_nothing_is_left(&repo, &late.text());

    let running = repo.start_interruptible(&[WF2SLURM, "doctor", "--probe"]);
    wait_until("both wait", || running.output().contains("`gpu`: pending"));
    running.signal("INT");
    let stopped = running.wait().exits(130).says("The probes are cancelled.");
    assert_nothing_is_left(&repo, &stopped.text());
}

#[test]
fn a_container_is_started_without_pulling_an_image() {
    let (true, Some(prefix)) = (lab(), apptainer()) else {
        return;
    };
    let workflow =
        "on: push\njobs:\n  a: { runs-on: cpu, container: acme/base, steps: [run: make] }";
    let mut repo = project(workflow);
    repo.prepend_path(prefix.join("bin"));
    probe(&repo, &[])
        .succeeds()
        .says("starts a container with apptainer");

    repo.prepend_path(repo.root.join("bin"));
    repo.stand_in("apptainer", "echo 'no user namespaces' >&2; exit 255");
    probe(&repo, &[])
        .exits(1)
        .says("cannot start a container with apptainer\n         no user namespaces");
}
