//! The listing as a table.

use indexmap::IndexMap;

use super::listing::{Entry, Flaky, Listing, Unread};
use crate::cli::diagnostics::printable;
use crate::cli::words::{counted, duration, hours, some_of, styled};

const HEADINGS: [&str; 10] = [
    "Run",
    "Started (UTC)",
    "Workflow",
    "Branch",
    "Commit",
    "Event",
    "By",
    "Result",
    "Time",
    "GPU-hours",
];
const FIRST_NUMBER: usize = 8;

type Row = [String; HEADINGS.len()];

pub fn render(listing: &Listing) -> String {
    let mut lines = Vec::new();
    if listing.runs.is_empty() {
        lines.push("No runs.".to_owned());
    } else {
        lines.extend(table(&listing.runs));
        let (count, total) = (counted(listing.runs.len(), "run"), hours(listing.gpu_hours));
        lines.push(format!("\n{count}, {total} GPU-hours"));
    }
    if !listing.flaky.is_empty() {
        lines.push("\nLegs that both failed and passed on one commit:".to_owned());
        lines.extend(listing.flaky.iter().map(flaky));
    }
    if !listing.unread.is_empty() {
        lines.push("\nNot counted:".to_owned());
        lines.extend(unread(&listing.unread));
    }
    lines.join("\n") + "\n"
}

fn table(runs: &[Entry]) -> Vec<String> {
    let mut rows = vec![HEADINGS.map(str::to_owned)];
    rows.extend(runs.iter().map(row));
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths: Vec<usize> = (0..HEADINGS.len()).filter_map(width).collect();
    let pad = |(column, cell): (usize, &String)| match widths[column] {
        width if column < FIRST_NUMBER => format!("{cell:width$}"),
        width => format!("{cell:>width$}"),
    };
    let line = |row: &Row| Vec::from_iter(row.iter().enumerate().map(pad)).join("  ");
    let mut lines: Vec<String> = rows.iter().map(line).collect();
    lines[0] = styled("1", &lines[0]);
    lines
}

fn row(run: &Entry) -> Row {
    let commit = match &run.snapshot_of {
        Some(base) => format!("{base:.7}+dirty"),
        None => format!("{:.7}", run.commit),
    };
    let result = match run.attempts {
        1 => run.result.to_owned(),
        attempts => format!("{}, attempt {attempts}", run.result),
    };
    let gpu_hours = match run.local {
        true => "local".to_owned(),
        false => hours(run.gpu_hours),
    };
    let cells = [
        run.id.to_string(),
        format!("{:.16}", run.started.replace('T', " ")),
        run.workflow.clone(),
        run.branch.clone(),
        commit,
        run.event.clone(),
        run.actor.clone(),
        result,
        duration(run.seconds),
        gpu_hours,
    ];
    cells.map(|cell| printable(&cell))
}

fn flaky(leg: &Flaky) -> String {
    let ids = |ids: &[u64]| some_of(&Vec::from_iter(ids.iter().map(u64::to_string)), 3);
    let (failed, passed) = (ids(&leg.failed_in), ids(&leg.passed_in));
    printable(&format!(
        "  {}/{} on {:.7}: failed in {failed}; passed in {passed}",
        leg.workflow, leg.title, leg.commit
    ))
}

fn unread(runs: &[Unread]) -> Vec<String> {
    let mut lines = Vec::new();
    let mut closed: IndexMap<&String, usize> = IndexMap::new();
    for run in runs {
        match &run.closed_by {
            Some(owner) => *closed.entry(owner).or_default() += 1,
            None => lines.push(printable(&format!("  {}", run.reason))),
        }
    }
    for (owner, count) in closed {
        let runs = counted(count, "run");
        lines.push(format!("  {runs} that {owner} has not shared with you"));
    }
    lines
}
