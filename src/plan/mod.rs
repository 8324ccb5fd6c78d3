//! Everything that is decided about the jobs, before any file is written.

mod about;
mod account;
mod call;
mod container;
mod devices;
pub mod facts;
mod features;
mod function;
mod job_outputs;
mod label_warnings;
mod labels;
mod leg;
mod memo;
mod mentioned_labels;
mod outputs;
mod resources;
mod steps;
mod table;

use std::collections::HashSet;
use std::rc::Rc;

use indexmap::IndexMap;

pub use self::call::{Argument, Call, Stdin, Word};
pub use self::container::Container;
pub use self::features::CORE;
pub use self::function::Function;
pub use self::memo::Memo;
pub use self::resources::{Directive, Resources, Srun};
pub use self::table::FORMAT;
use crate::diagnostic::Diagnostics;
use crate::expand::names::slug;
use crate::expand::{Job, LeftOut, Leg, Runner, Workflow};
use crate::launch::Files;
use crate::site::Site;
use crate::source::SourceMap;

#[derive(Debug)]
pub struct Plan {
    /// The workflow's folder in the output.
    pub id: String,
    pub path: String,
    /// What the driver reads in `jobs.sh`.
    pub table: Vec<Call>,
    /// Each after the jobs that it needs.
    pub jobs: Vec<JobPlan>,
}

#[derive(Debug)]
pub struct JobPlan {
    /// Its id, or `CALLER_PATH/CALLER_LEG/ID`.
    pub path: String,
    pub folder: String,
    /// The ids of jobs beside it.
    pub needs: Vec<String>,
    /// Why it has no legs.
    pub left_out: Option<LeftOut>,
    /// If it is left out and has an `if`: a file with that, which decides for the jobs after it.
    pub condition: Option<LegPlan>,
    /// Whether it is left out because it, or a job that it needs, has an error.
    pub is_broken: bool,
    pub is_call: bool,
    /// Its `max-parallel`, if that is known now.
    pub max_parallel: Option<u64>,
    pub legs: Vec<LegPlan>,
}

#[derive(Debug)]
pub struct LegPlan {
    pub name: String,
    /// Its path under the workflow's folder.
    pub file: String,
    /// The bodies of the file's two functions.
    pub about: Vec<Call>,
    pub job: Vec<Call>,
    /// `None` for a leg that only the driver reads: it calls a workflow, or can never run.
    pub script: Option<Script>,
    /// Whether it can be submitted only once the jobs that it needs have ended.
    pub is_late: bool,
    /// The run's secrets that it reads.
    pub secrets: Vec<String>,
}

/// The facts about a leg that runs steps. Commands read these, not the names in its calls.
#[derive(Debug)]
pub struct Script {
    pub job_name: String,
    /// Its labels, variables and steps, with the inputs of each action and the steps left out.
    pub runner: Rc<Runner>,
    pub resources: Resources,
    /// What it gets in their place, for each label that a late `runs-on` is known to be able to give.
    pub by_late_label: IndexMap<String, Resources>,
    pub container: Option<Container>,
    /// The config's `[repositories]`, if a step may read them: each name, and its path or URL.
    pub mirrors: IndexMap<String, String>,
    pub features: Vec<&'static str>,
    /// What decides how much of the core it carries.
    pub facts: Vec<&'static str>,
    /// How many of the steps that are left out could have failed it.
    pub checks_left_out: u64,
}

/// What all legs of a workflow are planned in.
struct Planner<'a> {
    workflow: &'a Workflow,
    site: &'a Site,
    files: &'a SourceMap,
    scripts: &'a Files<'a>,
    memo: &'a mut Memo,
    diagnostics: &'a mut Diagnostics,
}

/// Jobs with errors, and those that need them, stay in the plan as left out.
pub fn plan<'a>(
    workflow: &Workflow,
    site: &Site,
    files: &SourceMap,
    scripts: &'a Files<'a>,
    memo: &mut Memo,
    diagnostics: &mut Diagnostics,
) -> Plan {
    let mut planner = Planner {
        workflow,
        site,
        files,
        scripts,
        memo,
        diagnostics,
    };
    let mut broken: HashSet<&str> = workflow.broken.iter().map(String::as_str).collect();
    let mut planned = Vec::new();
    for job in &workflow.jobs {
        let errors = planner.diagnostics.errors_pushed();
        let name = format!("{}/{}", workflow.id, job.folder);
        planner.diagnostics.turn_to(Some(name));
        planned.push(planner.job(job));
        if planner.diagnostics.errors_pushed() > errors {
            broken.insert(job.root());
        }
    }
    planner.diagnostics.turn_to(None);
    let jobs = without_broken(workflow, planned, broken);
    Plan {
        id: workflow.id.clone(),
        path: workflow.path.clone(),
        table: table::table(workflow, site, &jobs),
        jobs,
    }
}

impl Script {
    /// Whether a label of its `runs-on` is known only at submit time.
    pub fn has_late_label(&self) -> bool {
        !self.runner.labels.late.is_empty()
    }
}

impl JobPlan {
    fn broken(path: &str, folder: &str, needs: Vec<String>) -> Self {
        Self {
            path: path.to_owned(),
            folder: folder.to_owned(),
            needs,
            left_out: Some(LeftOut::Broken),
            condition: None,
            is_broken: true,
            is_call: false,
            max_parallel: None,
            legs: Vec::new(),
        }
    }
}

impl Planner<'_> {
    fn job(&mut self, job: &Job) -> JobPlan {
        if job.left_out.is_none() {
            job_outputs::check_needs(job, self.workflow, self.diagnostics);
        }
        let stem = job.path.replace(['/', '*'], ".");
        let has_only_condition = job.left_out.is_some() && job.condition.is_some();
        let limit = job.strategy.max_parallel.as_ref();
        JobPlan {
            path: job.path.clone(),
            folder: job.folder.clone(),
            needs: job.needs.clone(),
            left_out: job.left_out,
            condition: has_only_condition.then(|| self.leg(job, &Leg::never(&stem))),
            is_broken: false,
            is_call: job.is_call(),
            max_parallel: limit.and_then(|limit| limit.as_text()?.parse().ok()),
            legs: job.legs.iter().map(|leg| self.leg(job, leg)).collect(),
        }
    }
}

fn without_broken<'a>(
    workflow: &'a Workflow,
    planned: Vec<JobPlan>,
    mut broken: HashSet<&'a str>,
) -> Vec<JobPlan> {
    let mut kept: Vec<JobPlan> = Vec::new();
    let mut listed = HashSet::new();
    for (job, mut plan) in workflow.jobs.iter().zip(planned) {
        let is_own = job.callers.is_empty();
        if is_own && job.needs.iter().any(|id| broken.contains(id.as_str())) {
            broken.insert(job.root());
        }
        if !broken.contains(job.root()) {
            kept.push(plan);
        } else if is_own {
            plan.needs.retain(|id| listed.contains(id.as_str()));
            kept.push(JobPlan::broken(&plan.path, &plan.folder, plan.needs));
        }
        listed.insert(job.path.as_str());
    }
    let unread = workflow
        .broken
        .iter()
        .filter(|id| !listed.contains(id.as_str()));
    kept.extend(unread.map(|id| JobPlan::broken(&slug(id), &slug(id), Vec::new())));
    kept
}
