//! What can go wrong in reading or evaluating an expression.

use std::fmt;
use std::ops::Range;

use super::function::Function;

/// A mistake in the text of an expression or template.
#[derive(Clone, Debug, PartialEq)]
pub struct ParseError {
    pub message: String,
    pub help: Option<String>,
    /// Bytes of the text that was parsed.
    pub range: Range<usize>,
}

impl ParseError {
    pub(super) fn new(message: impl Into<String>, range: Range<usize>) -> Self {
        Self {
            message: message.into(),
            help: None,
            range,
        }
    }

    pub(super) fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub(super) fn shifted(mut self, offset: usize) -> Self {
        self.range = self.range.start + offset..self.range.end + offset;
        self
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// Why an expression has no value.
#[derive(Clone, Debug, PartialEq)]
pub enum EvalError {
    InvalidJson {
        text: String,
    },
    InvalidFormat {
        format: String,
    },
    MissingFormatArgument {
        format: String,
    },
    CaseNeedsBoolean {
        found: &'static str,
    },
    TooLarge {
        function: Function,
    },
    /// The one error that GitHub does not have: see `identity.rs`.
    IdentityLost,
}

impl fmt::Display for EvalError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::InvalidJson { text } => {
                write!(
                    f,
                    "`fromJSON` was given '{}', which is not JSON",
                    excerpt(text)
                )
            }
            Self::InvalidFormat { format } => {
                write!(f, "the format '{}' has a stray brace", excerpt(format))
            }
            Self::MissingFormatArgument { format } => {
                write!(f, "the format '{}' needs more arguments", excerpt(format))
            }
            Self::CaseNeedsBoolean { found } => {
                write!(f, "a condition of `case` must be a boolean, not {found}")
            }
            Self::TooLarge { function } => write!(f, "the text in `{function}` is too large"),
            Self::IdentityLost => f.write_str(
                "arrays and objects cannot be compared when one is picked at run time; \
                 compare their `toJSON` instead",
            ),
        }
    }
}

/// The start of a text, short enough for a one-line message.
pub(super) fn excerpt(text: &str) -> String {
    let line = text.lines().next().unwrap_or_default();
    let mut start: String = line.chars().take(60).collect();
    if start.len() < text.len() {
        start.push_str("...");
    }
    start
}
