//! Commands that run tests, and the markers and names by which they choose a device.

use super::words::{in_name, is_among, is_denied, words_of};
use super::{Found, Sign};
use crate::site::{Gpus, known_label};

const RUNNERS: &str = "pytest py.test unittest ctest tox nox lit llvm-lit";
/// These run tests when an argument says so.
const TASK_RUNNERS: &str = "make gmake ninja cargo bazel bazelisk meson go just hatch pixi \
    bash sh python python3 julia npm pnpm yarn poe invoke task";
const TEST_WORDS: &str =
    "test tests unittest unittests runtests pytest nextest check bench benchmark benchmarks";

/// Their values are expressions with `not`.
const FILTERS: &str = "-m -k --markers";
/// Their values say what is left out, or where results go.
const ASIDES: &str = "--ignore --ignore-glob --deselect -E -LE --exclude-regex --label-exclude \
    --junitxml --junit-xml --output-junit --html --cov --cov-report -o --output";

pub fn is_test_runner(program: &str) -> bool {
    is_among(RUNNERS, program)
}

pub fn runs_tests(program: &str, args: &[&str]) -> bool {
    if program == "cmake" {
        return args
            .windows(2)
            .any(|it| it[0] == "--target" && is_among(TEST_WORDS, it[1]));
    }
    if is_test_runner(program) {
        return !args
            .iter()
            .any(|it| is_among("--collect-only --co --version --help", it));
    }
    test_name(program, args).is_some()
}

/// The script or the task, if it is named as a test is.
fn test_name<'a>(program: &'a str, args: &[&'a str]) -> Option<&'a str> {
    let names_tests = |name: &&str| {
        let mut words = words_of(name).into_iter();
        // Scripts called `check` are mostly linters.
        words.any(|word| is_among(TEST_WORDS, &word) && (word != "check" || program == "make"))
    };
    if !is_among(TASK_RUNNERS, program) {
        return Some(program)
            .filter(|name| *name != "test")
            .filter(names_tests);
    }
    let operands = args.iter().copied().filter(|it| !it.starts_with('-'));
    let mut names = operands
        .take(if program == "pixi" { 3 } else { 2 })
        .filter(|it| !it.contains([' ', '=']));
    if !program.starts_with("python") {
        return names.find(names_tests);
    }
    // A Python file with `test` in the middle of its name is more often a tool around the tests.
    let starts_so = |part: &str| part.starts_with("test") || part.starts_with("bench");
    let ends_so = |name: &str| name.ends_with("test.py") || name.ends_with("tests.py");
    names.find(|name| name.split('/').any(starts_so) || ends_so(name))
}

pub fn in_tests(program: &str, args: &[&str]) -> Found {
    if !is_test_runner(program) {
        let name = test_name(program, args)?;
        if let Some(sign) = in_name(name) {
            return Some((name.to_owned(), sign));
        }
        return in_operands(args).map(|(word, sign)| (format!("{name} {word}"), sign));
    }
    let mut found = Vec::new();
    let mut before = "";
    for arg in args {
        let (flag, value) = match arg.split_once('=') {
            Some(joined) if arg.starts_with('-') => joined,
            _ if arg.starts_with('-') => ("", *arg),
            _ => (before, *arg),
        };
        before = arg;
        if is_among(FILTERS, flag) {
            found.extend(in_filter(value).map(|(name, sign)| (format!("{flag} {name}"), sign)));
        } else if !is_among(ASIDES, flag) && !is_denied(flag) {
            found.extend(in_name(value).map(|sign| (value.to_owned(), sign)));
        }
    }
    let (words, sign) = found.into_iter().rev().max_by_key(|(_, sign)| sign.count)?;
    Some((format!("{program} {words}"), sign))
}

/// A device's name alone, as in `test.sh cuda`, `go test -tags cuda` or `--test_tag_filters=gpu`.
fn in_operands<'a>(args: &[&'a str]) -> Option<(&'a str, Sign)> {
    let befores = [""].into_iter().chain(args.iter().copied());
    befores.zip(args).find_map(|(before, arg)| {
        let (flag, value) = arg.split_once('=').unwrap_or((before, arg));
        let is_alone = value.bytes().all(|byte| byte.is_ascii_alphabetic());
        let is_chosen = is_alone && !is_among(ASIDES, flag) && !is_denied(flag);
        Some((value, in_name(value).filter(|_| is_chosen)?))
    })
}

/// The largest that an expression such as `gpu and not (slow or multi_gpu)` selects.
fn in_filter(expression: &str) -> Found {
    let spaced = expression.replace('(', " ( ").replace(')', " ) ");
    let mut found = Vec::new();
    // Whether each open bracket is negated, and whether the next term is.
    let mut brackets = Vec::new();
    let mut is_negated = false;
    for token in spaced.split_whitespace() {
        match token {
            "not" => {
                is_negated = !is_negated;
                continue;
            }
            "(" => brackets.push(is_negated),
            ")" => brackets.truncate(brackets.len().saturating_sub(1)),
            "and" | "or" => {}
            _ if is_negated => {}
            name => found.extend(in_marker(name).map(|sign| (name.to_owned(), sign))),
        }
        is_negated = brackets.last() == Some(&true);
    }
    found.into_iter().rev().max_by_key(|(_, sign)| sign.count)
}

/// A marker may also be a card's name.
fn in_marker(name: &str) -> Option<Sign> {
    let names_card = || known_label(name).is_some_and(|label| label.gpus != Gpus::None);
    in_name(name).or_else(|| (!is_denied(name) && names_card()).then(|| Sign::strong(None)))
}
