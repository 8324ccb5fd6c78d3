//! Where a secret must never be, and what other users can read.

use std::fs;

use super::{OTHER_USER, USER, give_to_user, kill_job_shell, run_as};
use crate::support::{Repo, lab, wait_until};

const SECRET: &str = "plum-walrus-9035";

const WORKFLOW: &str = r#"
on: push
jobs:
  work:
    runs-on: self-hosted
    outputs: { leak: "${{ steps.use.outputs.leak }}" }
    steps:
      - { uses: actions/checkout@v4, with: { token: "${{ secrets.KEY }}" } }
      - id: use
        name: Use ${{ secrets.KEY }}
        run: |
          key='${{ secrets.KEY }}'
          echo "$key $(printf %s "$key" | base64)"
          echo "summary $key" >>"$GITHUB_STEP_SUMMARY"
          echo "leak=$key" >>"$GITHUB_OUTPUT"
          echo "COPY=$key" >>"$GITHUB_ENV"
      - run: hold work; [[ ! -e $TRACE.fail ]]
"#;

fn command_lines_with(text: &str) -> usize {
    let entries = fs::read_dir("/proc").expect("this is Linux").flatten();
    let lines = entries.filter_map(|entry| fs::read(entry.path().join("cmdline")).ok());
    lines
        .filter(|line| String::from_utf8_lossy(line).contains(text))
        .count()
}

#[test]
fn a_secret_is_nowhere_to_be_seen_however_the_run_ends() {
    if !lab() {
        return;
    }
    for ending in ["success", "failure", "cancel", "kill"] {
        let mut repo = Repo::with_workflow(WORKFLOW);
        repo.set_env("SECRET_KEY", SECRET);
        repo.make("main", &["submit"]).succeeds();
        repo.await_trace("work");
        let id = repo.status("main").remove(0).slurm_id;
        repo.run("scontrol", &["--details", "show", "job", &id])
            .succeeds()
            .never_says(SECRET);
        assert_eq!(command_lines_with(SECRET), 0);
        for (pid, _) in repo
            .processes()
            .iter()
            .filter(|(_, command)| command.contains("slurm_script"))
        {
            let environment = fs::read(format!("/proc/{pid}/environ")).unwrap_or_default();
            assert!(!String::from_utf8_lossy(&environment).contains(SECRET));
        }

        match ending {
            "failure" => repo.release("fail"),
            "cancel" => drop(repo.make("main", &["cancel"])),
            "kill" => repo
                .processes()
                .iter()
                .for_each(|(pid, _)| drop(repo.run("kill", &["-KILL", pid]))),
            _ => {}
        }
        repo.release("work");
        let ended = repo.make("main", &["wait"]).never_says(SECRET);
        assert_eq!(ended.code == 0, ending == "success", "{ended}");
        // A job gives its verdict first, and removes its temporary files after.
        repo.await_nothing_left();
        for text in ["plum-walrus-903", "cGx1bS13YWxydXMt"] {
            assert_eq!(repo.state_files_with(text), [""; 0], "{ending}");
        }
        assert_eq!(repo.state_files_with("summary ***").len(), 1);
    }
}

#[test]
fn other_users_can_read_only_the_logs() {
    if !lab() {
        return;
    }
    let mut repo = Repo::with_workflow(WORKFLOW);
    repo.set_env("SECRET_KEY", "pear-narwhal");
    give_to_user(&repo);
    run_as(&repo, USER, "umask 022 && make -C slurm/main submit").succeeds();
    repo.await_trace("work");

    let find = r#"find "$WF2SLURM_STATE" -type f -readable -printf '%f\n' | sort"#;
    assert_eq!(run_as(&repo, OTHER_USER, find).stdout, "format\nwork.log\n");
    repo.release("work");
    run_as(&repo, USER, "make -C slurm/main wait").succeeds();
    wait_until("no job is left", || repo.queue().is_empty());
}

#[test]
fn a_job_that_a_later_command_submits_has_nothing_of_that_commands_environment() {
    if !lab() {
        return;
    }
    let mut repo = Repo::with_workflow(
        r#"
        on: push
        jobs:
          work: { runs-on: self-hosted, steps: [run: hold work] }
          late:
            needs: work
            if: always()
            concurrency: late
            runs-on: self-hosted
            steps: [run: 'env | grep -c walrus >>"$TRACE" || true']
        "#,
    );
    repo.make("main", &["submit"]).succeeds();
    repo.await_trace("work");
    kill_job_shell(&repo, "slurm_script");
    repo.await_nothing_left();

    repo.set_env("SECRET_KEY", SECRET);
    repo.set_env("SECRET_odd-name", SECRET);
    repo.make("main", &["wait"]).fails();
    assert_eq!(repo.trace(), ["work", "0"]);
}
