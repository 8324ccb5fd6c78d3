//! Diagnostics for other programs to read.

use serde_json::{Value, json};

use super::Finding;
use crate::diagnostic::Severity;

pub fn json(findings: &[Finding]) -> String {
    let describe = |Finding {
                        diagnostic,
                        place,
                        jobs,
                    }: &Finding| {
        let place = place.as_ref();
        json!({
            "severity": name_of(diagnostic.code.severity()),
            "code": diagnostic.code.name(),
            "message": diagnostic.message,
            "help": diagnostic.help,
            "file": place.map(|place| &place.path),
            "line": place.map(|place| place.line),
            "column": place.map(|place| place.column()),
            "end_column": place.map(|place| place.end_column()),
            "jobs": jobs,
        })
    };
    let diagnostics: Vec<Value> = findings.iter().map(describe).collect();
    format!("{:#}\n", json!({ "diagnostics": diagnostics }))
}

/// Workflow commands, which GitHub shows beside the lines of a pull request.
pub fn annotations(findings: &[Finding]) -> String {
    let mut commands = String::new();
    for Finding {
        diagnostic, place, ..
    } in findings
    {
        let mut properties = format!("title={}", diagnostic.code);
        if let Some(place) = place {
            let file = escape(place.name).replace(':', "%3A").replace(',', "%2C");
            let (line, column, end) = (place.line, place.column(), place.end_column());
            properties += &format!(",file={file},line={line},col={column},endColumn={end}");
        }
        let message = match &diagnostic.help {
            Some(help) => format!("{}\nhelp: {help}", diagnostic.message),
            None => diagnostic.message.clone(),
        };
        commands += &format!(
            "::{} {properties}::{}\n",
            name_of(diagnostic.code.severity()),
            escape(&message)
        );
    }
    commands
}

fn escape(text: &str) -> String {
    super::printable(text)
        .replace('%', "%25")
        .replace('\n', "%0A")
}

fn name_of(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
    }
}
