//! Finds outputs of steps that are read but that nothing here sets, which would silently be empty.

use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::expand::{LeftOut, Outputs, Step, StepBody};
use crate::expr::{Expr, Template};
use crate::site::toml_key;
use crate::source::Span;

/// Checks the steps of a job or of a composite action, with the outputs that it makes of them.
pub fn check_steps(steps: &[Step], outputs: &Outputs, diagnostics: &mut Diagnostics) {
    let of_steps = steps
        .iter()
        .flat_map(|step| expressions(step).map(|expr| (expr, step.span)));
    let of_outputs = outputs
        .values()
        .flat_map(|it| inside(&it.value).map(|expr| (expr, it.span)));
    for (expr, span) in of_steps.chain(of_outputs) {
        for path in expr.paths() {
            if let ["steps", id, "outputs", ref name @ ..] = path[..] {
                check_step_output(steps, id, name.first().copied(), span, diagnostics);
            }
        }
    }
    for step in steps {
        if let StepBody::Composite { steps, outputs, .. } = &step.body {
            check_steps(steps, outputs, diagnostics);
        }
    }
}

fn check_step_output(
    steps: &[Step],
    id: &str,
    name: Option<&str>,
    span: Span,
    diagnostics: &mut Diagnostics,
) {
    let is_named = |step: &&Step| {
        step.id
            .as_ref()
            .is_some_and(|it| it.eq_ignore_ascii_case(id))
    };
    match (steps.iter().find(is_named).map(|step| &step.body), name) {
        (Some(StepBody::BuiltIn { action, .. }), Some(name)) => {
            action.check_output(name, span, diagnostics)
        }
        (Some(StepBody::LeftOut { uses, reason, .. }), _) => {
            let message = format!("this reads an output of `{uses}`, which is left out: {reason}");
            let help = match reason {
                LeftOut::StepByConfig => {
                    "let that step run, or leave out its readers too".to_owned()
                }
                _ => format!(
                    "in wf2slurm.toml, give a script that writes the output to $GITHUB_OUTPUT:\n\
                     [actions]\n\
                     {} = {{ run = \"...\" }}",
                    toml_key(uses)
                ),
            };
            diagnostics.push(
                Diagnostic::new(Code::LeftOutOutput, message)
                    .at(span)
                    .help(help),
            );
        }
        _ => {}
    }
}

/// What a step evaluates in its own scope.
pub fn expressions(step: &Step) -> impl Iterator<Item = &Expr> {
    let mut templates: Vec<&Template> = step.env.values().collect();
    let mut condition = step.condition.as_ref();
    match &step.body {
        StepBody::Run(run) => templates.extend(run.directory.iter().chain([&run.script.value])),
        StepBody::BuiltIn { with, .. } => templates.extend(with.values()),
        StepBody::Composite { action, .. } => templates.extend(action.with.values()),
        StepBody::JavaScript(script) => templates.extend(script.action.with.values()),
        StepBody::LeftOut { .. } | StepBody::Never => (templates, condition) = (Vec::new(), None),
    }
    templates.into_iter().flat_map(inside).chain(condition)
}

pub fn inside(template: &Template) -> impl Iterator<Item = &Expr> {
    template.expressions().map(|(expr, _)| expr)
}
