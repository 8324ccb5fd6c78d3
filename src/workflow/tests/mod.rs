mod conformance;
mod folding;
mod mistakes;
mod reading;

use super::{Workflow, read_workflow};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::source::SourceMap;

fn read(text: &str) -> (Option<Workflow>, Diagnostics) {
    let mut sources = SourceMap::default();
    let mut diagnostics = Diagnostics::default();
    let file = sources.add("ci.yml", text);
    (read_workflow(file, &sources, &mut diagnostics), diagnostics)
}

fn valid(text: &str) -> Workflow {
    let (workflow, diagnostics) = read(text);
    assert!(!diagnostics.has_errors(), "{diagnostics:?}");
    workflow.unwrap()
}

/// A workflow whose job `test` has these keys, written in flow style.
fn with_job(keys: &str) -> String {
    format!("on: push\njobs:\n  test: {{ runs-on: gpu, {keys} }}\n")
}

fn line_of(diagnostic: &Diagnostic, sources: &SourceMap) -> usize {
    let span = diagnostic.span.unwrap();
    let before = &sources.get(span.file).text[..span.start];
    before.matches('\n').count() + 1
}
