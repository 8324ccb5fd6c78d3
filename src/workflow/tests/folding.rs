//! Values with expressions in them, before and after folding.

use super::{valid, with_job};
use crate::diagnostic::Diagnostic;
use crate::expr::{Object, Value};

/// Folds a matrix with `inputs` known, and prints what is left.
fn fold(matrix: &str) -> Result<String, Diagnostic> {
    let inputs = Value::from_json(r#"{"name": "gpus", "sizes": [2, 4]}"#).unwrap();
    let known = Object::from_iter([("inputs", inputs)]);
    let workflow = valid(&with_job(&format!("strategy: {{ matrix: {matrix} }}")));
    let strategy = workflow.jobs["test"].strategy.as_ref().unwrap();
    let matrix = strategy
        .value
        .get("matrix")
        .unwrap()
        .fold_with(&|it| it.fold(&known))?;
    Ok(matrix.value.to_json_template().to_string())
}

#[test]
fn an_expression_may_give_a_list_or_a_key() {
    let folded = fold("{ '${{ inputs.name }}': '${{ inputs.sizes }}' }");
    assert_eq!(folded.unwrap(), r#"{"gpus":[2,4]}"#);
}

#[test]
fn a_list_that_an_item_gives_is_spliced_in() {
    let folded = fold("{ a: [1, '${{ inputs.sizes }}', [8]] }");
    assert_eq!(folded.unwrap(), r#"{"a":[1,2,4,[8]]}"#);
}

#[test]
fn what_is_not_known_stays_as_json_to_be() {
    let folded = fold("{ a: ['${{ inputs.name }}-${{ vars.n }}'], b: '${{ vars.b }}' }");
    assert_eq!(
        folded.unwrap(),
        r#"{"a":[${{ toJSON(format('gpus-{0}', vars.n)) }}],"b":${{ toJSON(vars.b) }}}"#
    );
}

#[test]
fn a_computed_key_must_be_known_and_new() {
    let code = |matrix| fold(matrix).unwrap_err().code.name();
    assert_eq!(code("{ '${{ vars.name }}': [1] }"), "late-key");
    assert_eq!(
        code("{ GPUS: [1], '${{ inputs.name }}': [2] }"),
        "duplicate-key"
    );
}
