//! sbatch refuses, fails for a while or answers oddly, or whoever calls it dies.

use super::{CHAIN, intercept, states, submit_and_hold};
use crate::support::{Repo, lab, wait_until};

fn five_jobs(config: &str) -> Repo {
    let job =
        |number| format!("  j{number}: {{ runs-on: self-hosted, steps: [run: hold j{number}] }}\n");
    let repo = Repo::new();
    repo.config(config);
    repo.workflow(
        "main",
        &format!("on: push\njobs:\n{}", (1..=5).map(job).collect::<String>()),
    );
    repo.commit();
    repo.build(&[]).succeeds();
    repo
}

fn release_all(repo: &Repo) {
    (1..=5).for_each(|number| repo.release(&format!("j{number}")));
}

#[test]
fn a_refusal_names_the_key_and_cancels_what_was_submitted() {
    if !lab() {
        return;
    }
    let repo = five_jobs("[jobs.'main/j3']\npartition = 'nowhere'");
    let refused = repo.make("main", &[]).fails();
    refused
        .says("invalid partition specified")
        .says("set `partition`")
        .says(r#"[jobs."main/j3"]"#);
    repo.await_nothing_left();
    assert_eq!(
        states(&repo),
        [
            "cancelled",
            "cancelled",
            "failure",
            "cancelled",
            "cancelled"
        ]
    );
}

#[test]
fn a_passing_refusal_is_retried_and_nothing_is_submitted_twice() {
    if !lab() {
        return;
    }
    let repo = five_jobs("");
    let sbatch = r#"
        case $number in
          2) echo 'sbatch: error: Batch job submission failed: Resource temporarily unavailable' >&2 ;;
          4) real "$@" >/dev/null; echo 'sbatch: error: Socket timed out on send/recv operation' >&2 ;;
          *) real "$@"; exit ;;
        esac
        exit 1
    "#;
    intercept(&repo, "sbatch", sbatch);
    repo.make("main", &["submit"])
        .succeeds()
        .says("trying again");
    assert_eq!(repo.queue().len(), 5);
    release_all(&repo);
    repo.make("main", &["wait"]).succeeds();
    assert_eq!(repo.trace().len(), 5);
}

#[test]
fn a_retry_does_not_take_another_repositorys_job_for_its_own() {
    if !lab() {
        return;
    }
    let repo = five_jobs("");
    // Runs that start in the same second have the same id, each in its own repository.
    let sbatch = r#"
        ((number == 2)) || { real "$@"; exit; }
        for flag; do
          [[ $flag != --chdir=* ]] || twin=$TRACE.other/runs/${flag##*/runs/}
        done
        mkdir -p "$twin"
        real --parsable --hold --chdir="$twin" --wrap=true >"$TRACE.twin"
        echo 'sbatch: error: Socket timed out on send/recv operation' >&2
        exit 1
    "#;
    intercept(&repo, "sbatch", sbatch);
    repo.make("main", &["submit"]).succeeds();
    let twin = repo.run("sh", &["-c", r#"cat "$TRACE.twin""#]).succeeds();
    let twin = twin.stdout.trim();
    let adopted = repo.status("main").iter().any(|row| row.slurm_id == twin);
    repo.run("scancel", &[twin]).succeeds();
    release_all(&repo);
    assert!(!adopted, "job {twin} is another repository's");
    repo.make("main", &["wait"]).succeeds();
    assert_eq!(repo.trace().len(), 5);
}

#[test]
fn a_retry_waits_until_slurm_says_whether_the_request_arrived() {
    if !lab() {
        return;
    }
    let repo = five_jobs("");
    let sbatch = r#"
        ((number == 2)) || { real "$@"; exit; }
        real --hold "$@" >"$TRACE.arrived"
        echo 'sbatch: error: Socket timed out on send/recv operation' >&2
        exit 1
    "#;
    let squeue = r#"
        ((number == 1)) || { real "$@"; exit; }
        echo 'squeue: error: Socket timed out on send/recv operation' >&2
        exit 1
    "#;
    intercept(&repo, "sbatch", sbatch);
    intercept(&repo, "squeue", squeue);
    repo.make("main", &["submit"]).succeeds();
    let queued = repo.queue().len();
    repo.run(
        "sh",
        &["-c", r#"scontrol release "$(cat "$TRACE.arrived")""#],
    )
    .succeeds();
    release_all(&repo);
    assert_eq!(queued, 5);
    repo.make("main", &["wait"]).succeeds();
    assert_eq!(repo.trace().len(), 5);
}

#[test]
fn the_id_is_found_beside_a_cluster_name_and_a_notice() {
    if !lab() {
        return;
    }
    let repo = Repo::with_workflow(CHAIN);
    let sbatch = r#"
        echo 'You have 1200 hours left.'
        echo "$(real "$@");east"
        echo '2027 maintenance: 14 March'
    "#;
    intercept(&repo, "sbatch", sbatch);
    let work = submit_and_hold(&repo);
    let rows = repo.status("main");
    let (mut queued, mut ids) = (
        repo.queue(),
        Vec::from_iter(rows.iter().map(|row| row.slurm_id.clone())),
    );
    queued.sort();
    ids.sort();
    assert_eq!(ids, queued);
    repo.run("scontrol", &["show", "job", &rows[1].slurm_id])
        .says(&format!("afterany:{}(", work.slurm_id));
    repo.make("main", &["cancel"]).succeeds();
    repo.await_nothing_left();
}

#[test]
fn a_run_outlives_the_login_session() {
    if !lab() {
        return;
    }
    for signal in ["HUP", "KILL"] {
        let repo = Repo::with_workflow(CHAIN);
        let run = repo.start_make("main", &[]);
        wait_until("the job is shown running", || {
            run.output().contains("running")
        });
        run.signal(signal);
        run.wait().fails();
        repo.release("work");
        repo.await_nothing_left();
        assert_eq!(states(&repo), ["success"; 3]);
    }
}

const HOLD_THE_THIRD: &str = r#"
    ((number != 3)) || hold sbatch
    real "$@"
"#;

#[test]
fn rerun_finishes_a_run_whose_submitter_died() {
    if !lab() {
        return;
    }
    let repo = five_jobs("");
    intercept(&repo, "sbatch", HOLD_THE_THIRD);
    let run = repo.start_make("main", &[]);
    repo.await_trace("sbatch");
    run.signal("KILL");
    run.wait().fails();

    repo.make("main", &["status"])
        .says("submitting was cut off");
    release_all(&repo);
    repo.make("main", &["wait"]).fails();
    repo.make("main", &["rerun"]).succeeds();
    assert_eq!(
        repo.sorted_trace(),
        ["j1", "j2", "j3", "j4", "j5", "sbatch"]
    );
}

#[test]
fn a_signal_while_submitting_cancels_the_half_that_is_there() {
    if !lab() {
        return;
    }
    let repo = five_jobs("");
    intercept(&repo, "sbatch", HOLD_THE_THIRD);
    let run = repo.start_interruptible(&["make", "-C", "slurm/main"]);
    repo.await_trace("sbatch");
    run.signal("INT");
    repo.release("sbatch");
    run.wait().fails().says("submitting was interrupted");
    repo.await_nothing_left();
    assert_eq!(states(&repo), ["cancelled"; 5]);
}
