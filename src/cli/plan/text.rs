//! The plan for a person: each job under those that it needs, with its allocations.

use std::collections::HashMap;

use indexmap::IndexSet;

use super::overview::{Allocation, Job, Overview, Size, Total, Workflow};
use crate::cli::diagnostics::printable;
use crate::cli::words::{counted, duration, hours, some_of, styled};
use crate::expand::ANY_LEG;

const BOLD: &str = "1";
const FAINT: &str = "2";
const MOST_NAMES: usize = 8;
/// Most paragraphs fit in these, and so line up with each other.
const LABEL_WIDTH: usize = 15;
const VALUE_WIDTH: usize = 10;

type Show = fn(u64) -> String;

/// In the order of `Sizes::each`.
const SIZES: [(&str, Show); 4] = [
    ("nodes", |count| count.to_string()),
    ("GPUs per node", |count| count.to_string()),
    ("CPUs per node", |count| count.to_string()),
    ("time limit", |minutes| duration(minutes * 60)),
];

pub fn render(overview: &Overview) -> String {
    let mut text = String::new();
    for workflow in &overview.workflows {
        let (id, path) = (styled(BOLD, &workflow.id), styled(FAINT, &workflow.path));
        text += &format!("{id}  {path}\n{}", graph(workflow));
        for job in workflow.jobs.iter().filter(|job| !job.legs.is_empty()) {
            text += &allocations(job);
        }
        text += &format!("\n  {}\n\n", total(&workflow.gpu_hours));
    }
    if overview.workflows.len() > 1 {
        let count = counted(overview.workflows.len(), "workflow");
        text += &format!("All {count}: {}\n\n", total(&overview.gpu_hours));
    }
    match text.strip_suffix('\n') {
        Some(text) => text.to_owned(),
        None => "No workflow here runs by itself.\n".to_owned(),
    }
}

/// A job's stage is one after the last that it waits for. Called jobs stand under their caller.
fn graph(workflow: &Workflow) -> String {
    let mut stages: HashMap<&str, usize> = HashMap::new();
    let mut rows = IndexSet::new();
    for job in &workflow.jobs {
        let stage_of = |id: &String| stages.get(id.as_str()).copied().unwrap_or(0);
        let stage = match &job.called_by {
            Some(caller) => stage_of(caller),
            None => job.needs.iter().map(stage_of).max().unwrap_or(0) + 1,
        };
        stages.insert(&job.id, stage);
        let indent = " ".repeat(job.id.matches('/').count());
        rows.insert((stage, indent + &job.folder, about(workflow, job)));
    }
    rows.sort_by_key(|(stage, ..)| *stage);

    let width = widest(rows.iter().map(|(_, name, _)| name));
    let (mut text, mut previous) = ("\n".to_owned(), 0);
    for (stage, name, about) in rows {
        let label = match stage == previous {
            true => String::new(),
            false => format!("stage {stage}"),
        };
        text += &printable(format!("  {label:8} {name:width$}  {about}").trim_end());
        text += "\n";
        previous = stage;
    }
    text
}

fn about(workflow: &Workflow, job: &Job) -> String {
    let mut clauses = Vec::new();
    let needed = workflow.needed_by(job);
    if !needed.is_empty() {
        clauses.push(format!("needs {}", Vec::from_iter(needed).join(", ")));
    }
    clauses.extend(match (&job.left_out, &job.legs[..]) {
        (Some(reason), _) => Some(format!("left out: {reason}")),
        _ if job.is_call => Some("calls a workflow".to_owned()),
        (_, []) => Some("never runs with the inputs that it is given".to_owned()),
        (_, [leg]) => (leg.name == ANY_LEG).then(|| "legs known during a run".to_owned()),
        (_, legs) => Some(counted(legs.len(), "leg")),
    });
    clauses.join("; ")
}

/// Legs that ask for the same share a paragraph.
fn allocations(job: &Job) -> String {
    let mut groups: Vec<(&Allocation, Vec<String>)> = Vec::new();
    for leg in &job.legs {
        match groups.iter_mut().find(|(it, _)| **it == leg.allocation) {
            Some((_, names)) => names.push(leg.name.clone()),
            None => groups.push((&leg.allocation, vec![leg.name.clone()])),
        }
    }

    let mut text = String::new();
    for (allocation, names) in groups {
        text += &format!("\n  {}", styled(BOLD, &job.folder));
        if names != [job.folder.as_str()] {
            text += &format!(" ({})", printable(&some_of(&names, MOST_NAMES)));
        }
        text += "\n";
        let rows = rows(allocation, names.len());
        let labels = widest(rows.iter().map(|[label, ..]| label)).max(LABEL_WIDTH);
        let values = widest(rows.iter().map(|[_, value, _]| value)).max(VALUE_WIDTH);
        for [label, value, origin] in rows {
            let start = printable(&format!("    {label:labels$}  {value:values$}"));
            text += &format!("{start}  {}\n", styled(FAINT, &origin));
        }
    }
    text
}

/// What is asked for, how much of it, and where that came from.
fn rows(allocation: &Allocation, legs: usize) -> Vec<[String; 3]> {
    let mut rows = Vec::new();
    for (index, size) in allocation.sizes.each().into_iter().enumerate() {
        let (name, show) = SIZES[index];
        let row = |name: String, size: &Size| {
            let value = size.value.map(show).or(size.expression.clone())?;
            Some([name, value, size.origin.clone()?])
        };
        if !size.depends_on_label() {
            rows.extend(row(name.to_owned(), size));
            continue;
        }
        let runs_on = size.expression.clone().unwrap_or_default();
        rows.push([
            name.to_owned(),
            "by label".to_owned(),
            format!("runs-on: {runs_on}"),
        ]);
        for late in &allocation.late_labels {
            rows.extend(row(
                format!("  on {}", late.label),
                late.sizes.each()[index],
            ));
        }
    }
    for other in &allocation.other_flags {
        let (name, value) = other.flag.split_once('=').unwrap_or((&other.flag, "yes"));
        let name = name.trim_start_matches('-');
        rows.push([name, value, &other.origin].map(str::to_owned));
    }

    let label = "GPU-hours".to_owned();
    if let Some(reason) = allocation.unknown_because {
        rows.push([label, "unknown".to_owned(), reason.to_owned()]);
    } else if let Some(each) = allocation.gpu_hours.filter(|each| *each > 0.0) {
        let how = match legs {
            1 => "at most".to_owned(),
            _ => format!("at most, for {legs} legs"),
        };
        rows.push([label, hours(each * legs as f64), how]);
    }
    rows
}

fn total(total: &Total) -> String {
    match total.at_most {
        Some(0.0) => "No GPUs.".to_owned(),
        Some(most) => format!("At most {} GPU-hours.", hours(most)),
        None if total.known == 0.0 => "The GPU-hours are unknown before a run.".to_owned(),
        None => format!(
            "The GPU-hours are unknown before a run: at most {}, plus the legs marked unknown.",
            hours(total.known)
        ),
    }
}

fn widest<'a>(texts: impl Iterator<Item = &'a String>) -> usize {
    texts.map(|text| text.chars().count()).max().unwrap_or(0)
}
