//! The built-in functions.

use std::fmt;

use super::error::EvalError;
use super::fold::{Folded, Stop};
use super::value::{Value, upper_case};

/// Bounds a call's arguments together, and its result: GitHub's megabyte, at two bytes a character.
const MAX_TEXT: usize = 512 * 1024;
const MAX_ARGUMENTS: usize = 255;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Always,
    Cancelled,
    Case,
    Contains,
    EndsWith,
    Failure,
    Format,
    FromJson,
    HashFiles,
    Join,
    StartsWith,
    Success,
    ToJson,
}

impl Function {
    pub(super) const ALL: [Function; 13] = [
        Self::Always,
        Self::Cancelled,
        Self::Case,
        Self::Contains,
        Self::EndsWith,
        Self::Failure,
        Self::Format,
        Self::FromJson,
        Self::HashFiles,
        Self::Join,
        Self::StartsWith,
        Self::Success,
        Self::ToJson,
    ];

    pub(super) fn named(name: &str) -> Option<Function> {
        Self::ALL
            .into_iter()
            .find(|function| function.name().eq_ignore_ascii_case(name))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Always => "always",
            Self::Cancelled => "cancelled",
            Self::Case => "case",
            Self::Contains => "contains",
            Self::EndsWith => "endsWith",
            Self::Failure => "failure",
            Self::Format => "format",
            Self::FromJson => "fromJSON",
            Self::HashFiles => "hashFiles",
            Self::Join => "join",
            Self::StartsWith => "startsWith",
            Self::Success => "success",
            Self::ToJson => "toJSON",
        }
    }

    pub fn is_status(self) -> bool {
        matches!(
            self,
            Self::Always | Self::Cancelled | Self::Failure | Self::Success
        )
    }

    /// Whether some arguments make it an error.
    pub(super) fn can_fail(self) -> bool {
        matches!(
            self,
            Self::Case | Self::Format | Self::FromJson | Self::HashFiles
        )
    }

    pub(super) fn takes(self, count: usize) -> bool {
        match self {
            Self::Always | Self::Cancelled | Self::Failure | Self::Success => count == 0,
            Self::Case => (3..=MAX_ARGUMENTS).contains(&count) && count % 2 == 1,
            Self::Contains | Self::EndsWith | Self::StartsWith => count == 2,
            Self::Format | Self::HashFiles => (1..=MAX_ARGUMENTS).contains(&count),
            Self::FromJson | Self::ToJson => count == 1,
            Self::Join => (1..=2).contains(&count),
        }
    }

    pub(super) fn parameters(self) -> &'static str {
        match self {
            Self::Always | Self::Cancelled | Self::Failure | Self::Success => "",
            Self::Case => "condition, value, ..., default",
            Self::Contains => "text or array, item",
            Self::EndsWith | Self::StartsWith => "text, part",
            Self::Format => "text, value, ...",
            Self::FromJson => "text",
            Self::HashFiles => "pattern, ...",
            Self::Join => "array, separator",
            Self::ToJson => "value",
        }
    }

    /// Reads only the arguments that GitHub would evaluate, so an error in another is none.
    pub(super) fn call(self, arguments: &[Folded]) -> Result<Value, Stop> {
        self.check_size(arguments.iter().map(Folded::text_size).sum())?;
        match self {
            Self::Always | Self::Cancelled | Self::Failure | Self::Success => Err(Stop::Later),
            Self::HashFiles => Err(Stop::Later),
            Self::Case => case(arguments)?.value(),
            Self::Contains => contains(arguments),
            Self::EndsWith => match_text(arguments, |text, part| text.ends_with(part)),
            Self::StartsWith => match_text(arguments, |text, part| text.starts_with(part)),
            Self::Format => format(arguments),
            Self::Join => join(arguments),
            Self::FromJson => {
                let text = arguments[0].value()?.to_text();
                Ok(Value::from_json(&text).ok_or(EvalError::InvalidJson { text })?)
            }
            Self::ToJson => {
                let json = arguments[0].value()?.to_pretty_json();
                self.check_size(json.len())?;
                Ok(json.into())
            }
        }
    }

    fn check_size(self, bytes: usize) -> Result<(), EvalError> {
        if bytes > MAX_TEXT {
            return Err(EvalError::TooLarge { function: self });
        }
        Ok(())
    }
}

impl fmt::Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The argument that `case` picks.
pub(super) fn case(arguments: &[Folded]) -> Result<&Folded, Stop> {
    for pair in arguments.chunks_exact(2) {
        match pair[0].value()? {
            Value::Bool(true) => return Ok(&pair[1]),
            Value::Bool(false) => {}
            other => {
                return Err(EvalError::CaseNeedsBoolean {
                    found: other.kind(),
                }
                .into());
            }
        }
    }
    Ok(&arguments[arguments.len() - 1])
}

fn contains(arguments: &[Folded]) -> Result<Value, Stop> {
    match arguments[0].value()? {
        Value::Array(items) if !items.is_empty() => {
            let wanted = arguments[1].value()?;
            Ok(items.iter().any(|item| item.loosely_equals(&wanted)).into())
        }
        _ => match_text(arguments, |text, part| text.contains(part)),
    }
}

fn match_text(arguments: &[Folded], matches: fn(&str, &str) -> bool) -> Result<Value, Stop> {
    let text = arguments[0].value()?;
    if !text.is_scalar() {
        return Ok(false.into());
    }
    let part = arguments[1].value()?;
    let found = matches(&upper_case(&text.to_text()), &upper_case(&part.to_text()));
    Ok((part.is_scalar() && found).into())
}

fn format(arguments: &[Folded]) -> Result<Value, Stop> {
    let format = arguments[0].value()?.to_text();
    let mut result = String::new();
    let mut rest = format.as_str();
    while let Some(brace) = rest.find(['{', '}']) {
        result.push_str(&rest[..brace]);
        rest = &rest[brace..];
        if rest.starts_with("{{") || rest.starts_with("}}") {
            result.push_str(&rest[..1]);
            rest = &rest[2..];
            continue;
        }
        let Some((index, after)) = placeholder(rest) else {
            return Err(EvalError::InvalidFormat { format }.into());
        };
        let Some(argument) = arguments[1..].get(index) else {
            return Err(EvalError::MissingFormatArgument { format }.into());
        };
        result.push_str(&argument.value()?.to_text());
        Function::Format.check_size(result.len())?;
        rest = after;
    }
    Ok((result + rest).into())
}

/// The number in a leading `{0}`, and the text after it.
fn placeholder(text: &str) -> Option<(usize, &str)> {
    let (digits, after) = text.strip_prefix('{')?.split_once('}')?;
    let index = digits.parse().ok().filter(|_| !digits.starts_with('+'))?;
    Some((index, after))
}

fn join(arguments: &[Folded]) -> Result<Value, Stop> {
    let items = match arguments[0].value()? {
        Value::Array(items) => items,
        Value::Object(_) => return Ok("".into()),
        scalar => return Ok(scalar.to_text().into()),
    };
    let separator = match arguments.get(1) {
        Some(separator) if items.len() > 1 => Some(separator.value()?).filter(Value::is_scalar),
        _ => None,
    };
    let separator = separator.map_or(",".to_owned(), |separator| separator.to_text());
    let mut result = String::new();
    for (index, item) in items.iter().enumerate() {
        if index > 0 {
            result.push_str(&separator);
        }
        result.push_str(&item.to_text());
        Function::Join.check_size(result.len())?;
    }
    Ok(result.into())
}
