//! Turns matrices, called workflows and actions into flat jobs and legs.

mod action;
mod ancestors;
mod blame;
mod call;
mod callee;
mod config;
mod definition;
mod groups;
mod job;
mod left_out;
mod library;
mod limits;
pub mod matrix;
mod model;
pub mod names;
mod other_systems;
mod own;
mod rented;
mod runner;
mod scope;
mod steps;
mod strategy;
mod uses;
mod values;
mod vendored;

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use indexmap::IndexMap;

pub use self::library::normalise;
pub use config::check_job_entries;
pub use left_out::LeftOut;
pub use library::Library;
pub use model::*;
pub use runner::reason_to_leave_out;
pub use uses::is_own;

use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::site::Site;
use crate::source::{FileId, Span};
use crate::workflow;
use job::Frame;
use library::Loaded;
use limits::Budget;
use scope::Scope;

pub enum Expansion {
    Workflow(Box<Workflow>),
    /// It has no event but `workflow_call`, so its jobs go into the folders of its callers.
    OnlyCalled,
    /// Every line of it is a comment.
    SwitchedOff,
    Failed,
}

/// Expands the workflow in a file, for the output folder `id`.
pub fn expand(
    id: &str,
    path: &str,
    site: &Site,
    library: &mut Library,
    diagnostics: &mut Diagnostics,
) -> Expansion {
    if let Some(start) = library.commented_out(path) {
        let warning = Diagnostic::new(
            Code::EmptyWorkflow,
            "this workflow has only comments, so it gets no scripts",
        );
        diagnostics.push(
            warning
                .at(start)
                .help("delete the file, or leave it out of `workflows` in wf2slurm.toml"),
        );
        return Expansion::SwitchedOff;
    }
    let (file, written) = match library.workflow(path, diagnostics) {
        Loaded::Parsed(file, written) => (file, written),
        Loaded::Broken => return Expansion::Failed,
        Loaded::Missing => {
            let error = Diagnostic::new(Code::UnreadableFile, format!("there is no file `{path}`"));
            diagnostics.push(error.help("name a workflow file, or a folder of them"));
            return Expansion::Failed;
        }
    };
    let mut events = written.events.clone();
    events.retain(|event| event.name != "workflow_call");
    if events.is_empty() {
        return Expansion::OnlyCalled;
    }
    if events.len() == written.events.len() {
        library.forget_workflow(path);
    }

    let mut expander = Expander {
        workflow_id: id,
        site,
        library,
        diagnostics,
        budget: Budget::default(),
        known_failures: 0,
        stems: HashSet::new(),
        unmatched: BTreeMap::new(),
        jobs: Vec::new(),
        files: IndexMap::from([(file, Rc::clone(&written))]),
    };
    let failures = expander.failures();
    let concurrency = expander.concurrency(written.concurrency.as_ref(), &Scope::default());
    let is_sound = expander.failures() == failures;
    let broken = expander.jobs(&Frame::top(&written, path));
    if !is_sound || expander.budget.is_spent() {
        return Expansion::Failed;
    }
    Expansion::Workflow(Box::new(Workflow {
        id: id.to_owned(),
        name: written.name.clone().unwrap_or_else(|| path.to_owned()),
        path: path.to_owned(),
        events,
        concurrency,
        jobs: expander.jobs,
        broken,
        files: expander.files,
    }))
}

/// The state of one workflow's expansion. Each file of this module adds the methods of its topic.
struct Expander<'a, 'l> {
    workflow_id: &'a str,
    site: &'a Site,
    library: &'a mut Library<'l>,
    diagnostics: &'a mut Diagnostics,
    budget: Budget,
    /// How often a job has used a file whose errors were reported earlier.
    known_failures: usize,
    /// Each `folder/stem` given out so far, in lower case.
    stems: HashSet<String>,
    /// For each step or leg that the config names, the error to give unless one is found.
    unmatched: BTreeMap<Span, Option<Diagnostic>>,
    jobs: Vec<Job>,
    files: IndexMap<FileId, Rc<workflow::Workflow>>,
}

impl Expander<'_, '_> {
    /// Work goes on after an error, to find the others. A job is sound if it did not add to this.
    fn failures(&self) -> usize {
        self.diagnostics.errors_pushed() + self.known_failures
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    fn fail<T>(&mut self, error: Diagnostic) -> Option<T> {
        self.report(error);
        None
    }

    fn fail_as_reported<T>(&mut self) -> Option<T> {
        self.known_failures += 1;
        None
    }
}
