//! The type of a scalar. GitHub follows YAML 1.2's core schema, from which `serde_yaml` departs.

use std::rc::Rc;

use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::source::Span;

#[derive(Clone, Debug, PartialEq)]
pub enum Scalar {
    Null,
    Boolean(bool),
    Number(f64),
    String(Rc<str>),
}

/// What a scalar's style and tag say about its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Typing {
    ByText,
    Null,
    Boolean,
    Number,
    String,
}

impl Typing {
    pub fn of(
        plain: bool,
        tag: Option<&str>,
        span: Span,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Diagnostic> {
        let Some(tag) = tag else {
            return Ok(if plain { Self::ByText } else { Self::String });
        };
        let help = "write `${{ !… }}` for a negation, or put the value in quotes";
        match tag.trim_start_matches("tag:yaml.org,2002:") {
            "str" => Ok(Self::String),
            "null" => Ok(Self::Null),
            "bool" => Ok(Self::Boolean),
            "int" | "float" => Ok(Self::Number),
            "!" => {
                let message = "YAML reads this `!` as a tag, so it is dropped, as on GitHub";
                diagnostics.push(Diagnostic::new(Code::YamlTag, message).at(span).help(help));
                Ok(Self::String)
            }
            _ => {
                let message = format!("YAML reads `{tag}` as a tag, which GitHub does not know");
                Err(Diagnostic::new(Code::InvalidYaml, message)
                    .at(span)
                    .help(help))
            }
        }
    }

    /// Gives `None` if the text does not have the type that its tag asks for.
    pub fn apply(self, text: &str) -> Option<Scalar> {
        if self == Self::String {
            return Some(Scalar::String(text.into()));
        }
        let (scalar, found) = match text {
            "" | "~" | "null" | "Null" | "NULL" => (Scalar::Null, Self::Null),
            "true" | "True" | "TRUE" => (Scalar::Boolean(true), Self::Boolean),
            "false" | "False" | "FALSE" => (Scalar::Boolean(false), Self::Boolean),
            _ => match number(text) {
                Some(number) => (Scalar::Number(number), Self::Number),
                None => (Scalar::String(text.into()), Self::String),
            },
        };
        (self == Self::ByText || self == found).then_some(scalar)
    }
}

fn number(text: &str) -> Option<f64> {
    if let Some(digits) = text.strip_prefix("0x") {
        return in_radix(digits, 16);
    }
    if let Some(digits) = text.strip_prefix("0o") {
        return in_radix(digits, 8);
    }
    match text.strip_prefix(['+', '-']).unwrap_or(text) {
        ".inf" | ".Inf" | ".INF" if text.starts_with('-') => Some(f64::NEG_INFINITY),
        ".inf" | ".Inf" | ".INF" => Some(f64::INFINITY),
        ".nan" | ".NaN" | ".NAN" if text.starts_with('.') => Some(f64::NAN),
        // Rust's grammar is YAML's, once words such as `inf` are ruled out.
        unsigned if unsigned.starts_with(char::is_alphabetic) => None,
        _ => text.parse().ok(),
    }
}

fn in_radix(digits: &str, radix: u32) -> Option<f64> {
    if digits.is_empty() {
        return None;
    }
    digits.chars().try_fold(0.0, |total, digit| {
        Some(total * f64::from(radix) + f64::from(digit.to_digit(radix)?))
    })
}
