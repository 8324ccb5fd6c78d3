//! However a step in a container ends, nothing of it outlasts its job.

use super::site::{Site, reports};
use crate::support::wait_until;

/// Its first step leaves processes in the background, and its second tells when it is ready.
const WAITING: &str = r#"
    container: { image: tiny, volumes: ['@ROOT@/home:/outside'] }
    steps:
      - run: sleep 1000 & setsid sleep 1000 &
      - run: |
          trap 'sleep 0.2; echo "@ trapped"; exit 1' TERM
          setsid sleep 1000 &
          touch /outside/ready /installed
          sleep 1000 & wait
      - run: echo "@ went on"
      - run: echo "@ cleaned up $(ls /installed)"
        if: cancelled()
"#;

#[track_caller]
pub fn assert_cancelling_cleans_up(site: &Site) {
    site.job(WAITING);
    site.submit_and_await(&["ready"]);
    site.make("main", &["cancel"]).succeeds();
    site.make("main", &["wait"]).fails();
    let logs = site.make("main", &["logs"]);
    let expected = ["trapped", "cleaned up /installed"];
    assert_eq!(reports(&logs), expected, "{logs}");
    assert_eq!(site.states("main")["test"], "cancelled");
    site.assert_nothing_is_left();
}

#[test]
fn cancelling_runs_traps_and_the_steps_that_clean_up() {
    let Some(site) = Site::on_lab() else { return };
    assert_cancelling_cleans_up(&site);
}

#[test]
fn the_next_job_on_a_node_removes_the_root_of_a_killed_one() {
    let Some(mut site) = Site::on_lab() else {
        return;
    };
    site.set_env("SBATCH_FLAGS", "--nodelist=node4");
    site.job(WAITING);
    site.submit_and_await(&["ready"]);
    let id = &site.status("main")[0].slurm_id;
    site.run("scancel", &["--signal=KILL", "--batch", id]);
    wait_until("Slurm has ended the job", || {
        let queue = site.run("squeue", &["--noheader", "--jobs", id]);
        queue.stdout.is_empty()
    });
    assert_ne!(site.files(&site.scratch), [""; 0]);

    site.job("container: tiny\nsteps: [run: echo]");
    site.run_on_lab("main", &[]).succeeds();
    site.assert_nothing_is_left();
}

#[test]
#[ignore = "it is slow; `.ci/run --all` runs it"]
fn a_step_times_out_and_the_container_goes_on() {
    let Some(site) = Site::new() else { return };
    let outcome = site.run_job(
        r#"
        container: tiny
        steps:
          - run: sleep 1000 & echo $! >/server
          - run: sleep 1000 & echo $! >/child; wait
            timeout-minutes: 0.03
          - if: failure()
            run: |
              alive() { grep -qs '^State:.[^Z]' "/proc/$(cat "$1")/status"; }
              alive /server && echo "@ the server lives"
              alive /child || echo "@ the child is gone"
        "#,
    );
    let expected = ["the server lives", "the child is gone"];
    assert_eq!(reports(&outcome), expected, "{outcome}");
    outcome.fails().says("longer than its timeout-minutes");
    site.assert_nothing_is_left();
}
