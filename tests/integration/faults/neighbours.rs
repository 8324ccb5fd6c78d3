//! Slurm's job ids and the kernel's pids are given out again, and then name someone else's work.

use std::path::PathBuf;

use super::{CHAIN, has_traced, intercept, kill_job_shell, states};
use crate::support::{Repo, lab};

/// The file of this name in the folder of the leg `work`.
fn file_of_work(repo: &Repo, name: &str) -> PathBuf {
    let files = repo.files(repo.state());
    let ending = format!("/work/{name}");
    let found = files.iter().find(|path| path.ends_with(&ending));
    repo.state().join(found.expect("the leg has that file"))
}

#[test]
fn an_id_that_now_names_another_repositorys_job_is_not_cancelled() {
    if !lab() {
        return;
    }
    let repo = Repo::with_workflow(CHAIN);
    repo.make("main/work", &["submit", "SBATCH_FLAGS=--hold"])
        .succeeds();
    repo.run("scancel", &[&repo.queue()[0]]).succeeds();

    // A run of the same second has the same id, so only the repository's folder differs.
    let id_file = file_of_work(&repo, "try-1.id");
    let folder = id_file.parent().unwrap().to_string_lossy();
    let twin = folder.replace("acme-widgets", "acme-gadgets");
    std::fs::create_dir_all(&twin).unwrap();
    let chdir = format!("--chdir={twin}");
    let other = repo
        .run("sbatch", &["--parsable", "--hold", &chdir, "--wrap=true"])
        .succeeds()
        .stdout;
    repo.write(&id_file, &other);

    repo.make("main/work", &["cancel"]).succeeds();
    let left = repo.queue();
    repo.run("scancel", &[other.trim()]);
    assert_eq!(left, [other.trim()]);
    assert!(!has_traced(&repo, "work"));
}

#[test]
fn a_job_is_not_lost_to_a_host_that_has_its_folder_by_another_path() {
    if !lab() {
        return;
    }
    let repo = Repo::with_workflow(CHAIN);
    repo.make("main/work", &["submit", "SBATCH_FLAGS=--hold"])
        .succeeds();
    intercept(&repo, "squeue", r#"real "$@" | sed 's,|/,|/elsewhere/,'"#);
    assert_eq!(states(&repo), ["pending"]);
    repo.make("main/work", &["cancel"]).succeeds();
    repo.await_nothing_left();
}

#[test]
fn a_pid_that_now_names_another_runs_job_is_not_signalled() {
    let [dead, neighbour] = [CHAIN; 2].map(Repo::with_workflow);
    let cut_off = dead.start_make("main/work", &["local"]);
    dead.await_trace("work");
    cut_off.signal("KILL");
    kill_job_shell(&dead, "work.sbatch");
    let running = neighbour.start_make("main/work", &["local"]);
    neighbour.await_trace("work");

    let pid_in = |claim: &str| claim.split_whitespace().nth(2).unwrap().to_owned();
    let claim_file = file_of_work(&dead, "try-1.claim");
    let claim = dead.read(&claim_file);
    let reused = pid_in(&neighbour.read(file_of_work(&neighbour, "try-1.claim")));
    let mut words: Vec<_> = claim.split_whitespace().collect();
    words[2] = &reused;
    dead.write(&claim_file, &format!("{}\n", words.join(" ")));

    dead.make("main/work", &["cancel"]).succeeds();
    neighbour.release("work");
    running.wait().succeeds();
    assert_eq!(states(&dead), ["failure"]);
}

/// Ends the group that the first step left, and gives its number to a stranger. Only in a pid
/// namespace of its own can a test choose a pid.
const REUSE_THE_GROUP: &str = r#"
    make -s -C slurm/main local &
    run=$!
    until grep -qx second "$TRACE"; do sleep 0.1; done
    read -r group <"$TRACE"
    kill -- -"$group"
    while kill -0 -- -"$group"; do sleep 0.1; done

    set -m
    until [[ $! == "$group" ]]; do
      echo $((group - 1)) >/proc/sys/kernel/ns_last_pid || exit
      sleep 1d &
    done
    touch "$TRACE.second"
    wait "$run" || exit
    kill "$group"
    wait "$group"
    echo "the stranger ended by $(kill -l $?)"
"#;

#[test]
fn a_job_that_ends_spares_whoever_has_the_number_of_its_old_process_group() {
    // Where the lab runs, so can `unshare`.
    if !lab() {
        return;
    }
    let repo = Repo::new();
    repo.steps(
        r#"
        - run: sleep 1d & cut -d ' ' -f 5 /proc/$$/stat >>"$TRACE"
        - run: hold second
        "#,
    );
    repo.commit();
    repo.build(&[]).succeeds();
    let apart = ["--pid", "--fork", "--mount-proc", "bash", "-c"];
    repo.run("unshare", &[&apart[..], &[REUSE_THE_GROUP]].concat())
        .succeeds()
        .says("the stranger ended by TERM");
}
