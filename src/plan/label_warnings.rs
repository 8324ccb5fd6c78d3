//! Warns of labels that may stand for another machine than the job asks for. Each label gets one warning.

use super::resources::{Request, known_in_part};
use super::{Planner, Resources};
use crate::diagnostic::{Code, Diagnostic};
use crate::expand::Labels;
use crate::expr::{Expr, Function, Template};
use crate::site::{Site, heading, is_generic_label, known_label, other_processor};
use crate::workflow::{Event, InputKind};

impl Planner<'_> {
    pub(super) fn warn_of_labels(&mut self, labels: &Labels, request: &Request, got: &Resources) {
        let (workflow, folder) = request.job.split_once('/').unwrap_or_default();
        let of_job = self.site.job(workflow, folder);
        let mut warnings = Vec::new();
        if !got.chooses_nodes {
            warnings.extend(labels.known.iter().find_map(|it| for_other_processor(it)));
        }
        if got.gpus == 0 && of_job.is_none_or(|table| table.gpus.is_none()) {
            warnings.extend(self.unknown_labels(labels));
        }
        for warning in warnings {
            self.diagnostics.push_once(warning.at(labels.span));
        }
    }

    fn unknown_labels(&self, labels: &Labels) -> Vec<Diagnostic> {
        if labels.late.is_empty() {
            return Vec::from_iter(unknown_among(&labels.known, self.site).map(unknown));
        }
        if labels.late.iter().any(|it| known_in_part(it).is_some()) {
            return Vec::new();
        }

        let mut values = Vec::from_iter(labels.rented_type.clone());
        for expr in labels.late.iter().filter_map(Template::as_expression) {
            values.extend(shown_values(expr, &self.workflow.events));
        }
        if values.is_empty() && self.site.labels.is_empty() {
            return vec![unknown_until_submitted()];
        }
        let warning = |value: &String| {
            let all = [labels.known.clone(), labels_in_value(value)].concat();
            unknown_among(&all, self.site).map(unknown)
        };
        values.iter().filter_map(warning).collect()
    }
}

/// The label to ask about, unless one of them already tells what the machine has.
fn unknown_among<'a>(labels: &'a [String], site: &Site) -> Option<&'a String> {
    // A site may label its own GPU machines `ubuntu-latest`.
    let is_own = labels
        .iter()
        .any(|it| it.eq_ignore_ascii_case("self-hosted"));
    let is_shared =
        |label: &str| is_generic_label(label) || (is_own && label.starts_with("ubuntu-"));
    let (shared, telling): (Vec<_>, Vec<_>) = labels.iter().partition(|it| is_shared(it));
    let candidates = if telling.is_empty() { shared } else { telling };

    let is_settled = |label: &&String| {
        site.label(label).is_some() || (!is_shared(label) && known_label(label).is_some())
    };
    match candidates.iter().any(is_settled) {
        true => None,
        false => candidates.first().copied(),
    }
}

/// The values that the workflow shows for an expression: its literals, and its inputs' defaults and choices.
fn shown_values(expr: &Expr, events: &[Event]) -> Vec<String> {
    let mut values = match (expr, expr.as_path().as_deref()) {
        (Expr::Literal(value), _) => vec![value.to_text()],
        (Expr::Logical(..) | Expr::Call(Function::FromJson, _), _) => {
            let operands = expr.operands();
            operands.flat_map(|it| shown_values(it, events)).collect()
        }
        (_, Some(["inputs", name] | ["github", "event", "inputs", name])) => {
            values_of_input(name, events)
        }
        _ => Vec::new(),
    };
    values.retain(|value| !value.is_empty());
    values
}

fn values_of_input(name: &str, events: &[Event]) -> Vec<String> {
    let mut values = Vec::new();
    let inputs = events.iter().flat_map(|event| &event.inputs);
    for input in inputs.filter(|it| it.name.value.eq_ignore_ascii_case(name)) {
        let default = input.default.as_ref().and_then(|it| it.value.as_value());
        values.extend(default.map(|value| value.to_text()));
        if let InputKind::Choice(choices) = &input.kind {
            values.extend(choices.iter().cloned());
        }
    }
    values
}

/// A value is one label, or a list of them in JSON.
fn labels_in_value(value: &str) -> Vec<String> {
    let labels =
        serde_json::from_str(value).or_else(|_| serde_json::from_str(value).map(|it| vec![it]));
    labels.unwrap_or_else(|_| vec![value.to_owned()])
}

fn unknown(label: &String) -> Diagnostic {
    let message =
        format!("the label `{label}` is unknown, so its jobs get no GPU or other accelerator");
    let table = heading("labels", label);
    Diagnostic::new(Code::UnknownLabel, message).help(format!(
        "say how many it has in wf2slurm.toml, even if none:\n\n{table}\ngpus = 0"
    ))
}

fn unknown_until_submitted() -> Diagnostic {
    let message = "`runs-on` is known only at submit time, so the job gets a GPU only if its label then names one";
    Diagnostic::new(Code::UnknownLabel, message).help(
        "say what your labels have in wf2slurm.toml, for example:\n\n[labels.big-box]\ngpus = 1",
    )
}

fn for_other_processor(label: &str) -> Option<Diagnostic> {
    let processor = other_processor(label)?;
    let message =
        format!("the label `{label}` is for {processor} processors, but its jobs may get any node");
    let help = format!(
        "choose such nodes in wf2slurm.toml, or set `skip = true` there:\n\n{}\nconstraint = \"…\"",
        heading("labels", label)
    );
    Some(Diagnostic::new(Code::OtherProcessor, message).help(help))
}
