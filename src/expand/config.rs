//! Reports entries of the config that match nothing. A misspelt `skip` must not let a job run.

use super::Expander;
use super::model::{Job, Work, Workflow};
use super::steps::Surroundings;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, closest};
use crate::site::{JobSettings, Site};
use crate::source::Spanned;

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
        return (job.is_call() && !only_skips_legs(settings)).then_some(error);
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

/// A job that calls a workflow has legs, and nothing else to set.
fn only_skips_legs(settings: &JobSettings) -> bool {
    let bare = JobSettings {
        table: settings.table.clone(),
        config: settings.config.clone(),
        span: settings.span,
        skip_legs: settings.skip_legs.clone(),
        ..JobSettings::default()
    };
    !settings.skip_legs.is_empty() && *settings == bare
}

impl Expander<'_, '_> {
    /// Notes which names of `each-node` and `skip-steps` one leg has a step for.
    pub(super) fn match_steps(&mut self, around: &Surroundings) {
        let lists = [
            (around.each_node, &around.run_steps, "a step that has `run`"),
            (around.skip_steps, &around.all_steps, "a step"),
        ];
        for (names, steps, kind) in lists {
            for name in names {
                let complaint = (!steps.contains(&name.value)).then(|| {
                    let help = match closest(&name.value, steps.iter().map(String::as_str)) {
                        Some(similar) => format!("did you mean `{similar}`?"),
                        None => format!("give the `name` or the `id` of {kind}"),
                    };
                    let message = format!("job `{}` has no step `{}`", around.folder, name.value);
                    Diagnostic::new(Code::UnknownStep, message).help(help)
                });
                self.note_match(name, complaint);
            }
        }
    }

    /// Notes which names of `skip-legs` are among a job's legs.
    pub(super) fn match_legs(&mut self, job: &Job, legs: &[String]) {
        for name in self.skipped_legs(&job.folder) {
            let complaint = (!legs.contains(&name.value)).then(|| {
                let help = match job.strategy.late_matrix {
                    Some(_) => {
                        "its matrix is known only during a run, so its legs have no names yet"
                            .to_owned()
                    }
                    None => format!("its legs are `{}`", legs.join("`, `")),
                };
                let message = format!("job `{}` has no leg `{}`", job.folder, name.value);
                Diagnostic::new(Code::UnknownLeg, message).help(help)
            });
            self.note_match(name, complaint);
        }
    }

    /// Names may differ from leg to leg and from call to call, so one match is enough.
    fn note_match(&mut self, name: &Spanned<String>, complaint: Option<Diagnostic>) {
        match complaint {
            Some(error) => {
                _ = self
                    .unmatched
                    .entry(name.span)
                    .or_insert(Some(error.at(name.span)))
            }
            None => _ = self.unmatched.insert(name.span, None),
        }
    }

    pub(super) fn report_unmatched(&mut self) {
        for error in std::mem::take(&mut self.unmatched).into_values().flatten() {
            self.report(error);
        }
    }
}

impl<'a> Expander<'a, '_> {
    pub(super) fn skipped_legs(&self, folder: &str) -> &'a [Spanned<String>] {
        let settings = self.site.job(self.workflow_id, folder);
        settings.map_or(&[], |settings| &settings.skip_legs)
    }
}
