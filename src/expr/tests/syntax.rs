use crate::expr::{Expr, Function, Template, Value};

#[track_caller]
fn check_error(template: &str, message: &str, marked: &str) {
    let error = Template::parse(template).unwrap_err();
    assert_eq!(
        (error.message.as_str(), &template[error.range]),
        (message, marked)
    );
}

#[test]
fn errors_mark_their_bytes_in_the_template() {
    check_error("é ${{ a = 1 }}", "unexpected `=` in an expression", "=");
    check_error(
        "${{ a }} ${{ a == \"b\" }}",
        "unexpected `\"b\"` in an expression",
        "\"b\"",
    );
    check_error("${{ a && }}", "this expression ends too early", "&&");
    check_error("${{ lower(a) }}", "unknown function `lower`", "lower");
    check_error(
        "${{ join() }}",
        "wrong number of arguments for `join`",
        "join",
    );
    check_error("${{ join(a,) }}", "unexpected `)` in an expression", ")");
    check_error("a ${{ 'b }}", "this `${{` is not closed", "${{");
    check_error("a ${{ }}", "this expression is empty", "${{ }}");
}

#[test]
fn deep_and_long_expressions_are_refused_without_exhausting_the_stack() {
    for piece in ["(", "!", "a[", "a==", "a.", "join("] {
        let error = Expr::parse(&(piece.repeat(4000) + "a")).unwrap_err();
        assert_eq!(error.message, "this expression is nested more than 50 deep");
    }
    let error = Expr::parse(&("a||".repeat(7000) + "a")).unwrap_err();
    assert_eq!(
        error.message,
        "this expression is longer than 21000 characters"
    );
    assert_eq!(Value::from_json(&"[".repeat(100_000)), None);
}

#[test]
fn a_template_knows_where_its_expressions_are() {
    let text = "a ${{ '}}' }}${{b}} {c}";
    let template = Template::parse(text).unwrap();
    let places: Vec<_> = template
        .expressions()
        .map(|(_, range)| &text[range])
        .collect();
    assert_eq!(places, ["${{ '}}' }}", "${{b}}"]);
    assert_eq!(
        template.to_expr().to_string(),
        "format('a {0}{1} {{c}}', '}}', b)"
    );
}

#[test]
fn an_expression_tells_what_it_reads() {
    let expr = Expr::parse("!Cancelled() && (a.b['c'].*.d && E.f[g.h].i) && j").unwrap();
    let paths: Vec<_> = expr.paths().iter().map(|path| path.join(".")).collect();
    assert_eq!(paths, ["a.b.c", "e.f", "g.h", "j"]);
    assert_eq!(expr.functions(), [Function::Cancelled]);
    assert!(expr.uses_status());
    assert_eq!(expr.clauses().len(), 4);
}

#[test]
fn numbers_are_pasted_with_fifteen_digits() {
    let cases = [
        (0.1 + 0.2, "0.3"),
        (0.0001, "0.0001"),
        (0.00001, "1E-05"),
        (123_456_789_012_345.0, "123456789012345"),
        (999_999_999_999_999.9, "1E+15"),
        (-1.5e300, "-1.5E+300"),
    ];
    for (number, text) in cases {
        assert_eq!(Value::Number(number).to_text(), text);
    }
}

#[test]
fn json_is_read_as_leniently_as_on_github() {
    let value = Value::from_json(r#" {a: ['b"', "\ud83d\ude00",], 'c': 1, C: NaN, } "#).unwrap();
    assert_eq!(value.to_json(), r#"{"a":["b\"","😀"],"c":NaN}"#);
    for text in [
        "", "main", "[1 2]", "[,]", "{a}", "010", "3.10.1", r#""\x""#, "[] []",
    ] {
        assert_eq!(Value::from_json(text), None, "{text}");
    }
}
