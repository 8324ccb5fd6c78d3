//! Calls as lines of bash. This is the only way by which workflow text enters a script.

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
    let mut lines = Vec::new();
    for call in calls {
        if call.starts_paragraph && !lines.is_empty() {
            lines.push(String::new());
        }
        let indent = INDENT.repeat(call.depth + usize::from(layout != Layout::Table));
        for note in &call.notes {
            lines.push(format!("{indent}# {}", comment(note)));
        }
        lines.push(render_call(call, &indent, layout));
    }
    lines.join("\n")
}

/// Makes text safe to follow a `#`: it cannot end the line.
pub fn comment(text: &str) -> String {
    text.trim().replace(char::is_control, " ")
}

fn render_call(call: &Call, indent: &str, layout: Layout) -> String {
    let arguments: Vec<String> = call.arguments.iter().map(render_argument).collect();
    let length: usize = arguments.iter().map(|text| text.len() + 1).sum();
    let wrap = layout == Layout::Wrapped && indent.len() + call.function.len() + length > WIDTH;

    let mut text = format!("{indent}{}", call.function);
    for (argument, rendered) in call.arguments.iter().zip(arguments) {
        if wrap && argument.flag.is_some() {
            text.push_str(&format!(" \\\n{indent}{INDENT}"));
        } else {
            text.push(' ');
        }
        text.push_str(&rendered);
    }
    match &call.stdin {
        Some(Stdin::Document { delimiter, body }) => text + &document(delimiter, &unquoted(body)),
        Some(Stdin::Empty) => text + " </dev/null",
        None => text,
    }
}

fn render_argument(argument: &Argument) -> String {
    let word = argument.word.as_ref().map(|word| match word {
        Word::Named(name, value) => format!("{}={}", quote(name), quote(&value.to_string())),
        word => quote(&unquoted(word)),
    });
    match (argument.flag, word) {
        (Some(flag), Some(word)) => format!("{flag} {word}"),
        (Some(flag), None) => flag.to_owned(),
        (None, word) => word.unwrap_or_default(),
    }
}

fn unquoted(word: &Word) -> String {
    match word {
        Word::Text(text) => text.clone(),
        Word::Template(template) => template.to_string(),
        Word::Named(name, value) => format!("{name}={value}"),
        Word::Expression(expr) => expr.to_string(),
    }
}

fn document(delimiter: &str, body: &str) -> String {
    let body = body.strip_suffix('\n').unwrap_or(body);
    // sbatch refuses a carriage return, and bash uses the other two as markers of its own.
    let needs_escapes = body.contains(['\r', '\x01', '\x7f']);
    if needs_escapes || body.lines().any(|line| line == RUNTIME_MARKER) {
        return format!(" <<<{}", quote(body));
    }
    let delimiter = unused_delimiter(delimiter, body);
    format!(" <<'{delimiter}'\n{body}\n{delimiter}")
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

    #[test]
    fn a_long_call_is_broken_before_each_flag() {
        let long = "x".repeat(WIDTH);
        let calls = [Call::new("f").word("a b").option("--long", &long)];
        assert_eq!(
            render(&calls, Layout::Wrapped),
            format!("  f 'a b' \\\n    --long {long}")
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
            let mut call = Call::new("show").word(&text).document("STEP", format!("{text}\n"));
            call.notes.push(text.clone());
            let body = render(&[call], Layout::Wrapped);
            prop_assert!(!body.contains('\r'));
            prop_assert!(body.lines().all(|line| line != RUNTIME_MARKER));

            let script = format!("show() {{ printf '%s|' \"$1\"; cat; }}\njob() {{\n{body}\n}}\njob");
            let output = Command::new("bash").args(["-c", &script]).output().unwrap();
            prop_assert_eq!(String::from_utf8(output.stdout).unwrap(), format!("{text}|{text}\n"));
        }
    }
}
