//! Fills the report's templates, which escape every value.

use std::time::{Duration, UNIX_EPOCH};

use minijinja::syntax::SyntaxConfig;
use minijinja::{AutoEscape, Environment, UndefinedBehavior, Value};

use crate::cli::words::{duration, hours};

const TEMPLATES: &[(&str, &str)] = &[
    (
        "page.html",
        include_str!("../../../templates/report/page.html.j2"),
    ),
    (
        "parts.html",
        include_str!("../../../templates/report/parts.html.j2"),
    ),
    (
        "style.css",
        include_str!("../../../templates/report/style.css"),
    ),
    (
        "junit.xml",
        include_str!("../../../templates/report/junit.xml.j2"),
    ),
];

/// The last second of the year 9999, after which there is no way to write a date.
const LAST_TIME: u64 = 253_402_300_799;

pub fn fill(template: &str, values: Value) -> String {
    let mut templates = Environment::new();
    templates.set_undefined_behavior(UndefinedBehavior::Strict);
    templates.set_auto_escape_callback(|_| AutoEscape::Html);
    let syntax = SyntaxConfig::builder()
        .keep_trailing_newline(true)
        .trim_blocks(true)
        .lstrip_blocks(true)
        .build();
    templates.set_syntax(syntax.expect("the delimiters are the usual ones"));
    templates.add_filter("duration", duration);
    templates.add_filter("hours", hours);
    templates.add_filter("utc", utc);
    templates.add_filter("bytes", bytes);
    for (name, text) in TEMPLATES {
        templates
            .add_template(name, text)
            .expect("the templates are valid");
    }
    templates
        .get_template(template)
        .and_then(|template| template.render(values))
        .expect("the templates get all their values")
}

/// `2026-01-31T09:05:00`
fn utc(time: u64) -> String {
    let time = UNIX_EPOCH + Duration::from_secs(time.min(LAST_TIME));
    let written = humantime::format_rfc3339_seconds(time).to_string();
    written.trim_end_matches('Z').to_owned()
}

fn bytes(count: u64) -> String {
    match count {
        ..1_000 => format!("{count} bytes"),
        1_000..1_000_000 => format!("{} kB", count / 1_000),
        _ => format!("{:.1} MB", count as f64 / 1e6),
    }
}
