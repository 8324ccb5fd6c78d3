//! Follows outputs from job to job, to find those that are read but that no job here sets.

use super::outputs::{expressions, inside};
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::expand::{Caller, Job, LeftOut, Leg, Work, Workflow};
use crate::expr::{Expr, Template};

/// Checks that a job reads no output of one that is left out.
pub fn check_needs(job: &Job, workflow: &Workflow, diagnostics: &mut Diagnostics) {
    if job.needs.is_empty() || workflow.jobs.iter().all(|it| it.left_out.is_none()) {
        return;
    }
    let expressions = of_job(job);
    for path in expressions.iter().flat_map(Expr::paths) {
        let ["needs", id, "outputs", ref name @ ..] = path[..] else {
            continue;
        };
        let is_needed = |other: &&Job| job.needs_of_condition().any(|it| *it == other.id.value);
        let needed = find(workflow, job.scope(), id).filter(is_needed);
        let source = needed.and_then(|it| left_out_source(it, name.first().copied(), workflow));
        if let Some((id, reason)) = source {
            let message =
                format!("this job reads the outputs of `{id}`, which is left out: {reason}");
            let error = Diagnostic::new(Code::LeftOutOutput, message).at(job.id.span);
            diagnostics.push(error.help("let that job run, or skip this one too in wf2slurm.toml"));
        }
    }
}

/// Whether anything that runs here can see the job's outputs.
pub fn have_reader(job: &Job, workflow: &Workflow) -> bool {
    let is_reader = |other: &Job| {
        other.left_out.is_none()
            && other.scope() == job.scope()
            && other.needs_of_condition().any(|it| *it == job.id.value)
    };
    let caller_hands_on = job.callers.last().is_some_and(|it| !it.outputs.is_empty());
    caller_hands_on || workflow.jobs.iter().any(is_reader)
}

fn find<'w>(workflow: &'w Workflow, scope: &str, id: &str) -> Option<&'w Job> {
    let mut jobs = workflow.jobs.iter();
    jobs.find(|job| job.scope() == scope && job.id.value.eq_ignore_ascii_case(id))
}

/// The id of the job that would have set the output, and why it is left out.
/// With no `name`, any output counts.
fn left_out_source<'w>(
    job: &'w Job,
    name: Option<&str>,
    workflow: &'w Workflow,
) -> Option<(&'w str, LeftOut)> {
    if let Some(reason) = job.left_out {
        return Some((&job.id.value, reason));
    }
    let of_leg = |leg: &Leg| match &leg.work {
        Work::Call(caller) => left_out_inside(caller, name, workflow),
        _ => None,
    };
    // One leg that sets it is enough.
    let sources: Option<Vec<_>> = job.legs.iter().map(of_leg).collect();
    sources?.pop()
}

fn left_out_inside<'w>(
    caller: &Caller,
    name: Option<&str>,
    workflow: &'w Workflow,
) -> Option<(&'w str, LeftOut)> {
    let source_of = |path: Vec<&str>| match path[..] {
        ["jobs", id, "outputs", ref name @ ..] => {
            let inner = find(workflow, &caller.path, id)?;
            Some(left_out_source(inner, name.first().copied(), workflow))
        }
        _ => None,
    };
    let outputs = caller.outputs.iter();
    let mut read =
        outputs.filter(|(key, _)| name.is_none_or(|name| key.eq_ignore_ascii_case(name)));
    // One job that sets it is enough, as in `jobs.linux.outputs.x || jobs.windows.outputs.x`.
    read.find_map(|(_, output)| {
        let paths = inside(&output.value).flat_map(Expr::paths);
        let sources: Option<Vec<_>> = paths.filter_map(source_of).collect();
        sources?.pop()
    })
}

fn of_job(job: &Job) -> Vec<Expr> {
    let strategy = &job.strategy;
    let settings = [
        &strategy.late_matrix,
        &strategy.fail_fast,
        &strategy.max_parallel,
    ];
    let of_settings = settings.into_iter().flatten().flat_map(inside);
    let mut found: Vec<Expr> = of_settings.chain(&job.condition).cloned().collect();
    found.extend(job.legs.iter().flat_map(of_leg));
    found
}

fn of_leg(leg: &Leg) -> Vec<Expr> {
    let mut found: Vec<Expr> = Vec::new();
    let mut templates: Vec<&Template> = leg.concurrency.iter().map(|it| &it.group).collect();
    match &leg.work {
        Work::Steps(runner) => {
            templates.extend(runner.env.values().chain(&runner.labels.late));
            templates.extend(runner.timeout.iter().chain(&runner.continue_on_error));
            templates.extend(runner.outputs.values().map(|output| &output.value));
            found.extend(runner.steps.iter().flat_map(expressions).cloned());
            if let Some(container) = &runner.container {
                found.extend(inside(&container.value.to_json_template()).cloned());
            }
        }
        Work::Call(caller) => {
            templates.extend(caller.inputs.iter().map(|input| &input.value));
            templates.extend(caller.secrets.iter().flat_map(|secrets| secrets.values()));
        }
        Work::Never => {}
    }
    found.extend(templates.into_iter().flat_map(inside).cloned());
    found
}
