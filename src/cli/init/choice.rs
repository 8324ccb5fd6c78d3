//! Chooses the workflows for the cluster, and the jobs to leave out so that they build.
//!
//! Only whole jobs are left out. A job that went on without one of its steps could pass untested.

use std::collections::BTreeSet;

use indexmap::IndexMap;

use super::dependents::stranded;
use super::reason::Reason;
use crate::compile::{Trial, folders, try_out};
use crate::diagnostic::{Code, Diagnostic};
use crate::expand::{Expansion, Job, Work};
use crate::plan::Plan;
use crate::site::{Site, is_hosted};
use crate::source::Sources;

/// A workflow that runs by itself, or would if it could be read.
pub struct Candidate {
    /// Its folder in the output.
    id: String,
    pub path: String,
    /// Why it stays on GitHub, if it does.
    pub left_out: Option<Reason>,
    /// By `WORKFLOW/JOB`.
    pub skipped: IndexMap<String, Reason>,
    /// The paths of its own file and of those that it calls.
    pub files: BTreeSet<String>,
    standing: Standing,
}

/// Those of the best standing in the repository are chosen.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    Unbuildable,
    OnlyHostedJobs,
    /// Its cluster jobs are all left out.
    AwaitsConfig,
    HasClusterJobs,
}

pub fn choose(paths: &[String], site: &Site, sources: &dyn Sources) -> Vec<Candidate> {
    let weigh = |id: &str, path: &str| Candidate::weigh(id, path, site.clone(), sources);
    let ids = folders(paths, site, sources);
    let all = ids.iter().zip(paths);
    let mut candidates: Vec<_> = all.filter_map(|(id, path)| weigh(id, path)).collect();
    let best = candidates.iter().map(|it| it.standing).max();
    let best = best.filter(|standing| *standing != Standing::Unbuildable);

    let (mut chosen, others): (Vec<_>, Vec<_>) = candidates
        .iter_mut()
        .partition(|it| Some(it.standing) == best);
    if !others.is_empty() {
        // A folder loses its suffix if the workflow with the same name is not built.
        let paths: Vec<String> = chosen.iter().map(|it| it.path.clone()).collect();
        for (candidate, id) in chosen.iter_mut().zip(folders(&paths, site, sources)) {
            if id != candidate.id
                && let Some(renamed) = weigh(&id, &candidate.path)
            {
                **candidate = renamed;
            }
        }
    }
    chosen.into_iter().for_each(|it| it.left_out = None);
    others.into_iter().for_each(|it| it.skipped.clear());
    candidates
}

