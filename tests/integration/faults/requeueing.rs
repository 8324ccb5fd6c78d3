//! Slurm starts a job again, or warns it of its end.

use super::{kill_job_shell, states};
use crate::support::{Repo, lab, wait_until};

/// Each try says its number and uploads the same artifact. All but the third are held.
const TRIES: &str = r#"
on: push
jobs:
  work:
    runs-on: self-hosted
    steps:
      - run: echo "this is try $((SLURM_RESTART_COUNT + 1))" | tee try
      - { uses: actions/upload-artifact@v4, with: { name: try, path: try } }
      - run: '[ "$SLURM_RESTART_COUNT" = 2 ] || hold "try$((SLURM_RESTART_COUNT + 1))"'
  after:
    needs: work
    runs-on: self-hosted
    steps: [run: echo after >>"$TRACE"]
"#;

fn requeue(repo: &Repo, id: &str) {
    repo.run("scontrol", &["requeue", id]).succeeds();
    wait_until("it is pending", || {
        repo.run("squeue", &["-hj", id, "-o%T"]).stdout.trim() == "PENDING"
    });
    let now = ["update", &format!("JobId={id}"), "StartTime=now"];
    repo.run("scontrol", &now).succeeds();
}

#[test]
fn a_requeue_is_the_next_try_with_a_log_of_its_own() {
    if !lab() {
        return;
    }
    let repo = Repo::with_workflow(TRIES);
    repo.make("main", &["submit", "SBATCH_FLAGS=--requeue"])
        .succeeds();
    repo.await_trace("try1");
    let id = repo.status("main").remove(0).slurm_id;
    requeue(&repo, &id);
    repo.await_trace("try2");

    // This try gets no time to say what has happened to it.
    for (pid, command) in repo.processes() {
        if command.contains("--leg") {
            repo.run("kill", &["-STOP", &pid]);
        }
    }
    repo.run("scontrol", &["requeue", &id]).succeeds();
    kill_job_shell(&repo, "--leg");
    wait_until("it can start again", || {
        let now = ["update", &format!("JobId={id}"), "StartTime=now"];
        repo.run("scontrol", &now);
        repo.trace().len() > 2
    });

    repo.make("main", &["wait"]).succeeds();
    assert_eq!(states(&repo), ["success"; 2]);
    assert_eq!(repo.trace(), ["try1", "try2", "after"]);
    let logs = repo.make("main", &["logs"]).succeeds().stdout;
    for (number, log) in logs.split("-------- try ").enumerate().skip(1) {
        assert!(log.contains(&format!("this is try {number}\n")), "{logs}");
    }
    assert!(logs.contains("-------- try 3") && logs.contains("requeued through Slurm"));
}

#[test]
fn a_signal_that_was_asked_for_reaches_what_handles_it() {
    if !lab() {
        return;
    }
    let repo = Repo::with_workflow(
        r#"
        on: push
        jobs:
          work:
            runs-on: self-hosted
            strategy: { matrix: { signal: [USR2, TERM] } }
            steps:
              - run: |
                  bash -c '
                    trap "echo saved ${{ matrix.signal }} >>$TRACE; exit" ${{ matrix.signal }}
                    echo ${{ matrix.signal }} >>$TRACE
                    while sleep 0.1; do :; done' | cat
                  echo went on >>"$TRACE"
        "#,
    );
    repo.make("main", &["submit", "SBATCH_FLAGS=--signal=TERM@60"])
        .succeeds();
    repo.await_trace("USR2");
    repo.await_trace("TERM");
    // Slurm would send USR1 only as the time runs out.
    for (row, signal) in repo.status("main").iter().zip(["USR2", "USR1"]) {
        repo.run("scancel", &["--batch", "--signal", signal, &row.slurm_id])
            .succeeds();
    }
    repo.make("main", &["wait"]).succeeds();
    #[rustfmt::skip]
    assert_eq!(repo.sorted_trace(), ["TERM", "USR2", "saved TERM", "saved USR2", "went on", "went on"]);
}
