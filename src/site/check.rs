//! Holds a TOML document to the table of keys, and keeps what fits.

use indexmap::IndexMap;
use toml::de::{DeTable, DeValue};

use super::format::Format;
use super::keys::{CONFIG, Key, Shape};
use super::toml_key;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, closest};
use crate::source::{FileId, Span, Spanned};

/// Slurm keeps most counts in 16 bits, but minutes go higher.
pub const LARGEST_COUNT: u32 = 1_000_000;

/// A value that has the shape that its key calls for.
#[derive(Debug)]
pub enum Checked {
    Bool(bool),
    Count(u32),
    Text(String),
    List(Vec<Spanned<Checked>>),
    Table(Table),
}

/// Each value has the span of its key.
pub type Table = IndexMap<String, Spanned<Checked>>;

pub fn check(file: FileId, text: &str, diagnostics: &mut Diagnostics) -> Table {
    let mut checker = Checker { file, diagnostics };
    match DeTable::parse(text) {
        Ok(document) => checker.table("", document.get_ref(), &CONFIG),
        Err(error) => {
            let message = format!("this is not valid TOML: {}", error.message());
            let diagnostic = Diagnostic::new(Code::ConfigSyntax, message)
                .at(checker.span(error.span().unwrap_or(0..0)))
                .help("text needs quotes, and so does a key with `/`, `.` or `:` in it");
            checker.diagnostics.push(diagnostic);
            Table::new()
        }
    }
}

struct Checker<'a> {
    file: FileId,
    diagnostics: &'a mut Diagnostics,
}

impl Checker<'_> {
    fn value(
        &mut self,
        path: &str,
        node: &toml::Spanned<DeValue>,
        shape: &Shape,
    ) -> Option<Checked> {
        let span = self.span(node.span());
        let value = node.get_ref();
        match (alternative_for(value, shape), value) {
            (Shape::Bool, DeValue::Boolean(value)) => Some(Checked::Bool(*value)),
            (Shape::Count { min }, DeValue::Integer(integer)) => {
                let count = u32::from_str_radix(integer.as_str(), integer.radix()).ok();
                let count = count.filter(|count| (*min..=LARGEST_COUNT).contains(count));
                if count.is_none() {
                    let help = format!("write a number from {min} to {LARGEST_COUNT}");
                    self.refuse(format!("`{path}` is out of range"), span, help);
                }
                count.map(Checked::Count)
            }
            (Shape::Text(format), DeValue::String(text)) => {
                let text = text.replace("\r\n", "\n");
                self.fits(path, &text, span, *format)
                    .then_some(Checked::Text(text))
            }
            (Shape::Choice(choices), DeValue::String(text)) if choices.contains(&text.as_ref()) => {
                Some(Checked::Text(text.to_string()))
            }
            (Shape::Choice(_), DeValue::String(text)) => {
                let message = format!("`{path}` cannot be `{}`", text.escape_debug());
                self.refuse(message, span, format!("write {}", describe(shape)));
                None
            }
            (Shape::List(item), DeValue::Array(items)) => {
                let checked = items.iter().filter_map(|node| {
                    let value = self.value(path, node, item)?;
                    Some(Spanned::new(value, self.span(node.span())))
                });
                Some(Checked::List(checked.collect()))
            }
            (shape @ (Shape::Table(_) | Shape::Map(..)), DeValue::Table(table)) => {
                Some(Checked::Table(self.table(path, table, shape)))
            }
            _ => {
                let message = format!("`{path}` cannot be {}", describe_value(value));
                self.refuse(message, span, format!("write {}", describe(shape)));
                None
            }
        }
    }

    fn table(&mut self, path: &str, table: &DeTable, shape: &Shape) -> Table {
        let mut checked = Table::new();
        for (key, node) in table {
            let (name, span) = (key.get_ref().as_ref(), self.span(key.span()));
            let inner_shape = match shape {
                Shape::Table(groups) => self.known_key(path, name, span, groups),
                Shape::Map(format, inner) => {
                    let fits = self.fits(path, name, span, *format)
                        && (!format.ignores_case() || self.is_new(name, span, &checked));
                    fits.then_some(*inner)
                }
                _ => None,
            };
            let inner_path = match path {
                "" => toml_key(name),
                _ => format!("{path}.{}", toml_key(name)),
            };
            if let Some(value) = inner_shape.and_then(|shape| self.value(&inner_path, node, shape))
            {
                checked.insert(name.to_owned(), Spanned::new(value, span));
            }
        }
        checked
    }

    fn known_key(
        &mut self,
        path: &str,
        name: &str,
        span: Span,
        groups: &[&'static [Key]],
    ) -> Option<&'static Shape> {
        let keys = || groups.iter().copied().flatten();
        if let Some(key) = keys().find(|key| key.name == name) {
            return Some(&key.shape);
        }
        let names = || keys().map(|key| key.name);
        let help = if let Some(home) = home_of(name) {
            format!("`{name}` belongs {home}")
        } else if let Some(meant) = closest(name, names()) {
            format!("did you mean `{meant}`?")
        } else {
            format!("the keys here are {}", quoted(names(), "and"))
        };
        let message = match path {
            "" => format!("unknown key `{}`", name.escape_debug()),
            _ => format!("unknown key `{}` in `[{path}]`", name.escape_debug()),
        };
        let diagnostic = Diagnostic::new(Code::ConfigUnknownKey, message);
        self.diagnostics.push(diagnostic.at(span).help(help));
        None
    }

    fn fits(&mut self, path: &str, text: &str, span: Span, format: Format) -> bool {
        let Err(advice) = format.check(text) else {
            return true;
        };
        let message = format!("`{path}` cannot take `{}`", text.escape_debug());
        self.refuse(message, span, advice);
        false
    }

    fn is_new(&mut self, name: &str, span: Span, earlier: &Table) -> bool {
        let Some(twin) = earlier.keys().find(|key| key.eq_ignore_ascii_case(name)) else {
            return true;
        };
        let message = format!("`{name}` and `{twin}` are the same name");
        self.refuse(
            message,
            span,
            "letter case does not count here; keep one of them",
        );
        false
    }

    fn refuse(&mut self, message: String, span: Span, help: impl Into<String>) {
        let diagnostic = Diagnostic::new(Code::ConfigValue, message);
        self.diagnostics.push(diagnostic.at(span).help(help));
    }

    fn span(&self, range: std::ops::Range<usize>) -> Span {
        Span {
            file: self.file,
            start: range.start,
            end: range.end,
        }
    }
}

