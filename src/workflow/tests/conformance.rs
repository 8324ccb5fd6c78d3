//! GitHub's own parser cases: a valid workflow is accepted, an invalid one refused at its lines.

use std::collections::BTreeSet;
use std::fs;

use super::line_of;
use crate::diagnostic::Diagnostics;
use crate::source::SourceMap;
use crate::testing::shared_dir;
use crate::workflow::{JobBody, check_call, read_workflow};

/// The cases that are refused at other lines than GitHub's, and why.
const EXCEPTIONS: &[(&str, &[usize], &str)] = &[
    (
        "background-steps.yml",
        &[8, 11, 12, 15, 16],
        "valid, but steps run one after another here",
    ),
    (
        "job-if.yml",
        &[24],
        "valid, but GitHub does not document what `success('job')` means",
    ),
    (
        "errors-insert.yml",
        &[6, 7, 8],
        "the undocumented `${{ insert }}` is refused as a key too",
    ),
    (
        "errors-job-needs-no-start-node.yml",
        &[5, 11],
        "the `needs` of the cycle are shown, where GitHub points to the first job",
    ),
];

#[test]
fn the_firm_cases_get_githubs_verdict() {
    let Some(folder) = shared_dir("conformance/workflows") else {
        return;
    };
    let not_firm = fs::read_to_string(folder.join("skipped-tests.txt")).unwrap();
    let mut checked = 0;
    let mut failures = Vec::new();
    for entry in fs::read_dir(&folder).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        if !name.ends_with(".yml") || not_firm.lines().any(|line| line.trim() == name) {
            continue;
        }
        let text = fs::read_to_string(folder.join(&name)).unwrap();
        let parts: Vec<_> = text.split("\n---\n").collect();
        let [_options, workflow, callees @ .., verdict] = &parts[..] else {
            panic!("{name} has too few parts");
        };

        let mut expected = githubs_error_lines(verdict);
        if let Some((_, lines, reason)) = EXCEPTIONS.iter().find(|(case, ..)| *case == name) {
            let ours = lines.iter().copied().collect();
            assert_ne!(expected, ours, "{name} is no longer an exception: {reason}");
            expected = ours;
        }
        let (found, messages) = our_error_lines(workflow, callees);
        if found != expected {
            failures.push(format!("{name}: {found:?}, not {expected:?}: {messages:?}"));
        }
        checked += 1;
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert_eq!(checked, 102);
}

fn githubs_error_lines(verdict: &str) -> BTreeSet<usize> {
    let verdict: serde_json::Value = serde_json::from_str(verdict).unwrap();
    let errors = verdict["errors"].as_array().into_iter().flatten();
    let line = |error: &serde_json::Value| {
        let (_, position) = error["Message"].as_str()?.split_once("(Line: ")?;
        position.split_once(',')?.0.parse().ok()
    };
    errors.map(|error| line(error).unwrap()).collect()
}

/// `callees` alternates between what a job `uses` and that workflow's text.
fn our_error_lines(workflow: &str, callees: &[&str]) -> (BTreeSet<usize>, Vec<String>) {
    let mut sources = SourceMap::default();
    let mut diagnostics = Diagnostics::default();
    let file = sources.add("caller.yml", workflow);
    let workflow = read_workflow(file, &sources, &mut diagnostics);

    for job in workflow.iter().flat_map(|workflow| workflow.jobs.values()) {
        if let JobBody::Call(call) = &job.body
            && let Some(pair) = callees.chunks(2).find(|it| it[0].trim() == call.uses.value)
        {
            let file = sources.add(pair[0], pair[1]);
            if let Some(callee) = read_workflow(file, &sources, &mut diagnostics) {
                check_call(call, &callee, &mut diagnostics);
            }
        }
    }
    let errors = diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.is_error());
    errors
        .map(|error| (line_of(error, &sources), error.message.clone()))
        .unzip()
}
