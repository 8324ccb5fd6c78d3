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
