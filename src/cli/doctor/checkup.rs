//! Prints each finding as it is made, since Slurm and conda can be slow to answer.

use std::process::ExitCode;

use crate::cli::diagnostics::printable;
use crate::cli::print;
use crate::cli::words::{counted, styled};
use crate::site::advice_for;

const GREEN: &str = "32";
const YELLOW: &str = "33";
const RED: &str = "1;31";
const MARGIN: &str = "         ";

pub struct Checkup {
    config: String,
    problems: usize,
}

impl Checkup {
    pub fn new(config: &str) -> Self {
        Self {
            config: config.to_owned(),
            problems: 0,
        }
    }

    pub fn ok(&mut self, what: &str) {
        show(GREEN, "ok", what);
    }

    /// Something that cannot be judged from this machine.
    pub fn note(&mut self, what: &str, advice: &str) {
        let advice = advice_for(&self.config, advice);
        show(YELLOW, "note", &format!("{what}\n{advice}"));
    }

    /// A note of one line.
    pub fn remark(&mut self, what: &str) {
        show(YELLOW, "note", what);
    }

    /// Something that does not stop a run, but that the user should change.
    pub fn warning(&mut self, what: &str, fix: &str) {
        show(YELLOW, "warning", &format!("{what}\nfix: {fix}"));
    }

    pub fn problem(&mut self, what: &str, fix: &str) {
        self.problems += 1;
        let fix = advice_for(&self.config, fix);
        show(RED, "problem", &format!("{what}\nfix: {fix}"));
    }

    pub fn finish(self) -> ExitCode {
        if self.problems == 0 {
            return print("\nNo problems found.\n");
        }
        print(&format!("\n{}.\n", counted(self.problems, "problem")));
        ExitCode::FAILURE
    }
}

fn show(style: &str, verdict: &str, text: &str) {
    let verdict = styled(style, verdict) + &MARGIN[verdict.len()..];
    let text = printable(text).replace('\n', &format!("\n{MARGIN}"));
    print(&format!("{verdict}{text}\n"));
}
