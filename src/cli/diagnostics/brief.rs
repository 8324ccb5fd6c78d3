//! Warnings that would fill more than a screen: each kind that needs a decision, and counts of the rest.

use indexmap::{IndexMap, IndexSet};

use super::{Finding, printable};
use crate::diagnostic::Code;

const WIDTH: usize = 100;
const INDENT: &str = "    ";

/// Uses `room` lines, or more if there are more kinds. Each kind is named before any gets its help.
pub fn decisions(findings: &[&Finding], room: usize) -> String {
    let kinds = by_code(findings);
    let mut spare = room.saturating_sub(kinds.len());
    let mut take = |lines: usize| {
        let fits = lines <= spare;
        spare -= if fits { lines } else { 0 };
        fits
    };
    let helps: Vec<String> = kinds.values().map(|kind| help(kind[0])).collect();
    let has_room: Vec<bool> = helps.iter().map(|it| take(it.lines().count())).collect();

    let mut text = String::new();
    for (index, kind) in kinds.values().enumerate() {
        let mut messages = IndexSet::new();
        let mut distinct = kind.clone();
        distinct.retain(|it| messages.insert(&it.diagnostic.message));
        if !take(distinct.len() - 1) {
            distinct.truncate(1);
        }
        let mut lines: Vec<String> = distinct.iter().map(|it| line(it)).collect();
        if let Some(last) = lines.last_mut().filter(|_| kind.len() > distinct.len()) {
            *last += &format!(" (and {} more)", kind.len() - distinct.len());
        }
        // The help is that of the first.
        text += &format!("{}\n", lines[0]);
        if has_room[index] {
            text += &helps[index];
        }
        text.extend(lines[1..].iter().map(|line| format!("{line}\n")));
    }
    printable(&text)
}

pub fn counts(findings: &[&Finding]) -> String {
    let mut lines: Vec<String> = Vec::new();
    for (code, kind) in by_code(findings) {
        let count = format!("{} {code},", kind.len());
        match lines.last_mut() {
            None => lines.push(format!("These need no decision: {count}")),
            Some(line) if line.len() + count.len() < WIDTH => *line += &format!(" {count}"),
            Some(_) => lines.push(format!("{INDENT}{count}")),
        }
    }
    match lines.join("\n").strip_suffix(',') {
        Some(text) => format!("{text}.\n"),
        None => String::new(),
    }
}

fn by_code<'a>(findings: &[&'a Finding<'a>]) -> IndexMap<Code, Vec<&'a Finding<'a>>> {
    let mut kinds: IndexMap<Code, Vec<&Finding>> = IndexMap::new();
    for finding in findings {
        kinds
            .entry(finding.diagnostic.code)
            .or_default()
            .push(finding);
    }
    kinds
}

fn line(finding: &Finding) -> String {
    let place = finding.place.as_ref();
    let place = place.map(|it| format!(" {}:{}", it.path, it.line));
    let found = finding.diagnostic;
    format!(
        "warning[{}]{}: {}",
        found.code,
        place.unwrap_or_default(),
        found.message
    )
}

fn help(finding: &Finding) -> String {
    let Some(help) = &finding.diagnostic.help else {
        return String::new();
    };
    let help = format!("help: {help}");
    let lines = help.lines().filter(|line| !line.is_empty());
    lines.map(|line| format!("{INDENT}{line}\n")).collect()
}
