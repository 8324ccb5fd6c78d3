//! What the search of one step has found so far.

use std::mem;
use std::ops::Range;
use std::rc::Rc;

use super::call::{Call, Within};
use super::declared::Declared;
use super::folder::Folder;
use super::follow::MOST_VISITS;
use super::wrapper::Directory;
use super::{Demand, Need, Place, Seen, StepScript, Value};
use crate::diagnostic::{Code, Diagnostic};
use crate::shell::{Edit, Script};
use crate::site::Site;
use crate::source::Span;
use crate::yaml::BlockLines;

pub struct Findings<'a> {
    pub step: &'a StepScript<'a>,
    pub site: &'a Site,
    pub script: &'a Script,
    /// The repository's file that `script` is from, unless it is the step's own.
    pub file: Option<Rc<str>>,
    pub directory: Directory,
    pub folder: Folder,
    pub visits_left: usize,
    pub commands: Vec<Seen>,
    pub demands: Vec<Demand>,
    pub edits: Vec<Edit>,
    pub notes: Vec<String>,
    pub diagnostics: Vec<Diagnostic>,
    /// The messages of `diagnostics`, without the names of files.
    said: Vec<String>,
    /// Those of the step's script, once the search has entered it.
    lines: Option<BlockLines>,
    /// The step's line at which the search is.
    span: Span,
}

impl<'a> Findings<'a> {
    pub fn new(step: &'a StepScript<'a>, site: &'a Site, script: &'a Script) -> Self {
        let directory = step.directory.map(|it| Declared::of(step).value(it));
        Self {
            step,
            site,
            script,
            file: None,
            directory: Directory::of(step),
            folder: Folder::of(step, directory.as_ref()),
            visits_left: MOST_VISITS,
            commands: Vec::new(),
            said: Vec::new(),
            demands: Vec::new(),
            edits: Vec::new(),
            notes: Vec::new(),
            diagnostics: Vec::new(),
            lines: None,
            span: step.span,
        }
    }

    /// For the search of a file. What it finds is laid at the step's line that leads there.
    pub fn in_file<'b>(&mut self, path: &str, script: &'b Script, folder: Folder) -> Findings<'b>
    where
        'a: 'b,
    {
        Findings {
            file: Some(path.into()),
            folder,
            visits_left: self.visits_left - 1,
            said: mem::take(&mut self.said),
            span: self.span,
            ..Findings::new(self.step, self.site, script)
        }
    }

    /// Ends the search of a file, whose edits cannot be made.
    pub fn take_from(&mut self, mut file: Findings) {
        self.visits_left = file.visits_left;
        self.said = file.said;
        self.commands.append(&mut file.commands);
        self.demands.append(&mut file.demands);
        self.diagnostics.append(&mut file.diagnostics);
    }

    pub fn move_to(&mut self, offset: usize) {
        if self.file.is_none() {
            let find = || BlockLines::new(self.step.written, self.step.span, self.script.text());
            self.span = self.lines.get_or_insert_with(find).span_at(offset);
        }
    }

    /// Follows a `cd`.
    pub fn change_folder(&mut self, call: &Call) {
        self.directory.follow(call);
        let path = call.after(1).last().map(|arg| arg.value.clone());
        self.folder.enter(&path.unwrap_or_else(|| Value::from("-")));
    }

    pub fn see(&mut self, call: &Call) {
        self.commands.push(Seen {
            words: call.args.iter().map(|arg| arg.value.clone()).collect(),
            file: self.file.clone(),
            span: self.span,
        });
    }

    /// Records that the words `source` of a call need something.
    pub fn ask(&mut self, call: &Call, source: impl Into<String>, need: Need) {
        self.ask_within(call.within, source, need);
    }

    pub fn place(&self, within: Within) -> Place {
        match (&self.file, within.conditional) {
            (None, _) => Place::Step,
            (Some(_), false) => Place::File,
            (Some(_), true) => Place::Branch,
        }
    }

    pub fn ask_within(&mut self, within: Within, source: impl Into<String>, need: Need) {
        let (span, place) = (self.span, self.place(within));
        let need = match place {
            Place::Branch => need.in_branch(),
            _ => need,
        };
        let mut source = source.into();
        if let Some(file) = &self.file {
            source = format!("{source} in {}", file.replace(char::is_control, " "));
        }
        self.demands.push(Demand {
            need,
            source,
            step: self.step.name.to_owned(),
            span,
            through_srun: within.srun.is_some(),
            place,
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
    pub fn report(&mut self, mut diagnostic: Diagnostic) {
        if self.said.contains(&diagnostic.message) {
            return;
        }
        self.said.push(diagnostic.message.clone());
        if let Some(file) = &self.file {
            diagnostic.message = format!("in `{file}`: {}", diagnostic.message);
            // The step may never reach the line, and the job then works as it is.
            if diagnostic.is_error() {
                diagnostic.code = Code::LauncherInScript;
            }
        }
        self.diagnostics.push(diagnostic.at(self.span));
    }
}
