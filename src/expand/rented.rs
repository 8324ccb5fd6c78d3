//! What a job takes from the earlier one that rents its runner.

use super::Expander;
use super::model::{Job, Labels, Runner, Step, StepBody, Work};
use crate::actions::Rental;
use crate::diagnostic::{Code, Diagnostic};
use crate::expr::{Expr, Part, Template};
use crate::workflow::{Data, Field};

/// These are the same in every job of a workflow.
const SHARED_CONTEXTS: &[&str] = &["github", "inputs", "secrets", "vars"];

#[derive(Default)]
pub struct Rented {
    pub machine_type: Option<String>,
    pub container: Option<Field>,
}

impl Expander<'_, '_> {
    pub(super) fn rented(&mut self, labels: &Labels, job: &Job) -> Rented {
        let Some((runner, step, rental)) = renting_step(labels, job, &self.jobs) else {
            return Rented::default();
        };
        let input = |names: &[&str]| {
            let StepBody::BuiltIn { with, .. } = &step.body else {
                return None;
            };
            let value = names.iter().find_map(|name| with.get(*name))?;
            Some(with_variables(value, step, runner))
        };
        let machine_type = input(rental.machine_type).and_then(|it| it.as_text());
        let (image, span) = (input(rental.image), step.span);

        let container = match image {
            Some(image) if !is_same_in_every_job(&image) => {
                let message = "this image is known only in the job that rents the runner, \
                               so later jobs run without it";
                let warning = Diagnostic::new(Code::IgnoredActionInput, message).at(span);
                self.report(warning.help("give those jobs a `container`"));
                None
            }
            image => image.map(|image| Field {
                value: Data::Template(image),
                span,
            }),
        };
        Rented {
            machine_type,
            container,
        }
    }
}

/// The step behind a label such as `needs.start.outputs.label`.
fn renting_step<'a>(
    labels: &Labels,
    job: &Job,
    earlier_jobs: &'a [Job],
) -> Option<(&'a Runner, &'a Step, &'static Rental)> {
    labels.late.iter().flat_map(paths).find_map(|path| {
        let ["needs", id, "outputs", name] = path[..] else {
            return None;
        };
        let is_it = |it: &&Job| it.scope() == job.scope() && it.id.value.eq_ignore_ascii_case(id);
        let Work::Steps(runner) = &earlier_jobs.iter().find(is_it)?.legs.first()?.work else {
            return None;
        };
        let (_, output) =
            (runner.outputs.iter()).find(|(key, _)| key.eq_ignore_ascii_case(name))?;
        paths(&output.value).find_map(|path| {
            let step = step_behind(&path, runner)?;
            let StepBody::BuiltIn { action, .. } = &step.body else {
                return None;
            };
            Some((&**runner, step, Rental::of(action)?))
        })
    })
}

fn step_behind<'a>(path: &[&str], runner: &'a Runner) -> Option<&'a Step> {
    let ["steps", id, "outputs", _] = path else {
        return None;
    };
    let has_id = |step: &&Step| {
        step.id
            .as_ref()
            .is_some_and(|it| it.eq_ignore_ascii_case(id))
    };
    runner.steps.iter().find(has_id)
}

/// Puts the step's and the job's `env` in the place of `${{ env.NAME }}`.
fn with_variables(value: &Template, step: &Step, runner: &Runner) -> Template {
    let variable = |expr: &Expr| match expr.as_path()?[..] {
        ["env", name] => step.env.get(name).or(runner.env.get(name)),
        _ => None,
    };
    let parts = value.parts().iter().flat_map(|part| match part {
        Part::Expr(expr) => variable(expr).map_or(vec![part.clone()], |it| it.parts().to_vec()),
        Part::Text(_) => vec![part.clone()],
    });
    parts.collect()
}

fn is_same_in_every_job(value: &Template) -> bool {
    paths(value).all(|path| SHARED_CONTEXTS.contains(&path[0]))
}

fn paths(template: &Template) -> impl Iterator<Item = Vec<&str>> {
    template.expressions().flat_map(|(expr, _)| expr.paths())
}
