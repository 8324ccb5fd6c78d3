//! Finds GPUs that a workflow picks by number, and that its allocation does not reach.
//!
//! The numbers are those of the machine that it was written for. Here they name another job's GPUs,
//! or none, and a test suite that finds no GPU often skips its tests and passes.

use super::Resources;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::expand::{Runner, Step, StepBody, Variables};
use crate::expr::{Part, Template};
use crate::launch::NUMBERED_DEVICES;
use crate::site::heading;
use crate::source::Span;
use crate::workflow::Field;

/// A list of devices that one of the variables is set to.
struct Choice {
    variable: &'static str,
    highest: u64,
    span: Span,
}

/// `job` is the job's name in the config.
pub fn check(runner: &Runner, resources: &Resources, job: &str, diagnostics: &mut Diagnostics) {
    let is_sized_later = !runner.labels.late.is_empty() || !resources.late.is_empty();
    if is_sized_later {
        return;
    }
    let mut choices = in_variables(&runner.env, runner.labels.span);
    choices.extend(runner.container.iter().flat_map(in_container));
    choices.extend(in_steps(&runner.steps));

    let furthest = choices.iter().max_by_key(|choice| choice.highest);
    if let Some(choice) = furthest.filter(|choice| choice.highest >= resources.gpus) {
        diagnostics.push(out_of_reach(choice, resources.gpus, job));
    }
}

fn in_container(container: &Field) -> Vec<Choice> {
    let mut choices = Vec::new();
    if let Some(options) = container.value.get("options") {
        let text = options.value.to_template().unwrap_or_default();
        choices.extend(in_text(&text, options.span));
    }
    let env = container.value.get("env");
    for (name, field) in env.iter().flat_map(|env| env.value.entries()) {
        let value = field.value.to_template().unwrap_or_default();
        choices.extend(in_variable(&name.value, &value, field.span));
    }
    choices
}

fn in_steps(steps: &[Step]) -> Vec<Choice> {
    let mut choices = Vec::new();
    for step in steps {
        choices.extend(in_variables(&step.env, step.span));
        match &step.body {
            StepBody::Run(run) => choices.extend(in_text(&run.script.value, step.span)),
            StepBody::Composite { steps, .. } => choices.extend(in_steps(steps)),
            _ => {}
        }
    }
    choices
}

fn in_variables(env: &Variables, span: Span) -> Vec<Choice> {
    env.iter()
        .filter_map(|(name, value)| in_variable(name, value, span))
        .collect()
}

fn in_variable(name: &str, value: &Template, span: Span) -> Option<Choice> {
    Some(Choice {
        variable: NUMBERED_DEVICES.iter().find(|(known, _)| *known == name)?.0,
        highest: highest_number(&value.as_text()?)?,
        span,
    })
}

/// Each `NAME=0,1` in a script or among Docker's options.
fn in_text(template: &Template, span: Span) -> Vec<Choice> {
    let mut choices = Vec::new();
    let texts = template.parts().iter().filter_map(|part| match part {
        Part::Text(text) if NUMBERED_DEVICES.iter().any(|(name, _)| text.contains(name)) => {
            Some(text)
        }
        _ => None,
    });
    let lines = texts.flat_map(|text| text.lines()).map(str::trim_start);
    for line in lines.filter(|line| !line.starts_with('#')) {
        for (variable, _) in NUMBERED_DEVICES {
            let values = line.split(variable).skip(1);
            let values = values.filter_map(|rest| rest.strip_prefix('='));
            choices.extend(values.filter_map(highest_number).map(|highest| Choice {
                variable,
                highest,
                span,
            }));
        }
    }
    choices
}

/// Of the list that the text starts with.
fn highest_number(text: &str) -> Option<u64> {
    let text = text.trim_start_matches(['"', '\'']);
    let mut pieces = text.split(|c: char| !c.is_ascii_digit() && c != ',');
    let numbers = pieces.next()?.split(',');
    numbers.filter_map(|number| number.parse().ok()).max()
}

fn out_of_reach(choice: &Choice, gpus: u64, job: &str) -> Diagnostic {
    let message = format!(
        "`{}` names device {}, but the job asks for {gpus}, numbered from 0",
        choice.variable, choice.highest
    );
    let help = format!(
        "leave the variable to Slurm, or ask for enough in wf2slurm.toml:\n\n{}\ngpus = {}",
        heading("jobs", job),
        choice.highest.saturating_add(1)
    );
    Diagnostic::new(Code::DeviceNotAllocated, message)
        .at(choice.span)
        .help(help)
}
