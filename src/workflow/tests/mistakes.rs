//! Each mistake gets its code, the exact text at fault, and help.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{read, valid, with_job};
use crate::diagnostic::Diagnostics;
use crate::source::SourceMap;
use crate::workflow::{JobBody, check_call, read_action};

/// Each diagnostic as its code and the text that it points to.
fn summary(text: &str, diagnostics: &Diagnostics) -> Vec<String> {
    let summaries = diagnostics.iter().map(|diagnostic| {
        assert!(diagnostic.help.is_some(), "{diagnostic:?}");
        let span = diagnostic.span.unwrap();
        format!("{}: {}", diagnostic.code, &text[span.start..span.end])
    });
    summaries.collect()
}

#[track_caller]
fn check(text: &str, expected: &[&str]) {
    assert_eq!(summary(text, &read(text).1), expected, "{text}");
}

#[track_caller]
fn check_job(keys: &str, expected: &str) {
    check(&with_job(keys), &[expected]);
}

#[track_caller]
fn check_step(keys: &str, expected: &str) {
    check_job(&format!("steps: [{{ {keys} }}]"), expected);
}

#[test]
fn a_misspelt_name_gets_a_suggestion() {
    for (keys, meant) in [
        ("timeout_minutes: 5", "timeout-minutes"),
        ("Steps: []", "steps"),
        ("strategy: { failfast: true }", "fail-fast"),
        ("needs: tset", "test"),
        ("if: gihub.ref", "github"),
    ] {
        let (_, diagnostics) = read(&with_job(keys));
        let help = diagnostics.iter().next().unwrap().help.clone().unwrap();
        assert_eq!(help, format!("did you mean `{meant}`?"));
    }
}

#[test]
fn keys_and_values_are_checked() {
    check_job("env: { A: 1, a: 2 }", "duplicate-key: a");
    check_job("env: { <<: { A: 1 } }", "merge-key: <<");
    check_job("env: { [a]: 1 }", "wrong-type: [a]");
    check_job("timeout-minutes: '5'", "wrong-type: '5'");
    check_job("continue-on-error: yes", "wrong-type: yes");
    check_job("strategy: { matrix: { a: 1 } }", "wrong-type: 1");
    check_job("container: { options: x }", "missing-key: options");
    check_job("needs: test", "needs-cycle: test");
    check_step("run: a, uses: a/b@v1", "unknown-key: uses");
    check_step("name: a", "missing-key: name");
    check_step("uses: actions/checkout", "invalid-uses: actions/checkout");
    check_step("run: a, id: x }, { run: b, id: X", "duplicate-id: X");
    check("jobs: { a: { runs-on: x } }", &["missing-key: jobs"]);
    check("words", &["wrong-type: words"]);
}

#[test]
fn each_place_offers_its_own_contexts() {
    check_job("if: matrix.a", "context-not-allowed: matrix");
    check_job("if: vars.env == ENV.a", "context-not-allowed: ENV");
    check_job("env: { A: '${{ env.B }}' }", "context-not-allowed: env");
    check_job("name: '${{ always() }}'", "context-not-allowed: always");
    check_job(
        "container: '${{ secrets.A }}'",
        "context-not-allowed: secrets",
    );
    check_step("run: a, if: secrets.A", "context-not-allowed: secrets");
    check_step(
        "uses: 'a/b@${{ vars.A }}'",
        "expression-not-allowed: ${{ vars.A }}",
    );
    valid(&with_job(
        "container: { image: a, credentials: { password: '${{ secrets.A }}' } }",
    ));
}

#[test]
fn every_bad_expression_of_a_script_is_located() {
    check(
        "on: push
jobs:
  test:
    runs-on: gpu
    steps:
      - run: |
          echo é ${{ vars.a }} ${{ hashFile('x') }}
          echo ${{ }}
      - run: >
          echo ${{ matrx.a }}
          and ${{ jobs.a }}",
        &[
            "invalid-expression: hashFile",
            "invalid-expression: ${{ }}",
            "unknown-context: matrx",
            "context-not-allowed: jobs",
        ],
    );
}

