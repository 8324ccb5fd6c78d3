//! A run never reports success that it did not have, hangs, or leaves anything behind.

mod cancelling;
mod cluster;
mod holding;
mod neighbours;
mod output;
mod races;
mod requeueing;
mod secrets;
mod settings;
mod signals;
mod submitting;
mod surroundings;

use crate::support::{Outcome, Repo, Row, Running};

/// `work` is held in its first step. `after` needs it, and `report` runs whatever happens to it.
const CHAIN: &str = r#"
on: push
jobs:
  work:
    runs-on: self-hosted
    steps:
      - run: setsid hold stray & hold work
      - { if: always(), run: echo cleaned >>"$TRACE" }
  after:
    needs: work
    runs-on: self-hosted
    steps: [run: echo after >>"$TRACE"]
  report:
    needs: work
    if: always()
    runs-on: self-hosted
    steps:
      - run: echo report ${{ needs.work.result }} >>"$TRACE"
"#;

/// Submits the workflow `main`, and returns its first leg once that holds.
fn submit_and_hold(repo: &Repo) -> Row {
    repo.make("main", &["submit"]).succeeds();
    repo.await_trace("work");
    repo.status("main").remove(0)
}

fn states(repo: &Repo) -> Vec<String> {
    repo.status("main")
        .into_iter()
        .map(|row| row.state)
        .collect()
}

fn has_traced(repo: &Repo, line: &str) -> bool {
    repo.trace().iter().any(|it| it == line)
}

fn kill_job_shell(repo: &Repo, script: &str) {
    let processes = repo.processes().into_iter();
    let shells =
        processes.filter(|(_, command)| command.contains(script) && command.contains("--leg"));
    for (pid, _) in shells {
        repo.run("kill", &["-KILL", &pid]);
    }
}

/// Wraps a Slurm command. The body calls the real one as `real`, and knows its call's `$number`.
fn intercept(repo: &Repo, name: &str, body: &str) {
    let real = repo.run("which", &[name]).succeeds().stdout;
    let start = format!(
        "real() {{ {} \"$@\"; }}\nnumber=1\n\
         until mkdir \"$TRACE.{name}.$number\" 2>/dev/null; do number=$((number + 1)); done",
        real.trim()
    );
    repo.stand_in(name, &format!("{start}\n{}", crate::support::dedent(body)));
}

/// Accounts that every Debian has, and that own nothing.
const USER: &str = "www-data";
const OTHER_USER: &str = "backup";

fn give_to_user(repo: &Repo) {
    let root = repo.root.to_string_lossy();
    repo.run("chown", &["-R", USER, &root]).succeeds();
    repo.run("chmod", &["755", &root]).succeeds();
}

fn run_as(repo: &Repo, user: &str, script: &str) -> Outcome {
    let mut command = repo.command("lab-run");
    command.args([
        "login",
        "setpriv",
        "--reuid",
        user,
        "--regid",
        user,
        "--clear-groups",
    ]);
    Running::start(
        command
            .args(["bash", "-c", script])
            .env("HOME", &repo.root)
            .env("USER", user),
    )
    .wait()
}
