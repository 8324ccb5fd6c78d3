//! Fills the report's templates, which escape every value.

use minijinja::syntax::SyntaxConfig;
use minijinja::{AutoEscape, Environment, UndefinedBehavior, Value};

use super::markdown;
use crate::cli::words::{duration, hours, utc};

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
    templates.add_filter("markdown", |text: &str| {
        Value::from_safe_string(markdown::to_html(text))
    });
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

fn bytes(count: u64) -> String {
    match count {
        ..1_000 => format!("{count} bytes"),
        1_000..1_000_000 => format!("{} kB", count / 1_000),
        _ => format!("{:.1} MB", count as f64 / 1e6),
    }
}
