//! Makes messages about a built-in workflow point at the call, which the user can change.

use super::scope::paths;
use crate::expr::Template;
use crate::source::Span;
use crate::workflow::{Call, Data, Field, StepBody, StepsJob};

pub fn point_at_caller(job: &mut StepsJob, call: &Call) {
    point_field(&mut job.runs_on, call);
    let fields = job.container.iter_mut().chain(&mut job.timeout_minutes);
    fields.for_each(|field| point_field(field, call));
    for step in &mut job.steps {
        step.span = call.uses.span;
        if let StepBody::Run { script, .. } = &mut step.body {
            script.span = source_of(&script.value, call);
        }
    }
}

fn point_field(field: &mut Field, call: &Call) {
    field.span = match &field.value {
        Data::Template(template) => source_of(template, call),
        _ => call.uses.span,
    };
}

/// The last input that the template reads and the caller gives, or else the call as a whole.
fn source_of(template: &Template, call: &Call) -> Span {
    let given = paths(template).filter_map(|path| match path[..] {
        ["inputs", name] => {
            let mut with = call.with.iter();
            with.find(|(given, _)| given.value.eq_ignore_ascii_case(name))
        }
        _ => None,
    });
    given.last().map_or(call.uses.span, |(_, value)| value.span)
}
