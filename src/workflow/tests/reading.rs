//! What a valid file becomes.

use super::{read, valid, with_job};
use crate::diagnostic::Diagnostics;
use crate::expr::Value;
use crate::source::SourceMap;
use crate::workflow::{ActionRuns, InputKind, JobBody, read_action};

fn condition(written: &str) -> Option<String> {
    let workflow = valid(&with_job(&format!("if: {written}")));
    let condition = workflow.jobs["test"].condition.as_ref()?;
    Some(condition.value.to_string())
}

#[test]
fn a_condition_is_one_expression_however_it_is_written() {
    assert_eq!(condition("vars.a").unwrap(), "vars.a");
    assert_eq!(condition("'${{ vars.a }}'").unwrap(), "vars.a");
    assert_eq!(condition("False").unwrap(), "false");
    assert_eq!(condition("\"${{ 'false' }}\"").unwrap(), "false");
    assert_eq!(
        condition("'${{ vars.a }} == 1'").unwrap(),
        "format('{0} == 1', vars.a)"
    );
    assert_eq!(condition("' '"), None);
    assert_eq!(condition("null"), None);
}

#[test]
fn variables_become_text_and_matrix_values_keep_their_types() {
    let keys = "env: { A: 3.10, B: null, C: TRUE }, strategy: { matrix: { a: [3.10, TRUE] } }";
    let workflow = valid(&with_job(keys));
    let job = &workflow.jobs["test"];
    let JobBody::Steps(body) = &job.body else {
        panic!("not a job with steps");
    };
    let env = body.env.as_ref().unwrap().value.as_value().unwrap();
    assert_eq!(env.to_json(), r#"{"A":"3.1","B":"","C":"true"}"#);
    let strategy = job.strategy.as_ref().unwrap().value.as_value().unwrap();
    assert_eq!(strategy.to_json(), r#"{"matrix":{"a":[3.1,true]}}"#);
}

#[test]
fn needs_ignore_letter_case_and_repeats() {
    let workflow = valid(
        "on: push
jobs:
  Lint: { runs-on: a }
  test: { runs-on: a, needs: [lint, LINT] }",
    );
    let needs = workflow.jobs["test"].needs.iter();
    assert_eq!(needs.map(|it| &it.value).collect::<Vec<_>>(), ["Lint"]);
}

#[test]
fn an_error_in_a_job_costs_only_that_job() {
    let jobs = "jobs: { a: { runs-on: x, step: [] }, b: { runs-on: x, needs: a } }";
    let workflow = read(&format!("on: push\n{jobs}")).0.unwrap();
    assert_eq!(workflow.jobs.keys().collect::<Vec<_>>(), ["b"]);
    assert_eq!(workflow.broken_jobs, ["a"]);

    let (workflow, diagnostics) = read(&format!("on: psuh\n{jobs}"));
    assert!(workflow.is_none());
    assert_eq!(diagnostics.iter().count(), 2);
}

#[test]
fn a_default_takes_its_inputs_type() {
    let workflow = valid(
        "on:
  workflow_dispatch:
    inputs:
      fast: { type: boolean, default: 'false' }
      gpus: { type: number, default: '8', required: true }
      cuda: { type: choice, options: [12, 13], default: 12 }
jobs: { a: { runs-on: x } }",
    );
    let inputs = &workflow.event("workflow_dispatch").unwrap().inputs;
    let default = |position: usize| inputs[position].default.as_ref()?.value.as_value();
    assert_eq!(default(0), Some(Value::Bool(false)));
    assert_eq!(default(1), Some(Value::Number(8.0)));
    assert_eq!(default(2), Some("12".into()));
    assert!(inputs[1].required && !inputs[0].required);
    assert_eq!(
        inputs[2].kind,
        InputKind::Choice(vec!["12".into(), "13".into()])
    );
}

#[test]
fn a_javascript_action_has_its_scripts_and_defaults() {
    let text = "author: anyone
inputs: { token: { default: '${{ github.token }}' }, path: { required: true } }
runs: { using: node24, main: a.js, post: b.js, post-if: success() }";
    let mut sources = SourceMap::default();
    let file = sources.add("action.yml", text);
    let action = read_action(file, &sources, &mut Diagnostics::default()).unwrap();

    let token = action.inputs["token"].as_ref().unwrap();
    assert_eq!(token.value.to_string(), "${{ github.token }}");
    assert!(action.inputs["path"].is_none());
    let ActionRuns::JavaScript {
        main,
        pre: None,
        post: Some(post),
    } = action.runs
    else {
        panic!("not a JavaScript action with only a post script");
    };
    assert_eq!([main, post.script], ["a.js", "b.js"]);
    assert_eq!(post.condition.unwrap().value.to_string(), "success()");
}
