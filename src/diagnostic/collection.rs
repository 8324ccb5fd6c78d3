//! Collects diagnostics, each with the jobs that it is about.

use std::collections::HashMap;
use std::mem;
use std::ops::Range;

use indexmap::{IndexMap, IndexSet};

use super::{Code, Diagnostic};

/// Each is `WORKFLOW/JOB`, as the folders of the output are named.
pub type Jobs = IndexSet<String>;

/// Keeps the order. A diagnostic that several legs or jobs repeat is kept once, with all those jobs.
#[derive(Debug, Default)]
pub struct Diagnostics {
    found: IndexMap<Diagnostic, Jobs>,
    first_reports: HashMap<(Code, String), Diagnostic>,
    errors_pushed: usize,
    current_job: Option<String>,
}

impl Diagnostics {
    pub fn push(&mut self, diagnostic: Diagnostic) {
        if diagnostic.is_error() {
            self.errors_pushed += 1;
        }
        let jobs = self.found.entry(diagnostic).or_default();
        jobs.extend(self.current_job.clone());
    }

    /// Lets one diagnostic stand for every job that reports its code and message. The first gives the place and the help.
    pub fn push_once(&mut self, diagnostic: Diagnostic) {
        let key = (diagnostic.code, diagnostic.message.clone());
        let first = self.first_reports.entry(key).or_insert(diagnostic).clone();
        self.push(first);
    }

    /// Says which job the diagnostics from now on are about, and returns the one before.
    pub fn turn_to(&mut self, job: Option<String>) -> Option<String> {
        mem::replace(&mut self.current_job, job)
    }

    /// Where the next new diagnostic will stand.
    pub fn position(&self) -> usize {
        self.found.len()
    }

    /// Adds the current job to earlier diagnostics: a file is read once, however many jobs use it.
    pub fn claim(&mut self, positions: Range<usize>) {
        for jobs in self.found[positions].values_mut() {
            jobs.extend(self.current_job.clone());
        }
    }

    /// Counts repeats too, so that a stage can tell whether its own work added an error.
    pub fn errors_pushed(&self) -> usize {
        self.errors_pushed
    }

    pub fn has_errors(&self) -> bool {
        self.errors_pushed > 0
    }

    pub fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        self.found.keys()
    }

    pub fn with_jobs(&self) -> impl Iterator<Item = (&Diagnostic, &Jobs)> {
        self.found.iter()
    }
}
