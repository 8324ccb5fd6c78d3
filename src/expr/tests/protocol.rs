//! What the runtime's shell relies on when it asks the awk evaluator.

use super::awk::{Answer, ask, record};
use crate::expr::Value;

fn records() -> String {
    [
        record("string", "0 github ref", "replaced"),
        record("string", "0 github REF", "refs/heads/main"),
        record(
            "json",
            "1 github event",
            r#"{"title": "a\nb", "number": 7, "tags": ["x"]}"#,
        ),
        record("string", "0 steps.build.outputs two words", "\nline\n\n"),
        record("json", "0 - env", r#"{"Path": "mixed"}"#),
        record("string", "0 env PATH", "upper"),
        record("string", "0 secrets TOKEN", "hunter2"),
        record("json", "0 function success", "true"),
        record("string", "0 function hashFiles1", "abc"),
    ]
    .concat()
}

#[track_caller]
fn check(mode: &str, expression: &str, status: i32, output: &str) {
    for answer in ask(&records(), mode, expression) {
        let output = output.to_owned();
        assert_eq!(answer, Answer { status, output }, "{expression}");
    }
}

#[test]
fn records_build_the_contexts() {
    check("text", "GitHub.Ref", 0, "string 0\nrefs/heads/main\n");
    check(
        "text",
        "steps.build.outputs['two words']",
        0,
        "string 0\n\nline\n\n\n",
    );
    check("value", "needs.absent.result", 0, "null 0\nnull\n");
    check(
        "test",
        "success() && !failure() && always()",
        0,
        "boolean 0\ntrue\n",
    );
}

#[test]
fn only_env_minds_letter_case() {
    check(
        "text",
        "format('{0},{1},{2}', env.Path, ENV.PATH, env.path)",
        0,
        "string 0\nmixed,upper,\n",
    );
}

#[test]
fn entries_have_lengths_and_keys() {
    check(
        "entries",
        "env",
        0,
        "object 0\n5 Path\nmixed\n5 PATH\nupper\n\n",
    );
    check("entries", "github.event.tags", 0, "array 1\n1 0\nx\n\n");
}

#[test]
fn explain_names_what_was_read_but_shows_no_secret() {
    let condition =
        "success() && secrets.TOKEN && (inputs.a || github.event.title == 'c') && env.PATH";
    let line =
        r"success() is true, secrets.TOKEN is set, inputs.a is null, github.event.title is 'a\nb'";
    check("explain", condition, 0, &format!("boolean 0\n{line}\n"));
}

#[test]
fn a_missing_hash_is_asked_for() {
    check("text", "hashFiles('a')", 0, "string 0\nabc\n");
    check(
        "text",
        "hashFiles('a') && hashFiles('**/b', env.PATH)",
        3,
        "**/b\nupper\n",
    );
}

#[test]
fn an_error_is_one_line_without_the_value() {
    check(
        "text",
        "fromJSON(secrets.TOKEN)",
        1,
        "the text is not JSON, near byte 8\n",
    );
    check(
        "text",
        "format('{0}')",
        1,
        "the format needs more arguments\n",
    );
    for broken in ["a b", "(a", "'a", "join(a", "a ==", "a."] {
        check("text", broken, 1, "the expression is not valid\n");
    }
}

#[test]
fn taint_follows_text_but_not_choices() {
    let cases = [
        ("github", "object 1"),
        ("toJSON(github)", "string 1"),
        ("fromJSON(toJSON(github)).ref", "string 1"),
        ("github.*.title", "array 1"),
        ("join(github.event.tags)", "string 1"),
        ("join(env.*, github.event.title)", "string 1"),
        ("format('{0}', github.event.title)", "string 1"),
        ("format(github.event.title)", "string 1"),
        ("case(true, inputs.a || github.event.title, '')", "string 1"),
        ("github.event.title && 'yes'", "string 0"),
        ("format('pr-{0}', github.event.number)", "string 0"),
        ("contains(github.event.title, 'a')", "boolean 0"),
    ];
    for (expression, head) in cases {
        for answer in ask(&records(), "text", expression) {
            assert_eq!(answer.output.lines().next(), Some(head), "{expression}");
        }
    }
}

#[test]
fn a_large_and_deep_payload_survives() {
    let commit = format!(
        r#"{{"id": 1, "message": "{}"}},"#,
        r#"é \"quoted\"\n\\ "#.repeat(8)
    );
    let deep = format!("{}1{}", "[".repeat(120), "]".repeat(120));
    let payload = format!("[{}{deep}]", format!("{commit}\n").repeat(2000));
    let records = record("json", "1 - event", &payload);
    for answer in ask(&records, "value", "fromJSON(toJSON(event))") {
        assert!(
            answer.value() == Value::from_json(&payload),
            "{:.200}",
            answer.output
        );
    }
}
