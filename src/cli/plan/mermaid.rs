//! The plan as a flowchart. A workflow, and a job that calls one, is a box around its jobs.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::overview::{Allocation, Job, Overview, Size, Workflow};
use crate::cli::words::{counted, duration, hours};
use crate::expand::ANY_LEG;

pub fn render(overview: &Overview) -> String {
    let mut lines = vec!["flowchart LR".to_owned()];
    for (index, workflow) in overview.workflows.iter().enumerate() {
        // Job ids such as `end` mean something to Mermaid, so nodes are numbered.
        let jobs = workflow.jobs.iter().enumerate();
        let nodes = jobs.map(|(at, job)| (job.id.as_str(), format!("w{index}j{at}")));
        let chart = Chart {
            workflow,
            nodes: nodes.collect(),
        };
        let total = match workflow.gpu_hours.at_most {
            Some(0.0) => "no GPUs".to_owned(),
            Some(most) => format!("at most {} GPU-hours", hours(most)),
            None => "GPU-hours unknown".to_owned(),
        };
        let title = escape(&format!("{}: {total}", workflow.id));
        chart.draw_box(&format!("w{index}[\"{title}\"]"), None, 1, &mut lines);
    }
    lines.join("\n") + "\n"
}

struct Chart<'a> {
    workflow: &'a Workflow,
    nodes: HashMap<&'a str, String>,
}

impl Chart<'_> {
    fn draw_box(&self, head: &str, caller: Option<&str>, depth: usize, lines: &mut Vec<String>) {
        let indent = "  ".repeat(depth);
        lines.push(format!("{indent}subgraph {head}"));
        lines.push(format!("{indent}  direction LR"));
        let jobs = self.workflow.jobs.iter();
        for job in jobs.filter(|job| job.called_by.as_deref() == caller) {
            let node = &self.nodes[job.id.as_str()];
            let head = format!("{node}[\"{}\"]", label(job));
            if job.is_call {
                self.draw_box(&head, Some(&job.id), depth + 1, lines);
            } else {
                lines.push(format!("{indent}  {head}"));
            }
            let needed = job.needs.iter();
            let needed = needed.filter_map(|id| self.nodes.get(id.as_str()));
            lines.extend(needed.map(|needed| format!("{indent}  {needed} --> {node}")));
        }
        lines.push(format!("{indent}end"));
    }
}

fn label(job: &Job) -> String {
    let mut kinds: IndexMap<String, usize> = IndexMap::new();
    for leg in &job.legs {
        *kinds.entry(describe(&leg.allocation)).or_default() += 1;
    }
    let mut lines = vec![job.folder.clone()];
    lines.extend(job.left_out.as_ref().map(|_| "left out".to_owned()));
    lines.extend(kinds.into_iter().map(|(kind, count)| match &job.legs[..] {
        [leg] if leg.name == ANY_LEG => format!("each leg: {kind}"),
        [_] => kind,
        _ => format!("{}: {kind}", counted(count, "leg")),
    }));
    let lines: Vec<String> = lines.iter().map(|line| escape(line)).collect();
    lines.join("<br>")
}

fn describe(allocation: &Allocation) -> String {
    let amount = |size: &Size, noun: &str| match size.value {
        Some(count) => counted(count as usize, noun),
        None => format!("? {noun}s"),
    };
    let mut text = match allocation.sizes.gpus_per_node.value {
        Some(0) => amount(&allocation.sizes.cpus_per_node, "CPU"),
        _ => amount(&allocation.sizes.gpus_per_node, "GPU"),
    };
    if allocation.sizes.nodes.value != Some(1) {
        text = format!("{} of {text}", amount(&allocation.sizes.nodes, "node"));
    }
    match allocation.sizes.minutes.value {
        Some(minutes) => format!("{text}, {}", duration(minutes * 60)),
        None => text,
    }
}

fn escape(text: &str) -> String {
    let escape = |c: char| match c.is_alphanumeric() || " .,:-_?".contains(c) {
        true => c.to_string(),
        false => format!("#{};", u32::from(c)),
    };
    text.chars().map(escape).collect()
}
