//! `wf_evaluate` answers some expressions from its table, and gives awk only what the others read.

use std::fmt::Write;
use std::process::Command;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::is_simple;
use crate::emit::features::assemble;
use crate::expr::tests::seeded;
use crate::expr::{Expr, Object, Value};
use crate::shell::quote;

/// Where a job keeps strings, and where it keeps values of any type.
#[rustfmt::skip]
const STRINGS: &[&str] = &[
    "env.a", "vars.a", "secrets.a", "github.ref", "runner.os", "job.status",
    "steps.a.outcome", "steps.a.conclusion", "steps.a.outputs.a", "steps.a.outputs.a-b",
    "steps.b.outputs.b", "needs.a.result", "needs.a.outputs.a", "jobs.a.result", "jobs.a.outputs.a",
];
const TYPED: &[&str] = &["inputs.a", "inputs.b", "strategy.a"];
const JSON: &str = r#"{"a": {"b": 0}, "b": "x"}"#;

const TEXTS: &[&str] = &["", "0", "-0", "false", "a b", "é\n", "${{ 1 }}"];
#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "0", "-0", "1", "-7", "0.5", "0.00001", "-0.25", "999999999999999", "1000000000000000",
    "12345678901234567890123", "0.1234567890123456789", "1E+20", "NaN", "-Infinity",
];
#[rustfmt::skip]
const ROOTS: &[&str] = &[
    "env", "ENV", "vars", "secrets", "github", "runner", "job", "steps", "Steps", "needs", "jobs",
    "inputs", "strategy", "matrix",
];
#[rustfmt::skip]
const KEYS: &[&str] = &[
    ".a", ".a", ".A", ".b", ".a-b", ".outputs", ".outputs.a", ".result", ".outcome", ".conclusion",
    ".status", ".event", ".*", "['a']", "['a.b']", "['1']", "[0]",
];
#[rustfmt::skip]
const FORMS: &[&str] = &[
    "X", "X", "X", "X", "X", "!X", "X == Y", "X || Y", "format('{0}.{1}', X, Y)", "toJSON(X)",
    "contains(X, 'steps.a.outcome')",
];
#[rustfmt::skip]
const CONSTANTS: &[(&str, bool)] = &[
    ("true", true), ("false", false), ("always()", true), ("success()", true), ("failure()", false),
    ("cancelled()", false), ("!cancelled()", true), ("!failure()", true), ("!true", false),
];

fn paths() -> impl Strategy<Value = String> {
    let any = (select(ROOTS), vec(select(KEYS), 0..4));
    prop_oneof![
        select(STRINGS).prop_map(str::to_owned),
        select(TYPED).prop_map(str::to_owned),
        any.prop_map(|(root, keys)| root.to_owned() + &keys.concat()),
    ]
    // Rust never folds `env`, the one context whose keys mind letter case.
    .prop_filter("env", |path| {
        !path.starts_with(['e', 'E']) || !path.contains(".A")
    })
}

fn expressions() -> impl Strategy<Value = Expr> {
    (select(FORMS), paths(), paths())
        .prop_map(|(form, x, y)| Expr::parse(&form.replace('Y', &y).replace('X', &x)).unwrap())
}

/// The lines of shell that fill a job's contexts, and those contexts as values.
fn contexts() -> impl Strategy<Value = (String, Object)> {
    let typed = prop_oneof![
        4 => select(NUMBERS).prop_map(|text| ("number", text)),
        1 => select(&["true", "false"][..]).prop_map(|text| ("boolean", text)),
    ];
    let strings = vec(select(TEXTS).prop_map(|it| ("string", it)), STRINGS.len());
    (strings, vec(typed, TYPED.len())).prop_map(|(strings, typed)| {
        let mut script = format!("wf_set - matrix '{JSON}' 0 json\n");
        writeln!(script, "wf_set github event '{JSON}' 1 json").unwrap();
        let mut entries = Vec::new();
        let values = strings.into_iter().chain(typed);
        for (path, (kind, text)) in STRINGS.iter().chain(TYPED).zip(values) {
            let (quoted, (parent, key)) = (quote(text), path.rsplit_once('.').unwrap());
            script += &match parent {
                "env" => format!("wf_set_env {key} {quoted} 0\n"),
                _ => format!("wf_set {parent} {key} {quoted} 0 {kind}\n"),
            };
            let typed = Value::from_json(text).filter(|_| kind != "string");
            entries.push((*path, typed.unwrap_or_else(|| text.into())));
        }
        let json = Value::from_json(JSON).unwrap();
        entries.extend([("matrix", json.clone()), ("github.event", json)]);
        (script, nested(&entries))
    })
}

/// Makes objects within objects of values by their paths.
fn nested(entries: &[(&str, Value)]) -> Object {
    let mut object = Object::new();
    for (path, value) in entries {
        let Some((key, _)) = path.split_once('.') else {
            object.insert(*path, value.clone());
            continue;
        };
        let below = entries.iter().filter_map(|(path, value)| {
            Some((path.strip_prefix(key)?.strip_prefix('.')?, value.clone()))
        });
        object.insert(key, nested(&below.collect::<Vec<_>>()).into());
    }
    object
}

#[derive(Debug, PartialEq)]
struct Answer {
    text: String,
    is_true: bool,
    is_from_table: bool,
}

fn ask_shell(contexts: &str, expressions: &[Expr]) -> Vec<Answer> {
    let runtime = assemble(["runtime/evaluator"]).unwrap().concat();
    let questions = r#"
        set -u
        for expression; do
          for mode in text test; do
            wf_evaluate "$mode" "$expression" && printf '%s\0' "$REPLY"
          done
          (WF_EVALUATOR='' && wf_evaluate text "$expression") 2>/dev/null
          printf '%s\0' $?
        done
    "#;
    let output = Command::new("bash")
        .args(["-c", &format!("{runtime}{contexts}{questions}"), "bash"])
        .args(expressions.iter().map(Expr::to_string))
        .output()
        .unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    let printed = String::from_utf8(output.stdout).unwrap();
    let fields: Vec<&str> = printed.split_terminator('\0').collect();
    assert_eq!(fields.len(), 3 * expressions.len());
    let answer = |fields: &[&str]| Answer {
        text: fields[0].to_owned(),
        is_true: fields[1] == "true",
        is_from_table: fields[2] == "0",
    };
    fields.chunks(3).map(answer).collect()
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn the_shell_answers_as_rust_does_and_needs_awk_just_where_rust_says(
        (script, contexts) in contexts(),
        expressions in vec(expressions(), 1..80),
    ) {
        for (expr, answer) in expressions.iter().zip(ask_shell(&script, &expressions)) {
            let Ok(folded) = expr.fold(&contexts) else { continue };
            let value = folded.as_value().unwrap();
            let expected = Answer {
                text: value.to_text(),
                is_true: value.truthy(),
                is_from_table: is_simple(expr),
            };
            prop_assert_eq!(answer, expected, "{}", expr);
        }
    }
}

#[test]
fn constants_and_status_functions_need_awk_just_where_rust_says() {
    let parse = |(text, _): &(&str, bool)| Expr::parse(text).unwrap();
    let expressions: Vec<Expr> = CONSTANTS.iter().map(parse).collect();
    let answers = ask_shell("", &expressions);
    for ((expr, answer), (_, truth)) in expressions.iter().zip(answers).zip(CONSTANTS) {
        let expected = Answer {
            text: truth.to_string(),
            is_true: *truth,
            is_from_table: is_simple(expr),
        };
        assert_eq!(answer, expected, "{expr}");
    }
}
