//! `wf2slurm doctor --probe`, on the lab. A server of the test's own stands for the internet.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::thread;

use super::doctor::on_private_disk;
use crate::support::{Outcome, Repo, WF2SLURM, apptainer, lab, wait_until};

const CPU_AND_GPU: &str = "
    on: push
    jobs:
      lint: { runs-on: ubuntu-latest, steps: [run: make] }
      docs: { runs-on: ubuntu-latest, timeout-minutes: 9, steps: [run: make] }
      train: { runs-on: 4gpu, steps: [run: make] }
    ";

/// Answers every request with this status until the tests end, and returns its address.
fn serve(status: &'static str) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").expect("a port is free");
    let address = listener.local_addr().expect("the socket is bound");
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            lines.take_while(|line| !line.is_empty()).for_each(drop);
            let _ = write!(stream, "HTTP/1.1 {status}\r\nContent-Length: 0\r\n\r\n");
        }
    });
    format!("http://{address}")
}

fn project(workflow: &str, status: &'static str) -> Repo {
    let mut repo = Repo::new();
    repo.workflow("main", workflow);
    repo.config("[defaults.gpu]\npartition = 'gpu'");
    repo.set_env("GITHUB_SERVER_URL", serve(status));
    repo.set_env("no_proxy", "127.0.0.1");
    repo.stand_in("nvidia-smi", "echo 'GPU 0: Test card'");
    repo.build(&[]).succeeds();
    repo.commit();
    repo
}

/// Puts some shell before the real sbatch, which it may give other arguments.
fn wrap_sbatch(repo: &Repo, first: &str) {
    let real = r#"PATH=${PATH#*"${0%/*}":} exec sbatch "$@""#;
    repo.stand_in("sbatch", &format!("{first}\n{real}"));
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
    let repo = project(CPU_AND_GPU, "404 Not Found");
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
    let repo = project(CPU_AND_GPU, "502 Bad Gateway");
    let on_node = "[[ -z ${SLURM_JOB_ID-} ]] || { echo 'Access/permission denied' >&2; exit 1; }";
    wrap_sbatch(&repo, on_node);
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
    let repo = project(CPU_AND_GPU, "404 Not Found");
    wrap_sbatch(&repo, r#"set -- --hold "$@""#);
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
    let mut repo = project(workflow, "404 Not Found");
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
