//! Which parts of the runtime a script carries.

use super::call::paths;
use super::{Call, Container, Function, Word};
use crate::expr::{self, Expr, Value};

pub const CORE: &str = "runtime/core/main";

/// The function with which a script starts.
pub const MAIN: &str = "wf_main";

const EXPRESSIONS: &str = "expressions";
const STEP_OPTIONS: &str = "step-options";
const ON_PUSH: &str = "on-push";
const ON_PULL_REQUEST: &str = "on-pull-request";
const ON_SCHEDULE: &str = "on-schedule";
const ON_DISPATCH: &str = "on-dispatch";

/// What a job may need besides features and functions. `# only-for:` in the core names these.
pub const FACTS: [&str; 6] = [
    EXPRESSIONS,
    STEP_OPTIONS,
    ON_PUSH,
    ON_PULL_REQUEST,
    ON_SCHEDULE,
    ON_DISPATCH,
];

/// The features that are known to make no expression and no step of their own.
const PLAIN_FEATURES: [&str; 3] = ["runtime/inputs", "runtime/modules", "runtime/terms"];

/// Adds what the calls need. Of `about`, a script evaluates only what its callers hand over.
pub fn complete(
    features: &mut Vec<&'static str>,
    about: &[Call],
    body: &[Call],
    in_container: bool,
) {
    let calls = about.iter().chain(body);
    let defining = calls.filter_map(|call| call.function.feature());
    features.extend(defining.filter(|feature| *feature != CORE));

    let handed_over = about
        .iter()
        .filter(|call| matches!(call.function, Function::With | Function::Secret));
    for word in handed_over.chain(body).flat_map(Call::all_words) {
        if needs_evaluator(word) {
            features.push("runtime/evaluator");
        }
        if word
            .expressions()
            .any(|expr| expr.functions().contains(&expr::Function::HashFiles))
        {
            features.push("runtime/hash-files");
        }
    }
    if paths(body).any(|path| changes_with_each_step(&path)) {
        features.push("runtime/step-context");
    }
    if in_container {
        features.extend(body.iter().filter_map(|it| Container::bridge(it.function)));
    }

    let has_own_code = features.iter().any(|it| !PLAIN_FEATURES.contains(it));
    let mut arguments = body.iter().flat_map(|call| &call.arguments);
    if has_own_code || arguments.any(|it| it.flag.is_some()) {
        features.push(STEP_OPTIONS);
    }
    if has_own_code || body.iter().flat_map(Call::all_words).any(may_be_evaluated) {
        features.push(EXPRESSIONS);
    }
    features.extend(about.iter().find_map(event_when_alone));
    let called = about.iter().chain(body).map(|call| call.function);
    let in_core = called.filter(|function| function.feature() == Some(CORE));
    features.extend(in_core.map(Function::name).chain([MAIN]));

    // A fixed order keeps a changed step from moving the runtime around.
    features.sort_unstable();
    features.dedup();
    features.insert(0, CORE);
}

fn may_be_evaluated(word: &Word) -> bool {
    match word {
        Word::Text(text) => text.contains("${{"),
        _ => word.mentions("${{") || word.expressions().next().is_some(),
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

fn changes_with_each_step(path: &[&str]) -> bool {
    let keys = [
        "action",
        "action_status",
        "env",
        "output",
        "path",
        "state",
        "step_summary",
    ];
    match path {
        ["github"] => true,
        ["github", key] => keys.iter().any(|it| it.eq_ignore_ascii_case(key)),
        _ => false,
    }
}

/// A `${{` that is mere text is printed as an expression.
fn needs_evaluator(word: &Word) -> bool {
    word.mentions("${{") || !word.expressions().all(is_simple)
}

/// Whether `wf_evaluate` answers without awk.
fn is_simple(expr: &Expr) -> bool {
    match expr {
        Expr::Literal(Value::Bool(_)) => true,
        Expr::Call(function, _) => function.is_status(),
        Expr::Not(operand) => matches!(**operand, Expr::Call(expr::Function::Cancelled, _)),
        _ => {
            expr.as_path().is_some_and(|path| is_in_table(&path)) && !expr.to_string().contains('[')
        }
    }
}

/// The runtime keeps these paths in a flat table. Payloads and late matrices stay JSON.
fn is_in_table(path: &[&str]) -> bool {
    let is_name = |key: &&str| {
        key.chars()
            .all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
    };
    let lower: Vec<String> = path.iter().map(|key| key.to_lowercase()).collect();
    let lower: Vec<&str> = lower.iter().map(String::as_str).collect();
    path.iter().all(is_name)
        && match lower[..] {
            ["github", key] => key != "event",
            [
                "env" | "secrets" | "vars" | "inputs" | "runner" | "strategy",
                _,
            ]
            | ["job", "status"]
            | ["steps", _, "outcome" | "conclusion"]
            | ["needs" | "jobs", _, "result"]
            | ["steps" | "needs" | "jobs", _, "outputs", _] => true,
            _ => false,
        }
}

#[cfg(test)]
mod tests;
