//! Which of the actions that are left out could have turned a run red.

use self::Fails::{Always, IfAny, IfScriptSaysSo, Unless};
use super::left_out::matches;
use super::name_of;

enum Fails {
    Always,
    /// If one of these inputs is switched on.
    IfAny(&'static [&'static str]),
    /// Unless this input has this value.
    Unless(&'static str, &'static str),
    IfScriptSaysSo,
}

const CHECKS: &[(&str, Fails)] = &[
    (
        "5monkeys/cobertura-action",
        IfAny(&["fail_below_threshold"]),
    ),
    (
        "actions/dependency-review-action",
        Unless("warn-only", "true"),
    ),
    ("actions/github-script", IfScriptSaysSo),
    ("amannn/action-semantic-pull-request", Always),
    (
        "benchmark-action/github-action-benchmark",
        IfAny(&["fail-on-alert"]),
    ),
    ("buildkite/trigger-pipeline-action", IfAny(&["wait"])),
    ("contributor-assistant/github-action", Always),
    (
        "convictional/trigger-workflow-and-wait",
        Unless("propagate_failure", "false"),
    ),
    ("dorny/test-reporter", Unless("fail-on-error", "false")),
    (
        "enricomi/publish-unit-test-result-action/*",
        Unless("fail_on", "nothing"),
    ),
    (
        "mikepenz/action-junit-report",
        IfAny(&[
            "fail_on_failure",
            "fail_on_parse_error",
            "require_tests",
            "require_passed_tests",
        ]),
    ),
    (
        "orgoro/coverage",
        IfAny(&["thresholdAll", "thresholdNew", "thresholdModified"]),
    ),
    (
        "pmeier/pytest-results-action",
        Unless("fail-on-empty", "false"),
    ),
];

/// The ways in which a script fails its step, or hands `core` to a file that may.
const FAILING_WORDS: &[&str] = &[
    "setFailed",
    "throw ",
    "process.exit",
    "require('.",
    "require(\".",
    "require(`",
];

/// `input` gives an input as it is written, with any expression that is known only in a run.
pub fn is_check(uses: &str, input: impl Fn(&str) -> Option<String>) -> bool {
    let name = name_of(uses);
    let value = |key| input(key).unwrap_or_default().trim().to_lowercase();
    let is_on = |key| !matches!(value(key).as_str(), "" | "false" | "0" | "0.0");
    let rule = CHECKS.iter().find(|(pattern, _)| matches(pattern, &name));
    rule.is_some_and(|(_, fails)| match fails {
        Always => true,
        IfAny(keys) => keys.iter().any(|key| is_on(key)),
        Unless(key, harmless) => value(key) != *harmless,
        IfScriptSaysSo => {
            let script = input("script").unwrap_or_default();
            FAILING_WORDS.iter().any(|word| script.contains(word))
        }
    })
}

#[test]
fn every_check_is_an_action_that_is_left_out() {
    for (pattern, _) in CHECKS {
        let known = super::lookup(pattern.trim_end_matches("/*"));
        assert!(matches!(known, Some(super::Known::LeftOut(_))), "{pattern}");
    }
}
