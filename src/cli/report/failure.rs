//! What the top of the page says of a leg that failed.

use crate::cli::store::{Excerpt, Leg, State, Step};

const LINES: usize = 15;
const CHARACTERS_PER_LINE: usize = 300;

/// Legs that were only cancelled with it would bury the one that is to blame.
pub fn has_failed(leg: &Leg) -> bool {
    let result = leg.result.as_ref();
    result.is_some_and(|it| it.counts_as == State::Failure || it.is_timeout)
}

pub fn end_of_failed_step(leg: &Leg) -> String {
    let log = match failed_step(leg) {
        Some(step) => &step.log,
        None if leg.steps.is_empty() => &leg.preamble,
        None => &leg.ending,
    };
    last_lines(log)
}

/// The step that the reason names, since others may have been allowed to fail, or have failed after it.
fn failed_step(leg: &Leg) -> Option<&Step> {
    let reason = &leg.result.as_ref()?.reason;
    let went_wrong = |step: &&Step| matches!(step.state, State::Failure | State::Cancelled);
    let is_named = |step: &Step| went_wrong(&step) && reason.contains(&format!("'{}'", step.title));
    let Some(index) = leg.steps.iter().position(is_named) else {
        return leg.steps.iter().rfind(went_wrong);
    };
    // A composite action's output is with the steps inside it.
    let named = &leg.steps[index];
    let later = leg.steps[index + 1..].iter();
    let inner = later.take_while(|step| step.depth > named.depth);
    inner.filter(went_wrong).last().or(Some(named))
}

fn last_lines(log: &Excerpt) -> String {
    let text = if log.bytes_cut > 0 {
        &log.tail
    } else {
        &log.head
    };
    let lines: Vec<&str> = text.trim_end().lines().collect();
    let shorten = |line: &&str| match line.char_indices().nth(CHARACTERS_PER_LINE) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => (*line).to_owned(),
    };
    let last = &lines[lines.len().saturating_sub(LINES)..];
    last.iter().map(shorten).collect::<Vec<_>>().join("\n")
}
