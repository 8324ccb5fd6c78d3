//! One leg of a job with steps: where it runs, and in what surroundings.

use std::rc::Rc;

use super::job::Frame;
use super::model::{Job, Labels, Runner, Work};
use super::other_systems::is_for_other_system;
use super::scope::Scope;
use super::steps::{Surroundings, with_pre_steps};
use super::{Expander, LeftOut};
use crate::diagnostic::{Code, Diagnostic};
use crate::site::{Os, Site, heading, known_label};
use crate::workflow::{Data, Field, RunDefaults, StepsJob};

pub enum Placement {
    Here(Work),
    /// The leg is left out, for this reason.
    Elsewhere(LeftOut),
}

/// Why a leg with this label has no place on the cluster, if it has none.
pub fn reason_to_leave_out(label: &str, site: &Site) -> Option<LeftOut> {
    match site.label(label) {
        Some(settings) => settings.skip.then_some(LeftOut::LabelByConfig),
        None => (known_label(label)?.os != Os::Linux).then_some(LeftOut::NotLinux),
    }
}

impl Expander<'_, '_> {
    pub(super) fn runner(
        &mut self,
        written: &StepsJob,
        job: &Job,
        frame: &Frame,
        scope: &Scope,
    ) -> Option<Placement> {
        let mut labels = self.labels(&written.runs_on, scope)?;
        if let Some(reason) = self.reason_to_go_elsewhere(&labels, job) {
            if reason == LeftOut::NotLinux {
                self.report(not_linux(job).at(labels.span));
            }
            return Some(Placement::Elsewhere(reason));
        }
        if written.steps.is_empty() {
            self.report(no_steps(job));
        }
        self.refuse_services(written.services.as_ref(), job, scope);
        self.warn_of_environment(written.environment.as_ref(), scope);

        let rented = self.rented(&labels, job);
        labels.rented_type = rented.machine_type;
        let container = self.container(written.container.as_ref(), scope);

        let mut env = self.variables(frame.workflow.env.as_ref(), scope);
        env.extend(self.variables(written.env.as_ref(), scope));
        let defaults = merge(&written.defaults, &frame.workflow.defaults);
        let settings = self.site.job(self.workflow_id, &job.folder);
        let mut around = Surroundings::new(&job.folder, settings);
        around.origin = frame.origin.clone();
        let steps = self.steps(&written.steps, &defaults, scope, &mut around);
        self.match_steps(&around);

        Some(Placement::Here(Work::Steps(Rc::new(Runner {
            definition: self.definition(frame),
            labels,
            timeout: self.timeout(written.timeout_minutes.as_ref(), scope),
            continue_on_error: self.continue_on_error(written.continue_on_error.as_ref(), scope),
            secrets: None,
            env,
            container: container.or(rented.container),
            steps: with_pre_steps(steps),
            outputs: self.outputs(&written.outputs, scope),
        }))))
    }

    fn reason_to_go_elsewhere(&self, labels: &Labels, job: &Job) -> Option<LeftOut> {
        let mut late = labels.late.iter();
        let is_not_linux = late.any(|label| is_for_other_system(label, job, &self.jobs, self.site));
        let mut known = labels.known.iter();
        known
            .find_map(|label| reason_to_leave_out(label, self.site))
            .or(is_not_linux.then_some(LeftOut::NotLinux))
    }

    fn labels(&mut self, runs_on: &Field, scope: &Scope) -> Option<Labels> {
        let runs_on = self.field(runs_on, scope)?;
        let mut labels = Labels {
            span: runs_on.span,
            ..Labels::default()
        };
        collect_labels(&runs_on.value, &mut labels);
        if labels.known.is_empty() && labels.late.is_empty() {
            let error = Diagnostic::new(Code::EmptyRunsOn, "`runs-on` names no runner");
            let help = "give every leg and every caller a value for what it reads";
            return self.fail(error.at(runs_on.span).help(help));
        }
        Some(labels)
    }

    fn container(&mut self, field: Option<&Field>, scope: &Scope) -> Option<Field> {
        self.field(field?, scope).filter(has_image)
    }

    fn refuse_services(&mut self, field: Option<&Field>, job: &Job, scope: &Scope) {
        let Some(services) = field.and_then(|field| self.field(field, scope)) else {
            return;
        };
        let is_late = matches!(services.value, Data::Template(_));
        if is_late || services.value.entries().any(|(_, it)| has_image(it)) {
            let help = format!(
                "start the service in a step, or leave the job out in wf2slurm.toml:\n\
                 {}\n\
                 skip = true",
                self.job_heading(&job.folder)
            );
            let message = "`services` need Docker's networks, which a cluster does not have";
            let error = Diagnostic::new(Code::UnsupportedServices, message);
            self.report(error.at(services.span).help(help));
        }
    }

    fn warn_of_environment(&mut self, field: Option<&Field>, scope: &Scope) {
        let Some(environment) = field.and_then(|field| self.field(field, scope)) else {
            return;
        };
        if !is_empty(environment.value.get("name").unwrap_or(&environment)) {
            let message = "`environment` is left out: the job waits for no approval";
            let help = "give the environment's secrets and variables to `make` with the others";
            let warning = Diagnostic::new(Code::EnvironmentLeftOut, message);
            self.report(warning.at(environment.span).help(help));
        }
    }

    pub(super) fn job_heading(&self, folder: &str) -> String {
        heading("jobs", &format!("{}/{folder}", self.workflow_id))
    }
}

/// A runner group counts as one more label.
fn collect_labels(data: &Data, labels: &mut Labels) {
    match data {
        Data::Scalar(value) if value.to_text().is_empty() => {}
        Data::Scalar(value) => labels.known.push(value.to_text()),
        Data::Template(template) => labels.late.push(template.clone()),
        Data::Sequence(items) => {
            for item in items {
                collect_labels(&item.value, labels);
            }
        }
        Data::Mapping(_) => {
            for (_, field) in data.entries() {
                collect_labels(&field.value, labels);
            }
        }
    }
}

fn not_linux(job: &Job) -> Diagnostic {
    let message = format!("job `{}` is left out on Windows and macOS", job.id.value);
    Diagnostic::new(Code::NotLinux, message).help("only what runs on Linux gets a script")
}

/// GitHub's parser accepts such a job, and the run then fails to start.
fn no_steps(job: &Job) -> Diagnostic {
    let message = format!("job `{}` has no steps", job.id.value);
    let error = Diagnostic::new(Code::MissingKey, message).at(job.id.span);
    error.help("add `steps:` with at least one, or remove the job")
}

fn merge(job: &RunDefaults, workflow: &RunDefaults) -> RunDefaults {
    let (job, workflow) = (job.clone(), workflow.clone());
    RunDefaults {
        shell: job.shell.or(workflow.shell),
        working_directory: job.working_directory.or(workflow.working_directory),
    }
}

/// GitHub starts no container for an image that comes out empty.
fn has_image(container: &Field) -> bool {
    !is_empty(container.value.get("image").unwrap_or(container))
}

fn is_empty(field: &Field) -> bool {
    matches!(&field.value, Data::Scalar(value) if value.to_text().is_empty())
}
