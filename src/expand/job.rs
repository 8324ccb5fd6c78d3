//! The jobs of one workflow file, and each job's legs.

use std::collections::HashSet;
use std::rc::Rc;

use super::callee::Callee;
use super::model::{ANY_LEG, Caller, Job, Leg, Strategy, Work};
use super::runner::Placement;
use super::scope::Scope;
use super::strategy::Variant;
use super::uses::left_out_warning;
use super::values::is_never;
use super::{Expander, LeftOut};
use crate::actions::Known;
use crate::diagnostic::{Code, Diagnostic};
use crate::site::ActionRule;
use crate::workflow::{self, JobBody};

/// File systems take 255 bytes, and an extension or a suffix may follow.
const MAX_FILE_NAME: usize = 200;

/// The files that lie beside the folders of a workflow's jobs, in lower case.
const RESERVED: &[&str] = &["makefile", "gnumakefile", "jobs.sh"];

/// A workflow file, and the calls that led to it.
#[derive(Clone)]
pub struct Frame<'w> {
    pub workflow: &'w workflow::Workflow,
    pub scope: Scope,
    pub callers: Vec<Rc<Caller>>,
    /// The path of each workflow on the way, with this one last.
    pub paths: Vec<String>,
    /// The folder of the job that called it.
    pub folder: Option<String>,
    /// The stem of the leg that called it, if a matrix tells several apart.
    pub stem: Option<String>,
    /// The `uses` that named the file, if it is a copy from another repository.
    pub origin: Option<String>,
}

impl<'w> Frame<'w> {
    pub fn top(workflow: &'w workflow::Workflow, path: &str) -> Self {
        Self {
            workflow,
            scope: Scope::default(),
            callers: Vec::new(),
            paths: vec![path.to_owned()],
            folder: None,
            stem: None,
            origin: None,
        }
    }
}

/// What all legs of a job do.
enum Body<'w> {
    Steps(&'w workflow::StepsJob),
    Call(&'w workflow::Call, Callee),
}

/// A leg before its work is known. One that is left out keeps its name from the others.
struct NamedLeg<'v> {
    name: String,
    stem: String,
    /// Whether its own matrix, or a caller's, tells it from others.
    is_of_matrix: bool,
    scope: &'v Scope,
}

impl Expander<'_, '_> {
    /// Adds the jobs to `self.jobs`, and returns the ids of those that have errors.
    pub(super) fn jobs(&mut self, frame: &Frame) -> Vec<String> {
        let mut broken = frame.workflow.broken_jobs.clone();
        let caller = self.diagnostics.turn_to(None);
        for id in &broken {
            self.turn_to(id, frame);
        }
        for job in in_order(frame.workflow) {
            if self.budget.is_spent() {
                break;
            }
            let failures = self.failures();
            self.turn_to(&job.id.value, frame);
            self.job(job, frame);
            if frame.callers.is_empty() {
                self.report_unmatched();
            }
            if self.failures() > failures {
                broken.push(job.id.value.clone());
            }
        }
        self.diagnostics.turn_to(caller);
        broken
    }

    /// What is reported from now on is about this job, and so is what reading it has reported.
    fn turn_to(&mut self, id: &str, frame: &Frame) {
        let name = format!("{}/{}", self.workflow_id, folder_of(id, frame));
        self.diagnostics.turn_to(Some(name));
        if let Some(reports) = frame.workflow.reports.get(id) {
            self.diagnostics.claim(reports.clone());
        }
    }

    fn job(&mut self, written: &workflow::Job, frame: &Frame) -> Option<()> {
        self.count_leg(written.id.span)?;
        let id = &written.id.value;
        let mut job = Job {
            id: written.id.clone(),
            path: join(frame.callers.last().map(|it| &*it.path), '/', id),
            folder: self.folder(written, frame)?,
            callers: frame.callers.clone(),
            needs: written.needs.iter().map(|it| it.value.clone()).collect(),
            indirect_needs: self.indirect_needs(written, frame.workflow),
            condition: self.optional_condition(written.condition.as_ref(), &frame.scope),
            strategy: Strategy::default(),
            left_out: None,
            legs: Vec::new(),
        };
        if self.is_skipped(written, &job.folder) {
            job.left_out = Some(LeftOut::ByConfig);
            self.jobs.push(job);
            return Some(());
        }

        if is_never(job.condition.as_ref()) && !frame.callers.is_empty() {
            let stem = self.stem(&job.folder, frame.stem.as_deref());
            job.legs.push(Leg::never(&stem));
            self.jobs.push(job);
            return Some(());
        }
        if let Some(reason) = self.leave_out_call(written) {
            job.left_out = Some(reason);
            self.jobs.push(job);
            return Some(());
        }
        self.job_with_legs(job, written, frame)
    }

    fn job_with_legs(
        &mut self,
        mut job: Job,
        written: &workflow::Job,
        frame: &Frame,
    ) -> Option<()> {
        let mut scope = frame.scope.clone();
        scope.is_conditional |= job.condition.is_some();
        let strategy = self.strategy(written.strategy.as_ref(), &scope);
        let body = match &written.body {
            JobBody::Steps(steps) => Body::Steps(steps),
            JobBody::Call(call) => Body::Call(call, self.callee(call, frame, &job.folder)?),
        };
        let variants;
        (job.strategy, variants) = strategy?;

        // A called workflow's jobs are added while its caller's legs are still being made.
        let position = self.jobs.len();
        let mut names = Vec::new();
        for (index, variant) in variants.iter().enumerate() {
            if index > 0 {
                self.count_leg(written.id.span)?;
            }
            let leg = self.name_leg(&job, variant, frame);
            names.push(leg.name.clone());
            if self
                .skipped_legs(&job.folder)
                .iter()
                .any(|it| it.value == leg.name)
            {
                job.left_out = Some(LeftOut::ByConfig);
            } else {
                self.leg(&mut job, written, &body, leg, frame);
            }
        }
        self.match_legs(&job, &names);
        if !job.legs.is_empty() {
            job.left_out = None;
        }
        self.jobs.insert(position, job);
        Some(())
    }