impl Candidate {
    /// The name that `workflows` takes.
    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or(&self.path)
    }

    /// Whether it was chosen for lack of a better one.
    pub fn awaits_config(&self) -> bool {
        self.left_out.is_none() && self.standing == Standing::AwaitsConfig
    }

    /// The error that keeps it from being built, whichever jobs are left out.
    pub fn obstacle(&self) -> Option<&Diagnostic> {
        match &self.left_out {
            Some(Reason::Error(error)) if self.standing == Standing::Unbuildable => Some(error),
            _ => None,
        }
    }

    /// Whether it would be chosen beside these.
    pub fn would_join(&self, chosen: &[Self]) -> bool {
        self.standing > Standing::Unbuildable
            && chosen.iter().all(|it| it.standing <= self.standing)
    }

    pub fn weigh(id: &str, path: &str, site: Site, sources: &dyn Sources) -> Option<Self> {
        let first = try_out(id, path, &site, sources);
        let mut candidate = Self {
            id: id.to_owned(),
            path: path.to_owned(),
            left_out: Some(Reason::OnlyComments),
            skipped: IndexMap::new(),
            files: BTreeSet::new(),
            standing: Standing::Unbuildable,
        };
        match &first.expansion {
            Expansion::OnlyCalled if !first.diagnostics.has_errors() => return None,
            Expansion::SwitchedOff => return Some(candidate),
            Expansion::Workflow(workflow) => {
                let path_of = |file| first.files.get(file).path.clone();
                candidate.files = workflow.files.keys().copied().map(path_of).collect();
            }
            _ => {}
        }
        let wanted = cluster_jobs(&first);
        let unseen = errors(&first)
            .find(|it| it.code == Code::UnknownWorkflow)
            .cloned();

        let (standing, reason) = match candidate.skip_until_it_builds(first, site, sources) {
            Err(error) => (Standing::Unbuildable, Reason::Error(error)),
            Ok(last) if !cluster_jobs(&last).is_empty() => {
                (Standing::HasClusterJobs, Reason::NoClusterJob)
            }
            Ok(_) if !wanted.is_empty() => (Standing::AwaitsConfig, candidate.cause_of(&wanted)),
            // Nobody can tell where the jobs of a workflow in another repository run.
            Ok(_) => (
                Standing::OnlyHostedJobs,
                unseen.map_or(Reason::NoClusterJob, Reason::Error),
            ),
        };
        (candidate.standing, candidate.left_out) = (standing, Some(reason));
        Some(candidate)
    }

    /// Leaving out one job can bring an error in the next, so this goes round until none is left.
    fn skip_until_it_builds(
        &mut self,
        mut trial: Trial,
        mut site: Site,
        sources: &dyn Sources,
    ) -> Result<Trial, Diagnostic> {
        loop {
            let mut more = self.jobs_with_errors(&trial)?;
            if let Some(plan) = trial.plan.as_ref().filter(|_| more.is_empty()) {
                more = stranded(plan, &self.skipped);
            }
            more.retain(|job, _| !self.skipped.contains_key(job));
            if more.is_empty() {
                return Ok(trial);
            }
            for (job, reason) in more {
                self.skipped
                    .retain(|inner, _| !inner.starts_with(&format!("{job}.")));
                site.jobs.entry(job.clone()).or_default().skip = true;
                self.skipped.insert(job, reason);
            }
            trial = try_out(&self.id, &self.path, &site, sources);
        }
    }

    /// Fails with an error that leaving out no job would end.
    fn jobs_with_errors(&self, trial: &Trial) -> Result<IndexMap<String, Reason>, Diagnostic> {
        let mut found = IndexMap::new();
        for (error, jobs) in trial
            .diagnostics
            .with_jobs()
            .filter(|(it, _)| it.is_error())
        {
            if jobs.is_empty() {
                return Err(error.clone());
            }
            for job in jobs {
                let job = self.job_to_skip(job).ok_or_else(|| error.clone())?;
                found
                    .entry(job.to_owned())
                    .or_insert_with(|| self.reason_for(error, job, trial));
            }
        }
        Ok(found)
    }

    /// An error that only follows from a job that is left out is put down to that job.
    fn reason_for(&self, error: &Diagnostic, job: &str, trial: &Trial) -> Reason {
        let mut needed = needs_of(job, trial).into_iter();
        match needed.find(|it| self.skipped.contains_key(it)) {
            Some(needed) if error.code == Code::LeftOutOutput => Reason::Needs(needed),
            _ => Reason::Error(error.clone()),
        }
    }

    /// A job that is left out is still read. If it has an error then, its caller has to go.
    fn job_to_skip<'j>(&self, job: &'j str) -> Option<&'j str> {
        if !self.skipped.contains_key(job) {
            return Some(job);
        }
        let (caller, _) = job.rsplit_once('.').filter(|(it, _)| it.contains('/'))?;
        self.job_to_skip(caller)
    }

    /// The error at the start of the chain that took the first of these jobs.
    fn cause_of(&self, jobs: &[String]) -> Reason {
        let mut reason = jobs.iter().find_map(|job| self.skipped.get(job));
        while let Some(Reason::Needs(job)) = reason {
            reason = self.skipped.get(job);
        }
        let reason = reason.or(self.skipped.values().next());
        reason.cloned().unwrap_or(Reason::NoClusterJob)
    }
}

fn errors(trial: &Trial) -> impl Iterator<Item = &Diagnostic> {
    let all = trial.diagnostics.with_jobs().map(|(found, _)| found);
    all.filter(|found| found.is_error())
}

fn needs_of(name: &str, trial: &Trial) -> Vec<String> {
    let Expansion::Workflow(workflow) = &trial.expansion else {
        return Vec::new();
    };
    let name_of = |job: &Job| format!("{}/{}", workflow.id, job.folder);
    let Some(job) = workflow.jobs.iter().find(|job| name_of(job) == name) else {
        return Vec::new();
    };
    let is_needed =
        |other: &&Job| other.scope() == job.scope() && job.needs.contains(&other.id.value);
    workflow
        .jobs
        .iter()
        .filter(is_needed)
        .map(name_of)
        .collect()
}

/// The Linux jobs that may run on a runner that GitHub does not host, or that ask for GPUs.
fn cluster_jobs(trial: &Trial) -> Vec<String> {
    let (Expansion::Workflow(workflow), Some(plan)) = (&trial.expansion, &trial.plan) else {
        return Vec::new();
    };
    let jobs = workflow.jobs.iter();
    let jobs = jobs.filter(|job| has_own_runner(job) || asks_for_gpus(job, plan));
    jobs.map(|job| format!("{}/{}", workflow.id, job.folder))
        .collect()
}

fn has_own_runner(job: &Job) -> bool {
    job.legs.iter().any(|leg| match &leg.work {
        Work::Steps(runner) => {
            let mut known = runner.labels.known.iter();
            !runner.labels.late.is_empty() || known.any(|it| !is_hosted(it))
        }
        _ => false,
    })
}

fn asks_for_gpus(job: &Job, plan: &Plan) -> bool {
    let planned = plan.jobs.iter().filter(|it| it.path == job.path);
    let mut scripts = planned.flat_map(|it| &it.legs).flat_map(|leg| &leg.script);
    scripts.any(|script| script.resources.gpus > 0)
}
