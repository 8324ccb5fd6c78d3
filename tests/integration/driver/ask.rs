//! Asking a script about its job.

use super::bash;

#[test]
fn a_signal_to_the_follower_does_not_cut_an_answer_off() {
    let script = r#"
        thaw_context() { :; }
        load_about() { :; }
        about() { kill -HUP "$BASHPID" && kill -TERM "$BASHPID" && kill -INT "$BASHPID"; }
        question() { WF_ANSWER[word]=whole; }
        WF_SPEC_OF[a/a]=a/a WF_LEG_FILES[a/a]=a.sbatch
        ask a/a question
        echo "${WF_ANSWER[error]}${WF_ANSWER[word]-}"
    "#;
    assert_eq!(bash(&["driver/ask"], script), "whole\n");
}
