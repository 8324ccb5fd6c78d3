//! States in, actions out. A table is written as in `jobs.sh`, and states as `harness.sh` has them.

use super::bash;

/// What is known, and the actions that must follow.
type Row<'a> = (&'a str, &'a [&'a str]);

#[track_caller]
fn check_with(has_queue: &str, table: &str, rows: &[Row]) {
    for (states, expected) in rows {
        let script = format!("{table}\nbegin\n{states}\ndecide '{has_queue}'\nprint_actions");
        let actions = bash(&["driver/workflow", "driver/decide"], &script);
        assert_eq!(Vec::from_iter(actions.lines()), *expected, "{states}");
    }
}

#[track_caller]
fn check(table: &str, rows: &[Row]) {
    check_with("yes", table, rows);
}

const CHAIN: &str = "
    job a a; leg a a.sbatch
    job b b --needs a; leg b b.sbatch
    job c c --needs b; leg c c.sbatch";

#[test]
fn a_chain_is_judged_link_by_link_and_queued_at_once() {
    #[rustfmt::skip]
    check(CHAIN, &[
        ("", &["judge | a"]),
        ("released a", &["submit | a/a", "submit | b/b | a/a", "submit | c/c | a/a b/b"]),
        ("released a; note_state a/a submitting", &[]),
        ("released a; running a/a; queued b/b c/c", &[]),
        ("released a; ran a/a success; queued b/b c/c", &["finish-job | a | success", "judge | b"]),
        ("finished a failure; queued b/b c/c", &["judge | b | a | failure"]),
        ("finished a failure; finished b skipped; queued c/c", &["judge | c | a | failure"]),
        ("finished a cancelled; finished b success; queued c/c", &["judge | c | a | cancelled"]),
        // The job in the middle was cancelled by hand.
        ("released a; running a/a; finished b failure; queued c/c", &[]),
        ("finished a success; finished b skipped; finished c success", &["finish-run | success"]),
        ("finished a cancelled; finished b failure; finished c success", &["finish-run | failure"]),
        ("finished a skipped; finished b skipped; finished c skipped", &["finish-run | skipped"]),
    ]);
}

#[test]
fn a_back_end_without_a_queue_gets_a_leg_only_when_it_may_run() {
    check_with("", CHAIN, &[("released a", &["submit | a/a"])]);
}

#[test]
fn a_leg_waits_once_for_an_ancestor_that_it_has_twice() {
    let diamond = "
        job a a; leg a a.sbatch
        job b b --needs a; leg b b.sbatch
        job c c --needs a; leg c c.sbatch
        job d d --needs b --needs c; leg d d.sbatch";
    let states = "released a; queued a/a b/b c/c";
    check(diamond, &[(states, &["submit | d/d | a/a b/b c/c"])]);
}

#[test]
fn what_is_below_a_late_or_left_out_job_is_not_queued_early() {
    for flag in ["--late; leg b b.sbatch", "--left-out why"] {
        let table = CHAIN.replace("; leg b b.sbatch", &format!(" {flag}"));
        check(&table, &[("released a; queued a/a", &[])]);
    }
}

#[test]
fn a_cancellation_is_asked_for_until_the_back_end_has_taken_it() {
    let cancelled = |states: &str| format!("note_run open held why; released a; {states}");
    let closed = "closed b/b cancelled; closed c/c cancelled; note_state b done cancelled; \
                  note_state c done cancelled; note_cancellation a/a why";
    #[rustfmt::skip]
    check(CHAIN, &[
        (&cancelled("running a/a; queued b/b"), &[
            "stop | a/a | why",
            "signal | a/a",
            "close-leg | b/b | cancelled | why",
            "close-leg | c/c | cancelled | why",
        ]),
        (&cancelled(&format!("running a/a; queued b/b; {closed}")), &["signal | a/a", "withdraw | b/b"]),
        (&cancelled(&format!("running a/a; queued b/b; note_told a/a; note_told b/b; {closed}")), &[]),
        // The run is over, and Slurm still has a job of it.
        (&format!("note_run over held why; finished a cancelled; queued c/c; {closed}"), &["withdraw | c/c"]),
        // Every job ended well before it learnt of the cancellation.
        (&cancelled("finished a success; finished b success; finished c success"), &["finish-run | cancelled"]),
    ]);
}

#[test]
fn a_leg_whose_job_or_submitter_is_gone_gets_a_result() {
    let cut_off = "close-leg | a/a | cancelled | never submitted, as submitting was cut off; \
                   `make rerun` finishes the run";
    #[rustfmt::skip]
    check("job a a; leg a a.sbatch", &[
        ("released a; queued a/a; note_gone a/a job", &["lose | a/a"]),
        ("released a; running a/a; note_gone a/a job", &["lose | a/a"]),
        ("released a; ran a/a success; note_gone a/a job", &["finish-job | a | success"]),
        ("released a; note_state a/a submitting; note_gone a/a submitter", &[cut_off]),
        ("released a; queued a/a; note_gone a/a submitter", &[]),
    ]);
}

const MATRIX: &str = "job m m; leg 1 1.sbatch; leg 2 2.sbatch; leg 3 3.sbatch";

