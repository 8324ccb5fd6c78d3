//! GitHub's own test cases, from the `actions/languageservices` repository.

use std::collections::BTreeMap;
use std::fs;

use serde::Deserialize;

use super::{awk, object};
use crate::expr::{Expr, Object, Value};
use crate::testing::shared_dir;

#[derive(Debug, Deserialize)]
struct Case {
    expr: String,
    #[serde(default)]
    contexts: serde_json::Map<String, serde_json::Value>,
    result: Option<Outcome>,
    err: Option<Outcome>,
}

#[derive(Debug, Deserialize)]
struct Outcome {
    kind: String,
    #[serde(default)]
    value: serde_json::Value,
}

impl Case {
    fn contexts(&self) -> Object {
        object(&serde_json::to_string(&self.contexts).unwrap())
    }

    fn value(&self) -> Option<Value> {
        Value::from_json(&self.result.as_ref()?.value.to_string())
    }

    fn fails_in_evaluation(&self) -> bool {
        self.err
            .as_ref()
            .is_some_and(|error| error.kind == "evaluation")
    }
}

fn cases() -> Vec<Case> {
    let Some(folder) = shared_dir("conformance/expressions") else {
        return Vec::new();
    };
    let mut cases = Vec::new();
    for file in fs::read_dir(folder).unwrap() {
        let text = fs::read_to_string(file.unwrap().path()).unwrap();
        let groups: BTreeMap<String, Vec<Case>> = serde_json::from_str(&text).unwrap();
        cases.extend(groups.into_values().flatten());
    }
    assert!(cases.len() >= 1020, "only {} cases", cases.len());
    cases
}

#[test]
fn rust_gives_every_result_and_error() {
    for case in cases() {
        let contexts = case.contexts();
        let names_exist = |expr: &Expr| {
            expr.paths()
                .iter()
                .all(|path| contexts.get(path[0]).is_some())
        };
        let parsed = Expr::parse(&case.expr).ok().filter(names_exist);
        let valid = case.result.is_some() || case.fails_in_evaluation();
        assert_eq!(parsed.is_some(), valid, "{case:?}");

        let folded = parsed.and_then(|expr| expr.fold(&contexts).ok());
        assert_eq!(folded, case.value().map(Expr::Literal), "{case:?}");
    }
}

#[test]
fn awk_gives_every_result_and_evaluation_error() {
    // The memory limit guards the compiler. At run time, the job's allocation is the limit.
    let is_memory = |error: &Outcome| error.value.to_string().contains("memory");
    for case in cases() {
        if case.result.is_some() || (case.fails_in_evaluation() && !case.err.iter().any(is_memory))
        {
            for answer in awk::ask(&awk::records(&case.contexts()), "value", &case.expr) {
                assert_eq!(answer.value(), case.value(), "{case:?} gave {answer:?}");
            }
        }
    }
}
