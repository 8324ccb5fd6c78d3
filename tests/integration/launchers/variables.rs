//! What steps, their srun and their sbatch see of Slurm's variables.

use super::on_lab;
use crate::support::Repo;

/// Writes what Ignite needs and what Lightning goes by, and fails if any is missing.
const LIBRARY: &str = r#"
    set -u
    : "$SLURM_JOB_ID $SLURM_PROCID $SLURM_LOCALID $SLURM_JOB_NODELIST"
    started_by=srun
    [[ $SLURM_JOB_NAME != interactive ]] || started_by=itself
    echo "$1: $SLURM_NTASKS on $SLURM_JOB_NUM_NODES by $started_by" >>"$TRACE"
"#;

fn with_library() -> Option<Repo> {
    let repo = on_lab()?;
    repo.stand_in("library", LIBRARY);
    Some(repo)
}

#[test]
fn a_plain_job_has_a_whole_set_and_its_scripts_can_call_slurm() {
    let Some(repo) = with_library() else { return };
    repo.config("[defaults]\nsbatch = ['--mem-per-cpu=100M']");
    repo.write(
        "hidden.sh",
        r#"
        srun --ntasks-per-node=2 --cpus-per-task=1 library task
        sbatch --wait --nodes=2 --mem=100M --output=/dev/null --wrap 'srun library child'
        salloc --nodes=2 --mem=100M srun library allocated
        "#,
    );
    repo.workflow(
        "main",
        "
        on: push
        jobs:
          test:
            runs-on: ubuntu-latest
            steps:
              - uses: actions/checkout@v4
              - run: library step; test $SLURM_CPUS_PER_TASK = 2; bash -e hidden.sh
        ",
    );
    repo.run_on_lab().succeeds();
    let mut expected = vec!["step: 1 on 1 by itself"];
    expected.extend(["task: 2 on 1 by srun"; 2]);
    expected.extend(["child: 2 on 2 by srun"; 2]);
    expected.extend(["allocated: 2 on 2 by srun"; 2]);
    assert_eq!(repo.trace(), expected);
}

#[test]
fn the_tasks_of_an_srun_see_the_nodes_of_their_line() {
    let Some(repo) = with_library() else { return };
    repo.config("[jobs.'main/test']\nnodes = 2\neach-node = ['Each']");
    repo.steps(
        r#"
        - run: |
            library step
            srun --nodes=2 library both
            srun library one
            srun --nodelist="$SLURMD_NODENAME" library named
            srun --nodelist="$SLURM_JOB_NODELIST" library listed
        - { name: Each, run: library each }
        "#,
    );
    repo.run_on_lab().succeeds();
    let mut expected = vec!["step: 2 on 2 by itself"];
    expected.extend(["both: 2 on 2 by srun"; 2]);
    expected.extend(["one: 1 on 1 by srun", "named: 1 on 1 by srun"]);
    expected.extend(["listed: 2 on 2 by srun"; 2]);
    expected.extend(["each: 2 on 2 by itself"; 2]);
    assert_eq!(repo.trace(), expected);
}

#[test]
fn a_login_shells_defaults_for_srun_do_not_reach_a_launch() {
    let Some(mut repo) = on_lab() else { return };
    for (name, value) in [
        ("SLURM_TIMELIMIT", "1"),
        ("SLURM_GRES", "gpu:7"),
        ("SLURM_LABELIO", "1"),
        ("SLURM_STDOUTMODE", "/dev/null"),
        ("SLURM_REMOTE_CWD", "/"),
        ("SRUN_CPUS_PER_TASK", "99"),
        ("SLURM_OF_THE_USER", "kept"),
    ] {
        repo.set_env(name, value);
    }
    repo.stand_in(
        "torchrun",
        r#"
        limit=$(squeue --noheader --steps="$SLURM_JOB_ID.$SLURM_STEP_ID" --format=%l)
        echo "$limit ${PWD##*/} $SLURM_OF_THE_USER"
        "#,
    );
    repo.steps(r#"- run: torchrun --nnodes=2 a.py >>"$TRACE""#);
    repo.run_on_lab().succeeds();
    assert_eq!(repo.trace(), ["UNLIMITED widgets kept"; 2]);
}

#[test]
fn our_commands_work_from_a_state_folder_that_is_mounted_noexec() {
    let Some(mut repo) = with_library() else {
        return;
    };
    repo.set_env("HOME", repo.root.join("home"));
    repo.write(repo.root.join("home/.profile"), "");
    // The job's script starts in a mount namespace of its own.
    repo.stand_in(
        "noexec",
        r#"
        mount --bind "$WF2SLURM_STATE" "$WF2SLURM_STATE"
        mount -o remount,bind,noexec "$WF2SLURM_STATE" && exec "$@"
        "#,
    );
    repo.stand_in("torchrun", "library launched");
    repo.steps("- run: srun library one; torchrun --nnodes=2 a.py; sudo library sudo");
    repo.commit();
    repo.build(&[]).succeeds();
    repo.write(repo.state().join("made"), "");
    let job = "unshare --mount noexec bash slurm/main/test/test.sbatch";
    let submit = ["--wait", "-N2", "-c2", "--output=../log", "--wrap", job];
    let outcome = repo.run("sbatch", &submit);
    assert_eq!(
        repo.trace(),
        [
            "one: 1 on 1 by srun",
            "launched: 2 on 2 by itself",
            "launched: 2 on 2 by itself",
            "sudo: 2 on 2 by itself"
        ],
        "{outcome}{}",
        repo.read("../log")
    );
    assert_eq!(repo.files(repo.root.join("home")), [".profile"]);
}

#[test]
fn a_job_says_so_when_its_commands_can_run_from_nowhere() {
    let Some(mut repo) = on_lab() else { return };
    repo.steps("- run: sudo --version || true");
    repo.commit();
    repo.build(&[]).succeeds();
    for name in ["HOME", "TMPDIR"] {
        repo.set_env(name, repo.state());
    }
    let script = r#"mount -t tmpfs -o noexec,X-mount.mkdir none "$HOME" && bash slurm/main/test/test.sbatch"#;
    repo.run("unshare", &["--mount", "bash", "-c", script])
        .succeeds()
        .says("no program can run from the state folder");
}
