//! The one comment on a pull request. Names and logs stand in it only as code, so they stay text.

use std::collections::BTreeMap;

use super::clip;
use super::outcome::{Ending, LegOutcome, Outcome};
use super::statuses::current;
use crate::cli::poll::ledger::{Entry, Fate, Source, short};

pub const MARKER: &str = "<!-- wf2slurm poll -->";
/// GitHub takes 65,536 characters.
const MOST_BYTES: usize = 60_000;
const MOST_ROWS: usize = 100;

/// For each pull request, the text about the latest of its heads that was allowed to run.
pub fn comments(entries: &[Entry]) -> BTreeMap<u64, String> {
    let is_told = |entry: &&Entry| matches!(entry.fate, Fate::Run(_) | Fate::Refused(_));
    let mut latest = BTreeMap::new();
    for entry in entries.iter().filter(is_told) {
        if let Source::Pull(number) = entry.subject.source {
            latest.insert(number, &entry.subject);
        }
    }

    let current = current(entries);
    let mut texts = BTreeMap::new();
    for (number, subject) in latest {
        let mut text = format!("{MARKER}\nResults on Slurm for {}.\n", short(&subject.head));
        for block in current
            .iter()
            .filter(|it| it.subject == *subject)
            .flat_map(|it| blocks(it))
        {
            if text.len() + block.len() > MOST_BYTES {
                text += "\nThe rest does not fit into a comment.\n";
                break;
            }
            text += &format!("\n{block}\n");
        }
        texts.insert(number, text);
    }
    texts
}

fn blocks(entry: &Entry) -> Vec<String> {
    let name = code(if entry.workflow.is_empty() {
        "slurm"
    } else {
        &entry.workflow
    });
    let outcome = match &entry.fate {
        Fate::Run(outcome) => outcome,
        Fate::Refused(reason) => {
            return vec![format!("### {name}: not started\n\n{}", fenced(reason))];
        }
        Fate::Waits | Fate::NotStarted => return Vec::new(),
    };
    let heading = format!("### {name}: {} ({})", outcome.ending.word(), outcome.name());
    let mut blocks = vec![heading, table(outcome)];
    for leg in &outcome.legs {
        if let (Some(step), Some(tail)) = (&leg.step, &leg.tail) {
            blocks.push(format!(
                "The end of {} in {}:\n\n{}",
                code(step),
                code(&leg.title),
                fenced(tail)
            ));
        }
    }
    blocks
}

fn table(outcome: &Outcome) -> String {
    let mut legs: Vec<&LegOutcome> = outcome.legs.iter().collect();
    legs.sort_by_key(|leg| leg.ending != Ending::Failed);
    let cell = |text: &str| code(text).replace('|', "¦");
    let mut rows = vec![
        "| Leg | Result | Step or reason |".to_owned(),
        "|---|---|---|".to_owned(),
    ];
    for leg in legs.iter().take(MOST_ROWS) {
        let cause = leg.step.as_deref().or(leg.reason.as_deref());
        let cause = cause.map(cell).unwrap_or_default();
        rows.push(format!(
            "| {} | {} | {cause} |",
            cell(&leg.title),
            leg.ending.word()
        ));
    }
    if legs.len() > MOST_ROWS {
        rows.push(format!("| and {} more | | |", legs.len() - MOST_ROWS));
    }
    rows.join("\n")
}

fn code(text: &str) -> String {
    let text = clip(text, 100).replace(char::is_control, " ");
    format!("` {} `", text.replace('`', "'"))
}

/// The fence is longer than any run of backticks in the text, which therefore cannot close it.
fn fenced(text: &str) -> String {
    let longest = text.split(|letter| letter != '`').map(str::len).max();
    let fence = "`".repeat(longest.unwrap_or(0).max(2) + 1);
    format!("{fence}text\n{text}\n{fence}")
}
