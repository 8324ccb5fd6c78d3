//! Finds the variables that a step sets, and asks for what each says of devices or of CPUs.

use super::call::{Call, Within};
use super::declared::Declared;
use super::findings::Findings;
use super::value::Value;
use super::variables::Variables;
use super::{Need, signs, threads};
use crate::shell::{Command, Word};

/// Those under `env`.
pub fn inspect_declared(declared: &Declared, findings: &mut Findings) {
    for (name, template) in findings.step.env {
        inspect(name, &declared.value(template), Within::default(), findings);
    }
}

/// Those that a command assigns or exports. `after` has their new values.
pub fn inspect_assigned(
    command: &Command,
    after: &Variables,
    within: Within,
    findings: &mut Findings,
) {
    let exported = match command.program() {
        Some("export") => &command.words[..],
        _ => &[],
    };
    let exported = Vec::from_iter(exported.iter().filter_map(Word::as_assignment));
    for assignment in command.assignments.iter().chain(&exported) {
        for value in after.possible(&assignment.name) {
            inspect(&assignment.name, &value, within, findings);
        }
    }
}

/// The one of `echo NAME=value >>"$GITHUB_ENV"`.
pub fn inspect_handed_on(call: &Call, findings: &mut Findings) {
    if let Some((name, value)) = call.text(1).and_then(|line| line.split_once('='))
        && findings.script.text().contains("GITHUB_ENV")
    {
        inspect(name, &value.into(), call.within, findings);
    }
}

pub fn inspect(name: &str, value: &Value, within: Within, findings: &mut Findings) {
    let sign = signs::in_variable(name, value).map(Need::Sign);
    if let Some(need) = sign.or_else(|| threads::in_variable(name, value).map(Need::Threads)) {
        findings.ask_within(within, name, need);
    }
}
