//! Reports entries of the config that match nothing. A misspelt `skip` must not let a job run.

use super::Expander;
use super::model::{Job, Work, Workflow};
use super::steps::Surroundings;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, closest};
use crate::site::{JobSettings, Site};

/// Checks the `[jobs]` entries of one workflow.
pub fn check_job_entries(workflow: &Workflow, site: &Site, diagnostics: &mut Diagnostics) {
    for (key, settings) in &site.jobs {
        if let Some((id, folder)) = key.split_once('/')
            && id.eq_ignore_ascii_case(&workflow.id)
            && let Some(error) = check_entry(folder, settings, workflow)
        {
            diagnostics.push(error.at(settings.span));
        }
    }
}

fn check_entry(folder: &str, settings: &JobSettings, workflow: &Workflow) -> Option<Diagnostic> {
    let (id, jobs) = (&workflow.id, &workflow.jobs);
    let is_within = |outer: &str| {
        let (folder, outer) = (folder.to_lowercase(), outer.to_lowercase());
        folder == outer || folder.starts_with(&format!("{outer}."))
    };

    if let Some(job) = jobs
        .iter()
        .find(|it| it.folder.eq_ignore_ascii_case(folder))
    {
        let message =
            format!("`{folder}` calls a workflow, and has no script of its own to set up");
        let help = format!("name the jobs that it calls, as `{id}/{folder}.JOB`");
        let error = Diagnostic::new(Code::UnknownJobEntry, message).help(help);
        return job.is_call().then_some(error);
    }
    // What a job would have called is not known if it is broken or never gets that far.
    let is_closed = |job: &&Job| job.legs.iter().all(|leg| matches!(leg.work, Work::Never));
    let closed = jobs.iter().filter(is_closed).map(|job| &job.folder);
    if closed.chain(&workflow.broken).any(|outer| is_within(outer)) {
        return None;
    }
    let help = match closest(folder, jobs.iter().map(|job| job.folder.as_str())) {
        Some(similar) => format!("did you mean `{id}/{similar}`?"),
        None => format!(
            "remove {}, or name a job as its folder is named",
            settings.table
        ),
    };
    let message = format!("the workflow `{id}` has no job `{folder}`");
    Some(Diagnostic::new(Code::UnknownJobEntry, message).help(help))
}

impl Expander<'_, '_> {
    /// Notes which names of `each-node` one leg has a step for.
    pub(super) fn match_each_node(&mut self, around: &Surroundings) {
        for name in around.each_node {
            let complaint = (!around.run_steps.contains(&name.value)).then(|| {
                let steps = around.run_steps.iter().map(String::as_str);
                let help = match closest(&name.value, steps) {
                    Some(similar) => format!("did you mean `{similar}`?"),
                    None => "give the `name` or the `id` of a step that has `run`".to_owned(),
                };
                let message = format!("job `{}` has no step `{}`", around.folder, name.value);
                let error = Diagnostic::new(Code::UnknownStep, message);
                error.at(name.span).help(help)
            });
            let verdict = self.unmatched_steps.entry(name.span);
            let verdict = verdict.or_insert_with(|| complaint.clone());
            if complaint.is_none() {
                *verdict = None;
            }
        }
    }

    /// A step's name may differ from leg to leg, so one leg that has it is enough.
    pub(super) fn report_unmatched_steps(&mut self) {
        for error in std::mem::take(&mut self.unmatched_steps)
            .into_values()
            .flatten()
        {
            self.report(error);
        }
    }
}
