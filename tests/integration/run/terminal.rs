//! What `make` shows on a terminal and in a pipe.

use crate::support::{Repo, Running, lab, program, wait_until};

const WORKFLOW: &str = r#"
on: push
jobs:
  train:
    runs-on: self-hosted
    steps: [{ name: Warm up, run: hold warm }]
"#;

fn start_on_terminal(repo: &Repo, arguments: &str) -> Running {
    let make = format!("stty rows 24 cols 100; make -s -C slurm/main {arguments}");
    let mut script = repo.command("script");
    Running::start(
        script
            .args(["--quiet", "--return", "--command", &make, "/dev/null"])
            .env("TERM", "xterm"),
    )
}

#[test]
fn a_terminal_gets_a_live_table_in_colour_unless_that_is_turned_off() {
    let Some(_) = program("script") else { return };
    for no_color in ["", "1"] {
        let mut repo = Repo::with_workflow(WORKFLOW);
        repo.set_env("NO_COLOR", no_color);
        let run = start_on_terminal(&repo, "local");
        wait_until("the current step is shown", || {
            run.output().contains("Warm up")
        });
        repo.release("warm");
        let shown = run.wait().succeeds().says("\x1b[1A").stdout;
        assert_eq!(
            shown.contains("\x1b[32msuccess"),
            no_color.is_empty(),
            "{shown:?}"
        );
    }
}

#[test]
fn a_long_name_of_a_leg_leaves_room_for_the_step() {
    let Some(_) = program("script") else { return };
    let repo = Repo::with_workflow(
        "
        on: push
        jobs:
          train-on-several-nodes:
            runs-on: self-hosted
            strategy:
              matrix: { a: [python3.11-cuda12.4-torch2.5], b: [deepspeed-zero3-offload-bf16] }
            steps: [{ name: Install the project's requirements, run: hold warm }]
        ",
    );
    let run = start_on_terminal(&repo, "local");
    wait_until("the step is shown", || run.output().contains("Install"));
    repo.release("warm");
    let shown = run.wait().succeeds().stdout;
    let line = shown.lines().find(|it| it.contains("Install")).unwrap();
    let (_, after_state) = line.rsplit_once("\x1b[0m").unwrap();
    assert!("running  ".len() + after_state.len() <= 100, "{line}");
    assert!(
        line.contains("train-on-") && line.contains("torch2.5)"),
        "{line}"
    );
}

#[test]
fn the_table_says_why_slurm_keeps_a_job_pending() {
    if !lab() || program("script").is_none() {
        return;
    }
    let repo = Repo::with_workflow(WORKFLOW);
    let run = start_on_terminal(&repo, "SBATCH_FLAGS=--begin=now+1hour");
    wait_until("the reason is shown", || {
        run.output().contains("queued: BeginTime")
    });
    repo.make("main", &["cancel"]).succeeds();
    run.wait().fails();
}

#[test]
fn a_pipe_gets_plain_lines() {
    let repo = Repo::with_workflow(WORKFLOW);
    repo.release("warm");
    repo.make("main", &["local"])
        .succeeds()
        .says("success    train")
        .never_says("\x1b");
}