    fn name_leg<'v>(&mut self, job: &Job, variant: &'v Variant, frame: &Frame) -> NamedLeg<'v> {
        let matrix_stem = match &variant.name {
            Some(name) => Some(join(frame.stem.as_deref(), '.', name)),
            None => frame.stem.clone(),
        };
        let stem = self.stem(&job.folder, matrix_stem.as_deref());
        let name = match job.strategy.late_matrix {
            Some(_) => ANY_LEG.to_owned(),
            None => stem.clone(),
        };
        NamedLeg {
            name,
            stem,
            is_of_matrix: matrix_stem.is_some(),
            scope: &variant.scope,
        }
    }

    fn leg(
        &mut self,
        job: &mut Job,
        written: &workflow::Job,
        body: &Body,
        leg: NamedLeg,
        frame: &Frame,
    ) -> Option<()> {
        let NamedLeg {
            name,
            stem,
            is_of_matrix,
            scope,
        } = leg;
        let placement = match body {
            Body::Steps(steps) => self.runner(steps, job, frame, scope)?,
            Body::Call(call, Callee::BuiltIn(callee)) => {
                self.built_in_call(call, callee, job, frame, scope)?
            }
            Body::Call(call, Callee::Script(script)) => {
                self.scripted_call(call, script, job, scope)
            }
            Body::Call(call, Callee::File(callee)) => {
                let inside = Frame {
                    stem: is_of_matrix.then(|| stem.clone()),
                    ..frame.clone()
                };
                let caller = self.call(call, callee, job, &name, inside, scope)?;
                Placement::Here(Work::Call(caller))
            }
        };
        match placement {
            Placement::Elsewhere(reason) => job.left_out = Some(reason),
            Placement::Here(work) => job.legs.push(Leg {
                name,
                stem,
                concurrency: self.concurrency(written.concurrency.as_ref(), scope),
                work,
            }),
        }
        Some(())
    }

    fn is_skipped(&self, job: &workflow::Job, folder: &str) -> bool {
        let settings = self.site.job(self.workflow_id, folder);
        let rule = match &job.body {
            JobBody::Call(call) => self.site.action(&call.uses.value),
            JobBody::Steps(_) => None,
        };
        settings.is_some_and(|it| it.skip) || rule.is_some_and(|it| it.value == ActionRule::Skip)
    }

    /// Warns and gives the reason, if the job calls a workflow that has no part in a run.
    fn leave_out_call(&mut self, job: &workflow::Job) -> Option<LeftOut> {
        let JobBody::Call(workflow::Call { uses, .. }) = &job.body else {
            return None;
        };
        let rule = self.site.action(&uses.value);
        let (None, Some(Known::LeftOut(reason))) = (rule, self.known(&uses.value)) else {
            return None;
        };
        self.report(left_out_warning(&uses.value, reason).at(uses.span));
        Some(LeftOut::Action(reason))
    }

    fn folder(&mut self, job: &workflow::Job, frame: &Frame) -> Option<String> {
        let folder = folder_of(&job.id.value, frame);
        if folder.len() > MAX_FILE_NAME {
            let message = format!("the folder `{folder}` would have too long a name");
            let error = Diagnostic::new(Code::TooLarge, message).at(job.id.span);
            return self.fail(error.help("shorten the ids of this job and of its callers"));
        }
        Some(folder)
    }

    /// Names are ASCII, so they can be cut anywhere.
    fn stem(&mut self, folder: &str, wanted: Option<&str>) -> String {
        let wanted = wanted.unwrap_or(folder);
        let wanted = &wanted[..wanted.len().min(MAX_FILE_NAME)];
        let mut stem = wanted.to_owned();
        let mut number = 1;
        while !self.stems.insert(format!("{folder}/{stem}").to_lowercase()) {
            number += 1;
            stem = format!("{wanted}-{number}");
        }
        stem
    }
}

fn folder_of(id: &str, frame: &Frame) -> String {
    let mut folder = join(frame.folder.as_deref(), '.', id);
    if RESERVED.contains(&folder.to_lowercase().as_str()) {
        folder.push_str(".job");
    }
    folder
}

fn join(outer: Option<&str>, separator: char, name: &str) -> String {
    match outer {
        Some(outer) => format!("{outer}{separator}{name}"),
        None => name.to_owned(),
    }
}

/// As written, except that each job comes after those that it needs.
fn in_order(workflow: &workflow::Workflow) -> Vec<&workflow::Job> {
    let mut ordered = Vec::new();
    let mut seen = HashSet::new();
    let mut stack: Vec<_> = workflow.jobs.values().rev().map(|it| (it, false)).collect();
    while let Some((job, is_ready)) = stack.pop() {
        if is_ready {
            ordered.push(job);
        } else if seen.insert(&job.id.value) {
            stack.push((job, true));
            let needs = job.needs.iter().rev();
            let needs = needs.filter_map(|need| workflow.jobs.get(&need.value));
            stack.extend(needs.map(|need| (need, false)));
        }
    }
    ordered
}
