//! Calls as lines of bash. This is the only way by which workflow text enters a script.

use std::borrow::Cow;

use super::RUNTIME_MARKER;
use crate::plan::{Argument, Call, Stdin, Word};
use crate::shell::quote;

const WIDTH: usize = 100;
const INDENT: &str = "  ";

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// Lines at the left margin, never broken.
    Table,
    /// The body of a function that the driver reads line by line.
    OneLineEach,
    /// The body of a function, with long calls broken before each flag.
    Wrapped,
}

/// Renders calls, without a newline after the last.
pub fn render(calls: &[Call], layout: Layout) -> String {
    let mut text = String::new();
    for call in calls {
        if call.starts_paragraph && !text.is_empty() {
            text.push('\n');
        }
        let indent = INDENT.repeat(call.depth + usize::from(layout != Layout::Table));
        for note in &call.notes {
            text.extend([&indent, "# ", &comment(note), "\n"]);
        }
        push_call(&mut text, call, &indent, layout);
        text.push('\n');
    }
    text.pop();
    text
}

/// Makes text safe to follow a `#`: it cannot end the line.
pub fn comment(text: &str) -> String {
    text.trim().replace(char::is_control, " ")
}

fn push_call(text: &mut String, call: &Call, indent: &str, layout: Layout) {
    let name = call.function.name();
    let arguments: Vec<String> = call.arguments.iter().map(render_argument).collect();
    let length: usize = arguments.iter().map(|text| text.len() + 1).sum();
    let wrap = layout == Layout::Wrapped && indent.len() + name.len() + length > WIDTH;

    text.extend([indent, name]);
    for (argument, rendered) in call.arguments.iter().zip(&arguments) {
        if wrap && argument.flag.is_some() {
            text.extend([" \\\n", indent, INDENT, rendered]);
        } else {
            text.extend([" ", rendered]);
        }
    }
    match &call.stdin {
        Some(Stdin::Document { delimiter, body }) => {
            push_document(text, delimiter, &unquoted(body))
        }
        Some(Stdin::Empty) => text.push_str(" </dev/null"),
        None => {}
    }
}

fn render_argument(argument: &Argument) -> String {
    let word = argument.word.as_ref().map(|word| match word {
        Word::Named(name, value) => [quote(name), quote(&value.printed())].join("="),
        word => quote(&unquoted(word)),
    });
    match (argument.flag, word) {
        (Some(flag), Some(word)) => [flag, &word].join(" "),
        (Some(flag), None) => flag.to_owned(),
        (None, word) => word.unwrap_or_default(),
    }
}

fn unquoted(word: &Word) -> Cow<'_, str> {
    match word {
        Word::Text(text) => text.into(),
        Word::Template(template) => template.printed(),
        Word::Named(name, value) => format!("{name}={value}").into(),
        Word::Expression(expr) => expr.to_string().into(),
    }
}

fn push_document(text: &mut String, delimiter: &str, body: &str) {
    let body = body.strip_suffix('\n').unwrap_or(body);
    // sbatch refuses a carriage return, and bash uses the other two as markers of its own.
    let needs_escapes = ['\r', '\x01', '\x7f'].iter().any(|it| body.contains(*it));
    if needs_escapes || body.lines().any(|line| line == RUNTIME_MARKER) {
        text.extend([" <<<", &quote(body)]);
    } else {
        let delimiter = &unused_delimiter(delimiter, body);
        text.extend([" <<'", delimiter, "'\n", body, "\n", delimiter]);
    }
}

/// Avoids lines that only resemble the delimiter too, since those mislead people and shellcheck.
fn unused_delimiter(wanted: &str, body: &str) -> String {
    let taken = body.lines().filter_map(|line| {
        let (start, rest) = line.trim_start().split_at_checked(wanted.len())?;
        let marks = rest.len() - rest.trim_start_matches('_').len();
        start.eq_ignore_ascii_case(wanted).then_some(marks + 1)
    });
    format!("{wanted}{}", "_".repeat(taken.max().unwrap_or(0)))
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::plan::Function;

    #[test]
    fn a_long_call_is_broken_before_each_flag() {
        let long = "x".repeat(WIDTH);
        let calls = [Call::new(Function::Step)
            .word("a b")
            .option("--long", &long)];
        assert_eq!(
            render(&calls, Layout::Wrapped),
            format!("  wf_step 'a b' \\\n    --long {long}")
        );
        assert!(!render(&calls, Layout::OneLineEach).contains('\n'));
    }

    fn awkward_text() -> impl Strategy<Value = String> {
        let pieces = vec![
            "STEP",
            "STEP_",
            "\n",
            "\n",
            "\r",
            "\\",
            "'",
            "\"",
            "$(false)",
            "`",
            "}",
            " ",
            "\t",
            "é",
            "\x01",
            "#",
            RUNTIME_MARKER,
        ];
        prop::collection::vec(prop::sample::select(pieces), 0..10).prop_map(|text| text.concat())
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 128,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn bash_reads_back_what_was_rendered(text in awkward_text()) {
            let mut call = Call::new(Function::Step).word(&text).document("STEP", format!("{text}\n"));
            call.notes.push(text.clone());
            let body = render(&[call], Layout::Wrapped);
            prop_assert!(!body.contains('\r'));
            prop_assert!(body.lines().all(|line| line != RUNTIME_MARKER));

            let script = format!("wf_step() {{ printf '%s|' \"$1\"; cat; }}\njob() {{\n{body}\n}}\njob");
            let output = Command::new("bash").args(["-c", &script]).output().unwrap();
            prop_assert_eq!(String::from_utf8(output.stdout).unwrap(), format!("{text}|{text}\n"));
        }
    }
}