#[test]
fn fail_fast_follows_from_a_failed_leg() {
    #[rustfmt::skip]
    check(MATRIX, &[
        ("released m; ran m/1 failure; running m/2; queued m/3", &[
            "stop | m/2 | fail-fast, as 1 failed",
            "signal | m/2",
            "close-leg | m/3 | cancelled | fail-fast, as 1 failed",
        ]),
        ("released m false; ran m/1 failure; running m/2; queued m/3", &[]),
        ("released m; ran m/1 cancelled; running m/2; queued m/3", &[]),
    ]);
}

#[test]
fn max_parallel_puts_legs_in_lanes() {
    let all = ["submit | m/1", "submit | m/2", "submit | m/3 | m/1"];
    check(MATRIX, &[("released m true 2", &all)]);
    #[rustfmt::skip]
    check_with("", MATRIX, &[
        ("released m true 2", &all[..2]),
        ("released m true 2; ran m/1 success; running m/2", &["submit | m/3"]),
    ]);
}

#[test]
fn only_a_try_that_was_interrupted_is_followed_by_another() {
    let table = CHAIN.replace("a.sbatch", "a.sbatch --retries 1");
    let ended = |cause: &str| format!("running a/a; note_state a/a ended failure failure {cause}");
    #[rustfmt::skip]
    check(&table, &[
        ("released a", &["submit | a/a"]),
        (&format!("released a; {}", ended("interrupted")), &["retry | a/a"]),
        (&format!("released a; {}", ended("requeued")), &["retry | a/a | 7"]),
        // The job did not know that Slurm would start it again.
        (&format!("released a; {}; note_gone a/a try", ended("interrupted")), &["retry | a/a | 7"]),
        ("released a; running a/a; note_gone a/a try", &["lose | a/a"]),
        (&format!("released a; {}", ended("-")), &["conclude | a/a"]),
        (&format!("released a; note_try a/a 2; {}", ended("interrupted")), &["conclude | a/a"]),
        ("released a; note_try a/a 2", &["submit | a/a", "submit | b/b | a/a", "submit | c/c | a/a b/b"]),
    ]);
}

#[test]
fn asking_for_requeues_allows_any_number_of_tries() {
    let ended =
        "released a; note_try a/a 50; running a/a; note_state a/a ended failure failure requeued";
    #[rustfmt::skip]
    check(CHAIN, &[
        (ended, &["conclude | a/a"]),
        (&format!("allow_requeues 0; {ended}"), &["retry | a/a | 7"]),
        (&format!("allow_requeues 1; {ended}"), &["conclude | a/a"]),
    ]);
}

#[test]
fn a_held_leg_is_offered_again_until_it_is_taken_or_cancelled() {
    let held = "released a; running a/a; note_state b/b held; note_state c/c held";
    let abandoned = "released a; note_state a/a submitting; note_gone a/a submitter";
    #[rustfmt::skip]
    check(CHAIN, &[
        (held, &["submit | b/b | a/a", "submit | c/c | a/a b/b"]),
        (&format!("{held}; note_cancellation c/c why"), &["submit | b/b | a/a", "close-leg | c/c | cancelled | why"]),
        (&format!("{abandoned}; note_held a/a"), &["hold | a/a"]),
        (&format!("note_try a/a 2; {abandoned}"), &["hold | a/a"]),
        ("released a; queued a/a b/b c/c; note_gone a/a hope", &["refuse | a/a"]),
    ]);
}

#[test]
fn a_run_starts_nothing_before_its_turn() {
    check(CHAIN, &[("note_run open awaited ''", &["take-turn"])]);
}

#[test]
fn a_late_matrix_is_cancelled_as_a_whole_until_it_is_expanded() {
    #[rustfmt::skip]
    check("job m m --late; leg '*' m.sbatch", &[
        ("note_run open held why", &["close-job | m | cancelled | why"]),
        ("note_run open held why; closed m/% cancelled", &["finish-job | m | cancelled"]),
        ("plant_legs m 'x y'; note_state m/x new; note_state m/y new; released m", &["submit | m/x", "submit | m/y"]),
    ]);
}

#[test]
fn a_call_is_a_workflow_behind_the_gate_of_its_caller() {
    let table = "
        job a a; leg a a.sbatch
        job c c --needs a --call; leg 1 1.sh; leg 2 2.sh
        job c/1/i c.i; leg i 1.sbatch
        job c/2/i c.i; leg i 2.sbatch";
    let after_a = |states: &str| format!("finished a success; {states}");
    #[rustfmt::skip]
    check(table, &[
        ("released a; queued a/a", &["submit | c/1/i/i | a/a", "submit | c/2/i/i | a/a"]),
        (&after_a("released c true 1"), &["judge | c/1/i"]),
        (&after_a("released c true 1; finished c/1/i failure"), &["finish-call | c/1 | failure"]),
        (&after_a("released c; finished c/1/i failure; closed c/1 failure"), &[
            "close-leg | c/2/i/i | cancelled | fail-fast, as 1 failed",
        ]),
    ]);
    let late = table.replace("--call", "--call --late");
    let cleared = after_a("released c; note_state c/2 cleared");
    check(&late, &[(&cleared, &["clear | c/1", "judge | c/2/i"])]);
}
