//! YAML text to a tree with spans, typed by GitHub's rules.
//!
//! `serde_yaml` reads the text but gives no positions, and has no limits on hostile input. So an
//! index is built first, on the parser that `serde_yaml` itself uses, and the two are then joined.

mod events;
mod index;
mod position;
mod scalar;
#[cfg(test)]
mod tests;
mod tree;

use std::rc::Rc;

pub use position::{BlockLines, span_within};
pub use scalar::Scalar;

use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::source::{FileId, Span};

const MAX_FILE_BYTES: usize = 2 << 20;
const MAX_REREAD_BYTES: usize = 8 << 20;

/// Cloning a node is cheap, so an alias is a clone of its anchor's node.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub span: Span,
    pub content: Content,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Scalar(Scalar),
    Sequence(Rc<[Node]>),
    /// As written: keys may repeat, and need not be scalars.
    Mapping(Rc<[(Node, Node)]>),
}

/// Reads a file's only document.
pub fn parse(file: FileId, text: &str, diagnostics: &mut Diagnostics) -> Option<Node> {
    match read_document(file, text, diagnostics) {
        Ok(node) => Some(node),
        Err(diagnostic) => {
            diagnostics.push(diagnostic);
            None
        }
    }
}

fn read_document(
    file: FileId,
    text: &str,
    diagnostics: &mut Diagnostics,
) -> Result<Node, Diagnostic> {
    if text.len() > MAX_FILE_BYTES {
        let message = format!("the file is larger than {} MiB", MAX_FILE_BYTES >> 20);
        return Err(Diagnostic::new(Code::FileTooLarge, message)
            .at(Span {
                file,
                start: 0,
                end: 0,
            })
            .help("split it into several workflows, or move long steps into script files"));
    }
    let mut source = Source::new(file, text);
    let mut retries = MAX_REREAD_BYTES / source.text.len();
    loop {
        match index::build(&source, diagnostics) {
            Ok(entries) => return tree::build(&source, &entries),
            Err(error) if retries > 0 && source.soften_tab(&error) => retries -= 1,
            Err(error) => return Err(error),
        }
    }
}

/// A file's text as both parsers are given it.
struct Source {
    file: FileId,
    /// Always ends in a newline: GitHub reads a last block scalar as if the file did.
    text: String,
    saved_length: usize,
}

impl Source {
    fn new(file: FileId, saved: &str) -> Self {
        let mut text = saved.to_owned();
        if !text.ends_with('\n') {
            text.push('\n');
        }
        Self {
            file,
            text,
            saved_length: saved.len(),
        }
    }

    fn span(&self, start: usize, end: usize) -> Span {
        Span {
            file: self.file,
            start: start.min(self.saved_length),
            end: end.min(self.saved_length),
        }
    }

    /// GitHub takes a tab after a list's dash and on an empty line, where libyaml stops. If that
    /// is the error, this puts a space there, which moves nothing.
    fn soften_tab(&mut self, error: &Diagnostic) -> bool {
        let offset = error.span.unwrap_or_default().start;
        let (before, after) = self.text.split_at_checked(offset).unwrap_or_default();
        let line_start = before.rsplit('\n').next().unwrap_or_default();
        let line_end = after.lines().next().unwrap_or_default();
        let is_harmless = after.starts_with('\t')
            && (line_start.trim_ascii() == "-" || line_end.trim_ascii().is_empty());
        if is_harmless {
            self.text.replace_range(offset..=offset, " ");
        }
        is_harmless
    }

    fn syntax_error(&self, problem: &str, offset: usize) -> Diagnostic {
        let (before, after) = self.text.split_at_checked(offset).unwrap_or_default();
        let width = after.chars().next().map_or(0, char::len_utf8);
        let start = before.len();
        Diagnostic::new(Code::InvalidYaml, format!("invalid YAML: {problem}"))
            .at(self.span(start, start + width))
            .help(likely_cause(problem, before, after))
    }
}

/// The parser says what it expected, which is seldom what the author did wrong.
fn likely_cause(problem: &str, before: &str, after: &str) -> &'static str {
    let line_start = before.rsplit('\n').next().unwrap_or_default();
    if after.starts_with('\t') || problem.contains("tab character") {
        "indent with spaces instead of tabs"
    } else if problem.contains("control characters") {
        "remove this character, and save the file as UTF-8"
    } else if problem.contains("mapping values") {
        "check this line's indentation, and put a value that contains `: ` in quotes"
    } else if line_start.contains(": !") {
        "YAML reads a leading `!` as a tag; write `${{ !… }}`"
    } else if line_start.contains("${{") || after.starts_with(['*', '@', '`', '%']) {
        "put this value in quotes"
    } else {
        "check the indentation, quotes and brackets here and just above"
    }
}
