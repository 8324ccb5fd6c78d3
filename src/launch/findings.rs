//! What the search of one step has found so far.

use std::ops::Range;

use super::call::Call;
use super::wrapper::Directory;
use super::{Demand, Need, StepScript};
use crate::diagnostic::Diagnostic;
use crate::shell::{Edit, Script};
use crate::site::Site;
use crate::source::Span;
use crate::yaml::span_of_line;

pub struct Findings<'a> {
    pub step: &'a StepScript<'a>,
    pub site: &'a Site,
    pub script: &'a Script,
    pub directory: Directory,
    pub demands: Vec<Demand>,
    pub edits: Vec<Edit>,
    pub notes: Vec<String>,
    pub diagnostics: Vec<Diagnostic>,
    /// Where in the step's script the search is.
    offset: Option<usize>,
    /// The line at `offset`, once something has needed it.
    span: Option<Span>,
}

impl<'a> Findings<'a> {
    pub fn new(step: &'a StepScript<'a>, site: &'a Site, script: &'a Script) -> Self {
        Self {
            step,
            site,
            script,
            directory: Directory::of(step),
            demands: Vec::new(),
            edits: Vec::new(),
            notes: Vec::new(),
            diagnostics: Vec::new(),
            offset: None,
            span: None,
        }
    }

    pub fn move_to(&mut self, offset: usize) {
        self.offset = Some(offset);
        self.span = None;
    }

    fn span(&mut self) -> Span {
        let StepScript { written, span, .. } = *self.step;
        let line = |offset| span_of_line(written, span, self.script.text(), offset);
        *self
            .span
            .get_or_insert_with(|| self.offset.map_or(span, line))
    }

    /// Records that the words `source` of a call need something.
    pub fn ask(&mut self, call: &Call, source: impl Into<String>, need: Need) {
        let span = self.span();
        self.demands.push(Demand {
            need,
            source: source.into(),
            step: self.step.name.to_owned(),
            span,
            through_srun: call.within.srun.is_some(),
        });
    }

    /// Each reading of a command makes the same edit, and only the first counts.
    pub fn edit(&mut self, edit: Edit) {
        let clashes = |other: &Edit| {
            let overlaps = other.range.start < edit.range.end && edit.range.start < other.range.end;
            overlaps || other.range == edit.range
        };
        if !self.edits.iter().any(clashes) {
            self.edits.push(edit);
        }
    }

    pub fn replace(&mut self, range: Range<usize>, text: impl Into<String>) {
        let text = text.into();
        self.edit(Edit { range, text });
    }

    pub fn note(&mut self, sentence: impl Into<String>) {
        let sentence = sentence.into();
        if !self.notes.contains(&sentence) {
            self.notes.push(sentence);
        }
    }

    /// A step says each thing once, at the first line that it is true of.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        let mut said = self.diagnostics.iter();
        if said.all(|it| it.message != diagnostic.message) {
            let span = self.span();
            self.diagnostics.push(diagnostic.at(span));
        }
    }
}