#[test]
fn what_a_cluster_cannot_honour_does_not_vanish() {
    check_job("permissions: write-all", "permissions-left-out: write-all");
    check_job("snapshot: image", "key-left-out: snapshot");
    check_job("concurrency: { group: a, queue: max }", "key-left-out: max");
    check_step("run: a, background: true", "unsupported-key: background");
    check_job(
        "if: '${{ false }} '",
        "condition-always-true: '${{ false }} '",
    );
}

#[test]
fn only_the_jobs_of_a_cycle_are_blamed() {
    check(
        "on: push
jobs:
  a: { runs-on: x, needs: [d, b] }
  b: { runs-on: x, needs: a }
  c: { runs-on: x, needs: B }
  d: { runs-on: x }",
        &["needs-cycle: b", "needs-cycle: a"],
    );
}

#[test]
fn a_call_is_held_to_what_its_workflow_declares() {
    let callee = valid(
        "on:
  workflow_call:
    inputs: { gpus: { type: number }, name: { type: string, required: true } }
    secrets: { key: { required: true } }
jobs: { a: { runs-on: x } }",
    );
    let problems = |keys: &str| {
        let text = format!("on: push\njobs: {{ call: {{ uses: ./a.yml, {keys} }} }}");
        let caller = valid(&text);
        let JobBody::Call(call) = &caller.jobs["call"].body else {
            panic!("not a call");
        };
        let mut diagnostics = Diagnostics::default();
        check_call(call, &callee, &mut diagnostics);
        summary(&text, &diagnostics)
    };
    assert!(problems("with: { NAME: 1, gpus: 2 }, secrets: inherit").is_empty());
    assert_eq!(
        problems("with: { nmae: a, gpus: '2' }, secrets: { other: b }"),
        [
            "unknown-input: nmae",
            "missing-input: ./a.yml",
            "wrong-type: '2'",
            "unknown-secret: other",
            "missing-secret: ./a.yml",
        ]
    );
}

#[test]
fn a_composite_step_needs_a_shell_and_has_no_secrets() {
    let text = "runs: { using: composite, steps: [{ run: '${{ secrets.A }}' }] }";
    let mut sources = SourceMap::default();
    let mut diagnostics = Diagnostics::default();
    let file = sources.add("action.yml", text);
    assert!(read_action(file, &sources, &mut diagnostics).is_none());
    assert_eq!(
        summary(text, &diagnostics),
        ["context-not-allowed: secrets", "missing-key: run"]
    );
}

/// YAML in flow style, made of a workflow's words in any arrangement.
fn jumble() -> impl Strategy<Value = String> {
    let words = "steps run uses with if id env needs test strategy matrix include container image \
        secrets outputs inputs type default workflow_call 1 true null '' '${{' '${{vars.é}}' \
        '${{matrix.a}}' \"\\u00a0${{}}\" '${{a}}${{(}}' '!'";
    let word = prop::sample::select(words.split(' ').map(String::from).collect::<Vec<_>>());
    word.clone().prop_recursive(4, 24, 4, move |value| {
        let entry =
            (word.clone(), value.clone()).prop_map(|(key, value)| format!("{key}: {value}"));
        prop_oneof![
            prop::collection::vec(value, 0..3).prop_map(|items| format!("[{}]", items.join(", "))),
            prop::collection::vec(entry, 0..4).prop_map(|keys| format!("{{{}}}", keys.join(", "))),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn nothing_is_dropped_without_an_error(
        key in prop::sample::select(vec!["steps", "strategy", "container", "env", "if", "needs"]),
        value in jumble(),
    ) {
        for text in [
            with_job(&format!("{key}: {value}")),
            format!("on: push\njobs: {{ test: {value} }}"),
            format!("on: {value}\njobs: {{ test: {{ runs-on: a }} }}"),
        ] {
            let (workflow, diagnostics) = read(&text);
            let has_job = workflow.is_some_and(|workflow| workflow.jobs.contains_key("test"));
            prop_assert_eq!(has_job, !diagnostics.has_errors(), "{:?}", summary(&text, &diagnostics));
        }
    }
}
