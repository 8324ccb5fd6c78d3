//! Steps that print too much, or what is not lines of text.

use std::fs;
use std::path::PathBuf;

use crate::support::{Repo, program, wait_until};

const SECRET: &str = "plum-walrus-4471";

fn repo_running(script: &str) -> Repo {
    let mut repo = Repo::new();
    repo.set_env("SECRET_KEY", SECRET);
    repo.stand_in("print", script);
    repo.steps("- { run: print, env: { KEY: '${{ secrets.KEY }}' } }");
    repo.commit();
    repo.build(&[]).succeeds();
    repo
}

/// The filter prefers mawk, which the other tests therefore cover.
fn use_gawk(repo: &mut Repo) {
    if program("gawk").is_some() {
        repo.hide_programs(&["mawk"]);
        repo.stand_in("awk", r#"exec gawk "$@""#);
    }
}

fn log_of(repo: &Repo) -> PathBuf {
    let files = repo.files(repo.state());
    repo.state().join(
        files
            .iter()
            .find(|path| path.ends_with(".log"))
            .expect("the job has begun"),
    )
}

/// No process of the run may grow past 40 MB.
fn check_flood(script: &str, at_least: u64, masks: usize) {
    let repo = repo_running(script);
    repo.run(
        "bash",
        &["-c", "ulimit -d 40000 && make -C slurm/main local"],
    )
    .succeeds();
    let log = log_of(&repo);
    assert!(fs::metadata(&log).expect("there is a log").len() > at_least);
    let log = log.to_string_lossy();
    repo.run("grep", &["-cF", "walrus", &log]).exits(1);
    assert_eq!(
        repo.run("grep", &["-oF", "***", &log])
            .stdout
            .lines()
            .count(),
        masks
    );
}

#[test]
fn a_gigabyte_of_lines_passes_in_bounded_memory() {
    let script = r#"yes "$(printf '%0999d' 0)" | head -n 1000000; echo "$KEY""#;
    check_flood(script, 1_000_000_000, 1);
}

#[test]
fn a_secret_is_masked_wherever_a_very_long_line_is_cut() {
    // Each secret ends one byte earlier in its piece of the stream.
    let script =
        r#"for ((i = 0; i < 1600; i++)); do printf "%$((63999 - ${#KEY}))s%s" '' "$KEY"; done"#;
    check_flood(script, 100_000_000, 1600);
}

#[test]
fn commands_and_masks_are_found_among_plain_lines() {
    let script = r#"
        seq 3000; echo "  ::add-mask::$((6 * 7))x"; seq 3000; echo "a::b 42x"
        seq 3000; echo "text ##[warning]old style"; seq 3000
    "#;
    for is_gawk in [false, true] {
        let mut repo = repo_running(script);
        if is_gawk {
            use_gawk(&mut repo);
        }
        repo.make("main", &["local"]).succeeds();
        let numbers: String = (1..=3000).map(|number| format!("{number}\n")).collect();
        let expected =
            format!("{numbers}{numbers}a::b ***\n{numbers}warning: old style\n{numbers}");
        assert!(repo.read(log_of(&repo)).contains(&expected));
    }
}

#[test]
fn nul_bytes_and_broken_characters_lose_nothing() {
    let mut repo = repo_running(r#"printf 'a\0b \xff\xfe %s c\r\nunfinished' "$KEY""#);
    use_gawk(&mut repo);
    repo.make("main", &["local"]).succeeds();
    let log = repo.read(log_of(&repo));
    assert!(
        log.contains("a b \u{fffd}\u{fffd} *** c\nunfinished\n"),
        "{log}"
    );
}

#[test]
fn a_progress_bar_reaches_the_log_while_its_step_runs() {
    let repo = repo_running(r#"printf '10%% %s\r20%%\r' "$KEY"; hold bar"#);
    let run = repo.start_make("main", &["local"]);
    repo.await_trace("bar");
    wait_until("the bar is in the log", || {
        repo.read(log_of(&repo)).contains("10% ***\n20%")
    });
    repo.release("bar");
    run.wait().succeeds();
}

/// A step's output, with all that the filter must deal with, is in the log before the step ends.
fn check_log_is_live(prepare: impl Fn(&Repo)) {
    let repo = repo_running(r#"seq 30000; printf 'a\0b %s\r20%%\r' "$KEY"; hold bar"#);
    prepare(&repo);
    let run = repo.start_make("main", &["local"]);
    repo.await_trace("bar");
    let numbers: String = (1..=30000).map(|number| format!("{number}\n")).collect();
    wait_until("the output is in the log", || {
        let log = repo.read(log_of(&repo));
        log.contains(&format!("{numbers}a b ***\n20%"))
    });
    repo.release("bar");
    run.wait().succeeds();
    repo.await_no_process();
}

#[test]
fn the_log_is_live_when_tr_or_fold_holds_its_input_back() {
    for tool in ["tr", "fold"] {
        let Some(real) = program(tool) else { return };
        let holding = format!(
            r#"held=$(mktemp "$TRACE.XXXXXX"); cat >"$held"; exec {} "$@" <"$held""#,
            real.display()
        );
        check_log_is_live(|repo| repo.stand_in(tool, &holding));
    }
}

#[test]
fn the_log_is_live_with_busyboxs_tools_and_no_stdbuf() {
    let Some(_) = program("busybox") else { return };
    check_log_is_live(|repo| {
        for tool in ["dd", "fold", "stdbuf", "tr"] {
            repo.stand_in(tool, &format!(r#"exec busybox {tool} "$@""#));
        }
    });
}

#[test]
fn a_filter_that_never_answers_fails_the_job() {
    let repo = repo_running("echo hello");
    repo.config("[defaults]\nsetup = 'WF_LOG_PATIENCE=2'");
    repo.stand_in("mawk", "cat >/dev/null");
    repo.run_here(&[])
        .fails()
        .says("the log filter gave no answer in 2 s");
}

#[test]
fn the_filters_answer_counts_although_the_job_was_suspended_while_it_waited() {
    let Some(real) = program("mawk") else { return };
    let repo = Repo::new();
    repo.steps(r#"- run: echo "$PPID" >"$TRACE.job""#);
    // The answer comes while the job's shell is stopped, for longer than one of its waits.
    let suspending = format!(
        r#"
        until [[ -s $TRACE.job ]]; do sleep 0.05; done
        sleep 0.3
        kill -STOP "$(<"$TRACE.job")"
        (sleep 1.5 && kill -CONT "$(<"$TRACE.job")") &>/dev/null &
        exec {} "$@"
        "#,
        real.display()
    );
    repo.stand_in("mawk", &suspending);
    repo.run_here(&[]).succeeds();
}
