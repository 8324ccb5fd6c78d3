//! Every matrix here is also expanded by `templates/driver/matrix.awk`, which must agree.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::{Combination, MatrixError, legs};
use crate::expand::names::{make_unique, slug};
use crate::expr::Value;
use crate::expr::tests::{awk, seeded};

fn expand(json: &str) -> Result<Vec<Combination>, MatrixError> {
    let legs = legs(&Value::from_json(json).unwrap());
    let line = |leg: &Combination| {
        format!(
            "{}\t{}",
            leg.name,
            Value::from(leg.values.clone()).to_json()
        )
    };
    let expected = match &legs {
        Ok(legs) => Ok(legs.iter().map(line).collect::<Vec<_>>().join("\n")),
        Err(error) => Err(error.to_string()),
    };
    for answer in awk::ask(&awk::record("json", "0 - it", json), "matrix", "it") {
        assert_eq!(
            answer.body().map(str::to_owned).map_err(str::to_owned),
            expected,
            "{json}"
        );
    }
    legs
}

#[track_caller]
fn check_values(json: &str, expected: &str) {
    let legs = expand(json)
        .unwrap()
        .into_iter()
        .map(|leg| leg.values.into());
    let values = Value::from(legs.collect::<Vec<Value>>());
    assert_eq!(
        values.to_json(),
        Value::from_json(expected).unwrap().to_json()
    );
}

#[track_caller]
fn check_names(json: &str, expected: &[&str]) {
    let names: Vec<_> = expand(json)
        .unwrap()
        .into_iter()
        .map(|leg| leg.name)
        .collect();
    assert_eq!(names, expected);
}

fn cube(axes: usize, values: usize) -> String {
    let values: Vec<_> = (0..values).collect();
    (0..axes)
        .map(|axis| format!("a{axis}: {values:?},"))
        .collect()
}

#[test]
fn the_last_axis_varies_fastest() {
    check_values(
        "{a: [1, 2], b: [3, 4]}",
        "[{a: 1, b: 3}, {a: 1, b: 4}, {a: 2, b: 3}, {a: 2, b: 4}]",
    );
}

#[test]
fn include_extends_only_original_legs_and_never_changes_an_axis() {
    check_values(
        "{a: [1, 2], include: [{x: 1}, {a: 2, x: 2}, {y: 1, a: 3}, {a: 3, z: 1}, {a: 1}]}",
        "[{a: 1, x: 1}, {a: 2, x: 2}, {a: 3, y: 1}, {a: 3, z: 1}]",
    );
    check_values("{include: [{a: 1}, {b: 2}]}", "[{a: 1}, {b: 2}]");
}

#[test]
fn exclude_matches_loosely_and_before_include() {
    check_values(
        "{cc: [{id: 'gcc', v: 12}, {id: 'icc', v: 3}], exclude: [{CC: {v: '12'}}],
          include: [{cc: {id: 'GCC'}}]}",
        "[{cc: {id: 'icc', v: 3}}, {cc: {id: 'GCC'}}]",
    );
}

#[test]
fn mistakes_are_refused() {
    use MatrixError::*;
    let cases = [
        ("[1]", NotAMapping),
        ("{a: 1}", NotAList("a".into())),
        ("{a: []}", EmptyAxis("a".into())),
        ("{include: [{}]}", BadEntry("include".into())),
        ("{a: [1], exclude: [1]}", BadEntry("exclude".into())),
        (
            "{a: [1], include: [{b: 1}], exclude: [{b: 1}]}",
            UnknownExcludeKey("b".into()),
        ),
        ("{include: []}", NoLegs),
        ("{a: [1], exclude: [{a: 1}]}", NoLegs),
    ];
    for (json, error) in cases {
        assert_eq!(expand(json), Err(error));
    }
}

#[test]
fn the_limit_counts_legs_after_exclude_and_include() {
    let count = |members: String| expand(&format!("{{{members}}}")).map(|legs| legs.len());
    assert_eq!(count(cube(9, 2) + "exclude: [{a0: 0}]"), Ok(256));
    assert_eq!(
        count(cube(2, 16) + "include: [{a0: 99}]"),
        Err(MatrixError::TooManyLegs)
    );
    assert_eq!(count(cube(3, 10)), Err(MatrixError::TooManyLegs));
    assert_eq!(count(cube(12, 10)), Err(MatrixError::TooManyCombinations));
    assert_eq!(count(cube(70, 2)), Err(MatrixError::TooManyCombinations));
}

#[test]
fn a_unique_name_key_names_the_legs() {
    check_names(
        "{include: [{n: 1, name: 'One GPU'}, {n: 8, name: 'Node'}]}",
        &["One-GPU", "Node"],
    );
    check_names(
        "{include: [{name: 'a', n: 1}, {name: 'a', n: 8}]}",
        &["1", "8"],
    );
    check_names("{include: [{n: 1, name: 'a'}, {n: 8}]}", &["1", "8"]);
}

#[test]
fn otherwise_the_fewest_values_do() {
    check_names(
        "{os: ['linux'], py: ['3.11', '3.12'], cuda: ['cu118', 'cu124'], include: [{n: 1}]}",
        &["3.11-cu118", "3.11-cu124", "3.12-cu118", "3.12-cu124"],
    );
    check_names(
        "{cc: [{id: 'gcc', v: 12}, {id: 'gcc', v: 13}]}",
        &["12", "13"],
    );
    check_names(
        "{flags: ['', '--fast -O2', ['a', 'b']]}",
        &["default", "fast--O2", "a-b"],
    );
    check_names("{py: ['3.11'], cuda: ['cu124']}", &["3.11"]);
}

#[test]
fn clashing_names_get_a_suffix() {
    check_names(
        "{v: ['a/b', 'A b', 'a-b-2', 'Makefile', '..', '日本']}",
        &[
            "a-b",
            "A-b-3",
            "a-b-2",
            "Makefile-2",
            "default",
            "default-2",
        ],
    );
    let long = slug(&"x".repeat(100));
    assert_eq!(
        make_unique(vec![long.clone(), long.clone()]),
        [long, "x".repeat(58) + "-2"]
    );
}

fn matrices() -> impl Strategy<Value = String> {
    const VALUES: &[&str] = &[
        "1",
        "'1'",
        "2",
        "true",
        "null",
        "''",
        "'x'",
        "'X'",
        "'x-2'",
        "'-.é y/'",
        "'makefile'",
        "[1, 'x']",
        "{k: 1}",
        "{k: 2, name: 'z'}",
    ];
    let member = |keys: &'static [&str]| {
        (select(keys), select(VALUES)).prop_map(|(k, v)| format!("{k}: {v},"))
    };
    let entries = |keys| {
        let entry =
            vec(member(keys), 1..3).prop_map(|members| format!("{{{}}},", members.concat()));
        vec(entry, 0..3).prop_map(|entries| entries.concat())
    };
    let axis = || vec(select(VALUES), 1..4).prop_map(|values| values.join(","));
    let parts = (
        axis(),
        axis(),
        entries(&["a", "B", "c", "name"]),
        entries(&["a", "b"]),
    );
    parts.prop_map(|(a, b, include, exclude)| {
        format!("{{a: [{a}], b: [{b}], include: [{include}], exclude: [{exclude}]}}")
    })
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn both_expanders_give_the_same_safe_and_unique_names(json in matrices()) {
        let mut seen = std::collections::HashSet::from(["makefile".to_owned()]);
        for leg in expand(&json).unwrap_or_default() {
            prop_assert_eq!(&slug(&leg.name), &leg.name);
            prop_assert!(seen.insert(leg.name.to_lowercase()));
        }
    }
}
