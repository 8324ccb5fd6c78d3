//! Reads workflows and action files into a typed model, refusing what GitHub would refuse.

mod action;
mod call;
mod cron;
mod data;
mod events;
mod expressions;
mod job;
mod model;
mod needs;
mod properties;
mod reader;
mod scope;
mod settings;
mod shape;
mod steps;
#[cfg(test)]
mod tests;

pub use action::read_action;
pub use call::check_call;
pub use cron::Cron;
pub use data::Data;
pub use events::EVENTS;
pub use model::*;

use crate::diagnostic::Diagnostics;
use crate::source::{FileId, SourceMap};
use crate::yaml::{self, Node};
use reader::Reader;
use scope::Scope;

const KEYS: &[&str] = &[
    "name",
    "description",
    "run-name",
    "on",
    "permissions",
    "env",
    "defaults",
    "concurrency",
    "jobs",
];

/// Reports every problem in the file. An error inside a job costs only that job; any other error
/// gives `None`.
pub fn read_workflow(
    file: FileId,
    sources: &SourceMap,
    diagnostics: &mut Diagnostics,
) -> Option<Workflow> {
    let source = &sources.get(file).text;
    let root = yaml::parse(file, source, diagnostics)?;
    Reader::new(source, diagnostics).workflow(&root)
}

impl Reader<'_> {
    fn workflow(&mut self, root: &Node) -> Option<Workflow> {
        let errors_before = self.errors();
        let record = self.record(root, "a workflow", KEYS)?;

        // The description and the run's name are only shown on GitHub's pages.
        self.optional(&record, "description", Self::string);
        self.optional_text(&record, "run-name", Scope::RUN);
        self.optional(&record, "permissions", Self::permissions);

        let name = self.optional(&record, "name", Self::string);
        let events = self.required(&record, "on", Self::events);
        let env = self.optional_field(&record, "env", &shape::VARIABLES, Scope::WORKFLOW_ENV);
        let defaults = self.run_defaults(&record, Scope::NOTHING);
        let concurrency = self.concurrency(&record, Scope::RUN);
        let job_entries = self.required(&record, "jobs", Self::job_entries);
        let is_sound = self.errors() == errors_before;

        let (jobs, broken_jobs) = self.jobs(&job_entries?);
        is_sound.then_some(Workflow {
            name: name.map(|name| name.value).filter(|name| !name.is_empty()),
            events: events?,
            env,
            defaults,
            concurrency,
            jobs,
            broken_jobs,
            reports: std::mem::take(&mut self.reports_of_jobs),
        })
    }
}
