//! `wf2slurm check-scripts`, which the driver calls. Drivers of other releases rely on its form.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;

use super::judge;
use crate::cli::diagnostics::printable;
use crate::cli::{note, print};

/// 1 is for what cannot be judged, and a release without this command exits with 2.
const STALE: u8 = 3;

#[derive(Args)]
pub struct Options {
    /// The output folder
    out: PathBuf,
    /// The commit that would be tested
    commit: String,
    /// One workflow's folder [default: all, and the workflows that lack one]
    workflow: Option<String>,
}

pub fn run(options: &Options) -> ExitCode {
    let verdict = match judge(&options.out, &options.commit, options.workflow.as_deref()) {
        Ok(verdict) => verdict,
        Err(cause) => {
            note(&cause);
            return ExitCode::FAILURE;
        }
    };
    let say = |kind: &str, text: &str| print(&printable(&format!("wf2slurm: {kind}: {text}\n")));
    for text in &verdict.notes {
        say("note", text);
    }
    for reason in &verdict.unjudged {
        say("note", &format!("the scripts are not checked, as {reason}"));
    }
    for reason in &verdict.stale {
        say("stale", reason);
    }
    match verdict.stale.is_empty() {
        true => ExitCode::from(u8::from(!verdict.unjudged.is_empty())),
        false => ExitCode::from(STALE),
    }
}
