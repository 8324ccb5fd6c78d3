//! The targets and variables of every Makefile.

use crate::support::{Repo, lab, wait_until};

/// The leg `b` fails until the file `$TRACE.mended` exists.
const FLAKY: &str = r#"
on: push
jobs:
  build:
    runs-on: self-hosted
    outputs: { word: "${{ steps.make.outputs.word }}" }
    steps:
      - id: make
        run: echo build >>"$TRACE"; echo word=made >>"$GITHUB_OUTPUT"
  test:
    needs: build
    runs-on: self-hosted
    strategy: { fail-fast: false, matrix: { leg: [a, b] } }
    steps:
      - name: Test
        run: |
          echo ${{ matrix.leg }} ${{ needs.build.outputs.word }} $GITHUB_RUN_ATTEMPT | tee -a "$TRACE"
          [[ ${{ matrix.leg }} == a || -e $TRACE.mended ]]
  publish:
    needs: test
    runs-on: self-hosted
    steps: [run: echo publish >>"$TRACE"]
"#;

#[test]
fn rerun_repeats_what_did_not_succeed_with_its_dependents() {
    for target in ["local", "run"]
        .into_iter()
        .filter(|it| *it == "local" || lab())
    {
        let repo = Repo::with_workflow(FLAKY);
        let failed = repo.make("main", &[target]).fails();
        failed
            .says("test (b): step 'Test': exit code 1")
            .says("| b made 1")
            .says("logs RUN=")
            .says("rerun RUN=");
        repo.clear_trace();
        repo.release("mended");
        repo.make("main", &["rerun"]).succeeds().says("attempt 2");
        assert_eq!(repo.trace(), ["b made 2", "publish"]);
        repo.make("main/test", &["logs", "LEG=a"])
            .says("a made 1")
            .never_says("b made");
        repo.make("main", &["rerun"])
            .succeeds()
            .says("Nothing to run again");
    }
}

#[test]
fn a_jobs_makefile_runs_it_after_the_jobs_that_it_needs() {
    let repo = Repo::with_workflow(FLAKY);
    repo.make("main/test", &["local", "LEG=a"]).succeeds();
    assert_eq!(repo.trace(), ["build", "a made 1"]);
    let status = repo.make("main/build", &["status", "FORMAT=tsv"]).stdout;
    assert_eq!(status, "build\tbuild\tsuccess\t\t\ntest\ta\tsuccess\t\t\n");
    repo.make("main/publish", &["status"])
        .fails()
        .says("there is no run of main/publish");
    repo.make("main/test", &["local", "LEG=c"])
        .fails()
        .says("the legs are: a b");
}

#[test]
fn dirty_tests_the_working_tree_and_leaves_it_as_it_is() {
    let repo = Repo::new();
    repo.write("word", "committed\n");
    repo.run_steps("- uses: actions/checkout@v4\n- run: cat word* >>\"$TRACE\"")
        .succeeds();
    repo.write("word", "edited\n");
    repo.write("word2", "new\n");
    let before = repo.git(&["status", "--short"]);
    repo.make("main", &["local"])
        .succeeds()
        .says("DIRTY=1 includes them");
    repo.make("main", &["local", "DIRTY=1"]).succeeds();
    assert_eq!(repo.trace(), ["committed", "committed", "edited", "new"]);
    assert_eq!(repo.git(&["status", "--short"]), before);
}

const HELD: &str = r#"
on: push
jobs:
  cpu: { runs-on: self-hosted, steps: [run: echo printed; hold cpu] }
  gpu: { runs-on: l40s-1gpu, steps: [run: hold gpu] }
"#;

#[test]
fn submit_returns_at_once_and_flags_reach_sbatch() {
    if !lab() {
        return;
    }
    let repo = Repo::with_workflow(HELD);
    let flags = [
        "SBATCH_FLAGS=--comment='two words'",
        "SBATCH_GPU_FLAGS=--partition=gpu",
    ];
    repo.make("main", &["submit", flags[0], flags[1]])
        .succeeds()
        .says("wait RUN=");
    let drivers = repo
        .processes()
        .into_iter()
        .filter(|(_, command)| command.contains("run.sh submit"));
    assert_eq!(drivers.count(), 0);
    for (row, partition) in repo.status("main").iter().zip(["batch", "gpu"]) {
        let job = repo.run("scontrol", &["show", "job", &row.slurm_id]);
        job.says("Comment=two words")
            .says(&format!("Partition={partition}"));
    }

    repo.make("main", &["clean"])
        .succeeds()
        .says("removed: 0. Unfinished runs kept: 1");
    let logs = repo.start_make("main/cpu", &["logs", "FOLLOW=1"]);
    wait_until("the log is followed", || {
        logs.output().contains("\nprinted")
    });
    repo.release("cpu");
    logs.wait().succeeds();
    repo.release("gpu");
    repo.make("main", &["wait"]).succeeds();
    repo.await_nothing_left();
    repo.make("main", &["clean"]).succeeds().says("removed: 1");
    assert_eq!(repo.files(repo.state().join("acme-widgets/runs")), [""; 0]);
}

#[test]
fn ctrl_c_detaches_from_slurm() {
    if !lab() {
        return;
    }
    let repo = Repo::with_workflow(HELD);
    let run = repo.start_interruptible(&["make", "-C", "slurm/main/cpu"]);
    wait_until("the job is shown running", || {
        run.output().contains("running")
    });
    run.signal("INT");
    run.wait().fails().says("goes on. Follow it");
    repo.release("cpu");
    repo.make("main/cpu", &["wait"]).succeeds();
}

#[test]
fn ctrl_c_cancels_a_local_run() {
    let repo = Repo::with_workflow(HELD);
    let run = repo.start_interruptible(&["make", "-C", "slurm/main", "local"]);
    repo.await_trace("cpu");
    run.signal("INT");
    run.wait().fails();
    assert!(
        repo.status("main")
            .iter()
            .all(|row| row.state == "cancelled")
    );
    repo.await_no_process();
}

#[test]
fn local_refuses_by_name_the_jobs_that_need_a_cluster() {
    let repo = Repo::new();
    repo.steps("- run: srun -n 2 hostname");
    repo.run_here(&[])
        .fails()
        .says("only `make run` can run them: test");
}

#[test]
fn help_lists_every_target_and_leg() {
    let repo = Repo::with_workflow(FLAKY);
    let help = repo
        .make("main", &["help"])
        .succeeds()
        .says("test: a b")
        .stdout;
    let common = repo.read("slurm/common.mk");
    let targets = common
        .lines()
        .find_map(|line| line.strip_prefix("WF_TARGETS := "))
        .unwrap();
    for target in targets.split(' ') {
        assert!(help.contains(&format!("\n  {target} ")), "{target}");
    }
}
