//! On one node, the launchers that would listen on 29500 get the job's own port.

use crate::support::Repo;

/// Runs the script with stand-ins, which write their arguments with OWN for the job's port.
fn run(script: &str) -> (String, Vec<String>) {
    let repo = Repo::new();
    for name in ["deepspeed", "accelerate", "colossalai", "other"] {
        repo.stand_in(name, r#"echo "${*/$PET_MASTER_PORT/OWN}" >>"$TRACE""#);
    }
    let job = super::job("test", "ubuntu-latest", script);
    repo.workflow("main", &format!("on: push\njobs:\n{job}"));
    repo.commit();
    let built = repo.build(&[]).succeeds().text();
    repo.make("main", &["local"]).succeeds();
    (built, repo.trace())
}

#[test]
fn a_port_that_is_missing_or_fixed_becomes_the_jobs_own() {
    let (lines, expected): (Vec<_>, Vec<_>) = [
        ("deepspeed a.py", "--master_port=OWN a.py"),
        (
            "deepspeed --master_port 29501 a.py",
            "--master_port OWN a.py",
        ),
        (
            "deepspeed a.py --master_port=7",
            "--master_port=OWN a.py --master_port=7",
        ),
        (
            "deepspeed --master_port $(echo 7) a.py",
            "--master_port 7 a.py",
        ),
        (
            "accelerate launch a.py",
            "launch --main_process_port=OWN a.py",
        ),
        (
            "accelerate launch --main-process-port=1 a.py",
            "launch --main-process-port=OWN a.py",
        ),
        (
            "accelerate launch --main_process_port 0 a.py",
            "launch --main_process_port 0 a.py",
        ),
        ("colossalai run a.py", "run --master_port=OWN a.py"),
        (
            "colossalai run --master_port 29505 a.py",
            "run --master_port OWN a.py",
        ),
    ]
    .into_iter()
    .unzip();
    let (built, trace) = run(&lines.join("\n"));
    assert_eq!(trace, expected);
    assert!(!built.contains("fixed-port"), "{built}");
}

#[test]
fn a_line_that_cannot_be_given_the_port_stays_with_a_warning() {
    for script in [
        "deepspeed a.py & wait; other a.py",
        "for program in deepspeed other; do $program a.py; done",
    ] {
        let (built, trace) = run(script);
        assert_eq!(trace, ["a.py"; 2]);
        assert!(built.contains("fixed-port"), "{built}");
    }
}
