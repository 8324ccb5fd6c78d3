mod conformance;

use crate::diagnostic::Diagnostic;
use crate::source::SourceMap;

fn line_of(diagnostic: &Diagnostic, sources: &SourceMap) -> usize {
    let span = diagnostic.span.unwrap();
    let before = &sources.get(span.file).text[..span.start];
    before.matches('\n').count() + 1
}
