//! What a job does, as far as that decides how much of the core its script carries.

use super::{CORE, Call, Function, Word};

/// Something may be evaluated, or read from a context.
const EXPRESSIONS: &str = "expressions";
/// A step may have more than a title and a script.
const STEP_OPTIONS: &str = "step-options";
const ON_PUSH: &str = "on-push";
const ON_PULL_REQUEST: &str = "on-pull-request";
const ON_SCHEDULE: &str = "on-schedule";
const ON_DISPATCH: &str = "on-dispatch";

/// The config's `setup` runs in the job's own shell, and names a function of ours.
pub const CALLS_ANYTHING: &str = "calls-anything";

/// Those that `# only-for:` may name.
#[cfg(test)]
pub const FACTS: [&str; 6] = [
    EXPRESSIONS,
    STEP_OPTIONS,
    ON_PUSH,
    ON_PULL_REQUEST,
    ON_SCHEDULE,
    ON_DISPATCH,
];

/// These are known to make no expression and no step of their own. Any other feature may.
const PLAIN_FEATURES: [&str; 5] = [
    CORE,
    "runtime/inputs",
    "runtime/launch/srun",
    "runtime/modules",
    "runtime/terms",
];

/// The facts that hold for a leg, and the functions of the core that it calls.
pub(super) fn of(features: &[&str], about: &[Call], body: &[Call]) -> Vec<&'static str> {
    let called = about.iter().chain(body).map(|call| call.function);
    let in_core = called.filter(|function| function.feature() == Some(CORE));
    let mut facts: Vec<&str> = in_core.map(Function::name).collect();

    let has_own_code = features.iter().any(|it| !PLAIN_FEATURES.contains(it));
    let with_options = body.iter().filter(|call| call.function != Function::Srun);
    let mut arguments = with_options.flat_map(|call| &call.arguments);
    if has_own_code || arguments.any(|it| it.flag.is_some()) {
        facts.push(STEP_OPTIONS);
    }
    if has_own_code || body.iter().flat_map(Call::all_words).any(may_be_evaluated) {
        facts.push(EXPRESSIONS);
    }
    let setups = body.iter().filter(|call| call.function == Function::Setup);
    if setups.flat_map(Call::all_words).any(|it| has(it, "wf_")) {
        facts.push(CALLS_ANYTHING);
    }
    facts.extend(about.iter().find_map(event_when_alone));

    facts.sort_unstable();
    facts.dedup();
    facts
}

fn may_be_evaluated(word: &Word) -> bool {
    has(word, "${{") || word.expressions().next().is_some()
}

fn has(word: &Word, wanted: &str) -> bool {
    match word {
        Word::Text(text) => text.contains(wanted),
        _ => word.mentions(wanted),
    }
}

/// A script that runs alone makes up the payload of the event that ends its `wf_workflow`.
fn event_when_alone(call: &Call) -> Option<&'static str> {
    let (Function::Workflow, Word::Text(event)) = (call.function, call.all_words().last()?) else {
        return None;
    };
    match event.as_str() {
        "push" => Some(ON_PUSH),
        "pull_request" | "pull_request_target" => Some(ON_PULL_REQUEST),
        "schedule" => Some(ON_SCHEDULE),
        "workflow_dispatch" => Some(ON_DISPATCH),
        _ => None,
    }
}
