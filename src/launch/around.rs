//! What a job shows of its needs outside its steps: in its container, and in its names.

use super::{Demand, Need, Place, Value, signs, threads};
use crate::source::Span;
use crate::workflow::{Data, Field};

/// The devices, variables and mounts that a job's `container` is given.
pub fn of_container(container: &Field) -> Vec<Demand> {
    let text = |field: &Field| Some(field.value.to_template()?.printed().into_owned());
    let mut demands = Vec::new();
    let mut ask = |words: &str, need, span| {
        demands.push(demand(format!("the container's {words}"), need, span));
    };

    if let Some(options) = container.value.get("options") {
        // An option in an expression stands between quotes.
        let text = text(options).unwrap_or_default().replace(['\'', '"'], " ");
        let words = Vec::from_iter(text.split_whitespace());
        if let Some((flag, sign)) = signs::in_docker_flags(&words) {
            ask(flag, Need::Sign(sign), options.span);
        }
    }
    let volumes = match container.value.get("volumes").map(|it| &it.value) {
        Some(Data::Sequence(volumes)) => &volumes[..],
        _ => &[],
    };
    for volume in volumes {
        if let Some(sign) = text(volume).and_then(|it| signs::in_volume(&it)) {
            ask("volumes", Need::Sign(sign), volume.span);
        }
    }
    let env = container.value.get("env");
    for (name, field) in env.iter().flat_map(|it| it.value.entries()) {
        let known = field.value.to_template().and_then(|it| it.as_text());
        let value = known.as_deref().map_or_else(Value::unknown, Value::from);
        let sign = signs::in_variable(&name.value, &value).map(Need::Sign);
        let threads = || threads::in_variable(&name.value, &value).map(Need::Threads);
        if let Some(need) = sign.or_else(threads) {
            ask(&name.value, need, field.span);
        }
    }
    demands
}

/// `name` is that of a leg with its workflow and job, such as `ci/test/cuda`.
pub fn of_name(name: &str, span: Span) -> Option<Demand> {
    let need = Need::Sign(signs::in_title(name)?);
    Some(demand(format!("the name {name}"), need, span))
}

fn demand(source: String, need: Need, span: Span) -> Demand {
    Demand {
        need,
        source,
        step: String::new(),
        span,
        through_srun: false,
        place: Place::Step,
    }
}