fn alternative_for<'a>(value: &DeValue, shape: &'a Shape) -> &'a Shape {
    let Shape::Either(alternatives) = shape else {
        return shape;
    };
    let has_type = |shape: &&Shape| match shape {
        Shape::Count { .. } => value.is_integer(),
        Shape::Text(_) | Shape::Choice(_) => value.is_str(),
        _ => value.is_table(),
    };
    alternatives.iter().find(has_type).unwrap_or(shape)
}

/// Where a key that is spelt right, but stands in the wrong table, should go.
fn home_of(name: &str) -> Option<String> {
    let sections = keys_of(&CONFIG);
    if sections.iter().any(|key| key.name == name) {
        return Some("at the top of the file, above the first heading".to_owned());
    }
    let section = sections
        .into_iter()
        .find(|section| keys_of(&section.shape).iter().any(|key| key.name == name))?;
    Some(match section.shape {
        Shape::Map(..) => format!("under `[{}.NAME]`", section.name),
        _ => format!("under `[{}]`", section.name),
    })
    // `gpu` is a table of `[defaults]`, but nearly always a slip for `gpus`.
    .filter(|_| name != "gpu")
}

fn keys_of(shape: &Shape) -> Vec<&'static Key> {
    match shape {
        Shape::Table(groups) => groups.iter().copied().flatten().collect(),
        Shape::Map(_, inner) => keys_of(inner),
        _ => Vec::new(),
    }
}

fn describe(shape: &Shape) -> String {
    match shape {
        Shape::Bool => "`true` or `false`".to_owned(),
        Shape::Count { .. } => "a whole number, without quotes".to_owned(),
        Shape::Text(_) => "text in quotes".to_owned(),
        Shape::Choice(choices) => quoted(choices.iter().copied(), "or"),
        Shape::List(_) => "a list, such as `[\"a\", \"b\"]`".to_owned(),
        Shape::Table(_) => {
            let names = keys_of(shape).into_iter().map(|key| key.name).take(3);
            format!("a table with keys such as {}", quoted(names, "or"))
        }
        Shape::Map(..) => "a table".to_owned(),
        Shape::Either(shapes) => shapes
            .iter()
            .map(describe)
            .collect::<Vec<_>>()
            .join(", or "),
    }
}

fn describe_value(value: &DeValue) -> &'static str {
    match value {
        DeValue::String(_) => "text",
        DeValue::Integer(_) => "a number",
        DeValue::Float(_) => "a number with a fraction",
        DeValue::Boolean(_) => "a boolean",
        DeValue::Datetime(_) => "a date or a time of day",
        DeValue::Array(_) => "a list",
        DeValue::Table(_) => "a table",
    }
}

fn quoted<'a>(names: impl Iterator<Item = &'a str>, conjunction: &str) -> String {
    let names: Vec<String> = names.map(|name| format!("`{name}`")).collect();
    match names.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => names.concat(),
    }
}
