//! Which parts of the runtime a script carries.

use super::call::paths;
use super::{Call, Container, Function, Word};
use crate::expr::{self, Expr, Value};

pub const CORE: &str = "runtime/core/main";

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
        if features.contains(&"runtime/actions/setup/python") {
            features.push("runtime/container/python");
        }
    }

    // A fixed order keeps a changed step from moving the runtime around.
    features.sort_unstable();
    features.dedup();
    features.insert(0, CORE);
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
