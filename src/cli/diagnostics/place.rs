//! Turns spans into lines and columns.

use std::collections::HashMap;
use std::fmt;

use crate::cli::project::Project;
use crate::source::{FileId, Span};

/// Where a span starts, and the part of it on that line.
pub struct Place<'a> {
    /// As the user would type it in the current folder.
    pub path: String,
    /// From the repository's root.
    pub name: &'a str,
    /// Counted from 1.
    pub line: usize,
    pub before: &'a str,
    pub marked: &'a str,
    pub after: &'a str,
}

impl Place<'_> {
    /// Counted from 1, in characters.
    pub fn column(&self) -> usize {
        self.before.chars().count() + 1
    }

    /// The column just past the marked text.
    pub fn end_column(&self) -> usize {
        self.column() + self.marked.chars().count()
    }
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}:{}:{}", self.path, self.line, self.column())
    }
}

pub struct Places<'a> {
    project: &'a Project,
    line_starts: HashMap<FileId, Vec<usize>>,
}

impl<'a> Places<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self {
            project,
            line_starts: HashMap::new(),
        }
    }

    pub fn of(&mut self, span: Span) -> Place<'a> {
        let file = self.project.sources.get(span.file);
        let text = file.text.as_str();
        let starts = self.line_starts.entry(span.file).or_insert_with(|| {
            let after_newlines = text.match_indices('\n').map(|(at, _)| at + 1);
            [0].into_iter().chain(after_newlines).collect()
        });
        let start = boundary(text, span.start) + block_header(self.project.sources.text_of(span));
        let line = starts.partition_point(|line_start| *line_start <= start);
        let line_end = starts.get(line).map_or(text.len(), |next| next - 1);
        let line_end = text[..line_end].trim_end_matches('\r').len().max(start);
        let end = boundary(text, span.end).clamp(start, line_end);
        Place {
            path: self
                .project
                .repository
                .locate(&file.path)
                .display()
                .to_string(),
            name: &file.path,
            line,
            before: &text[starts[line - 1]..start],
            marked: &text[start..end],
            after: &text[end..line_end],
        }
    }
}

/// How far into a `|` or `>` block its text starts. The sign alone would tell the reader nothing.
fn block_header(written: &str) -> usize {
    match written.split_once('\n') {
        Some((_, body)) if written.starts_with(['|', '>']) => {
            written.len() - body.trim_start().len()
        }
        _ => 0,
    }
}

/// The nearest offset, at or below this one, at which the text can be cut.
fn boundary(text: &str, offset: usize) -> usize {
    let mut below = (0..=offset.min(text.len())).rev();
    below.find(|at| text.is_char_boundary(*at)).unwrap_or(0)
}
