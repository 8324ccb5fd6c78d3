use super::object;
use crate::expr::{EvalError, Expr, Function, Object, Template, Value};

fn known() -> Object {
    object(
        r#"{"matrix": {"py": "3.11", "gpus": 8, "on": true, "none": "", "open": "${{ x }}",
            "cc": {"name": "gcc"}, "list": [{"a": 1}, {"a": 2}]}}"#,
    )
}

fn fold(text: &str) -> Result<String, EvalError> {
    Ok(Expr::parse(text).unwrap().fold(&known())?.to_string())
}

#[track_caller]
fn check(text: &str, left: &str) {
    assert_eq!(fold(text).unwrap(), left);
}

#[track_caller]
fn check_condition(text: &str, left: &str) {
    let folded = Expr::parse(text).unwrap().fold_condition(&known());
    assert_eq!(folded.unwrap().to_string(), left);
}

#[track_caller]
fn check_template(text: &str, left: &str) {
    let folded = Template::parse(text).unwrap().fold(&known());
    assert_eq!(folded.unwrap().to_string(), left);
}

#[test]
fn known_values_are_pasted_into_what_is_left() {
    check("env.PY == Matrix.PY", "env.PY == '3.11'");
    check("needs[matrix.cc.name].result", "needs.gcc.result");
    check("needs[matrix.py].result", "needs['3.11'].result");
    check(
        "matrix.cc[env.KEY]",
        r#"fromJSON('{"name":"gcc"}')[env.KEY]"#,
    );
    check(
        "hashFiles(format('{0}.txt', matrix.py))",
        "hashFiles('3.11.txt')",
    );
    check("case(!matrix.on, env.A, env.B)", "env.B");
}

#[test]
fn a_context_can_be_partly_known() {
    let known = |path: &[&str]| (path == ["inputs", "nodes"]).then_some(Value::Number(2.0));
    let folded = Expr::parse("inputs.nodes > inputs.least")
        .unwrap()
        .fold(&known);
    assert_eq!(folded.unwrap().to_string(), "2 > inputs.least");
}

#[test]
fn logic_keeps_an_operand_that_may_be_the_result() {
    check("matrix.on && env.A", "env.A");
    check("env.A && matrix.on", "env.A && true");
    check("env.A && matrix.gpus && env.B", "env.A && env.B");
    check("env.A && matrix.none && env.B", "env.A && ''");
    check("env.A && matrix.none || 'cpu'", "'cpu'");
}

#[test]
fn a_condition_keeps_only_what_decides_its_truth() {
    check_condition("success() && matrix.on", "success()");
    check_condition("success() && matrix.missing", "false");
    check_condition("!(env.A || matrix.none)", "!env.A");
    check_condition("(env.A && matrix.on) == 1", "(env.A && true) == 1");
    check_condition("fromJSON(env.A) && false", "fromJSON(env.A) && false");
}

#[test]
fn an_error_counts_only_where_it_is_certain() {
    let error = EvalError::InvalidJson {
        text: String::new(),
    };
    assert_eq!(fold("fromJSON(matrix.none).a || env.A"), Err(error));
    check("matrix.none && fromJSON(matrix.none)", "''");
    check("env.A && fromJSON(matrix.none)", "env.A && fromJSON('')");
    check("format('{1}', fromJSON(''), 'b')", "'b'");

    let template = Template::parse("a ${{ fromJSON(matrix.none) }}").unwrap();
    let deferred = template.fold_deferring_errors(&known()).unwrap();
    assert_eq!(deferred.to_string(), "a ${{ fromJSON('') }}");
}

#[test]
fn a_filtered_array_stays_filtered_while_a_key_can_follow() {
    check("matrix.list.*.a", "fromJSON('[1,2]')");
    check(
        "matrix.list.*[env.KEY]",
        r#"fromJSON('[{"a":1},{"a":2}]').*[env.KEY]"#,
    );
}

#[test]
fn a_collection_equals_only_itself() {
    check("matrix.cc == matrix.cc", "true");
    check("format('', case(matrix.cc, 1, 2) == matrix.cc)", "''");
    check("matrix.cc == fromJSON(toJSON(matrix.cc))", "false");
    assert_eq!(
        fold("matrix[env.KEY] == matrix.cc"),
        Err(EvalError::IdentityLost)
    );
}

#[test]
fn text_that_doubles_at_each_level_is_refused() {
    let bomb = format!("{}'\"'{}", "toJSON(".repeat(45), ")".repeat(45));
    let function = Function::ToJson;
    assert_eq!(fold(&bomb), Err(EvalError::TooLarge { function }));
}

#[test]
fn only_a_lone_expression_keeps_its_type() {
    check_template("${{ matrix.gpus }}", "${{ 8 }}");
    check_template("${{ matrix.py }}", "3.11");
    check_template("-n ${{ matrix.gpus }} ${{env.A}}", "-n 8 ${{ env.A }}");
    check_template(
        "${{ matrix.none }}${{ inputs.n }}",
        "${{ format('{0}', inputs.n) }}",
    );
}

#[test]
fn pasted_text_is_not_evaluated_again() {
    check_template("${{ matrix.open }}", "${{ '${{' }} x }}");
    check_template("${{ '$' }}{{ x }}", "${{ '${{' }} x }}");
}
