//! One call of a runtime function, before it is quoted and laid out.

use super::Function;
use crate::expand::LeftOut;
use crate::expr::{Expr, Part, Template};

#[derive(Clone, Debug, Default)]
pub struct Call {
    pub function: Function,
    pub arguments: Vec<Argument>,
    pub stdin: Option<Stdin>,
    /// Comments above the call.
    pub notes: Vec<String>,
    /// How many composite actions are open around it.
    pub depth: usize,
    /// Whether a blank line sets it off from the call before.
    pub starts_paragraph: bool,
}

/// A word, a flag, or a flag and its word, which stay on one line.
#[derive(Clone, Debug)]
pub struct Argument {
    pub flag: Option<&'static str>,
    pub word: Option<Word>,
}

#[derive(Clone, Debug)]
pub enum Word {
    /// Text that the runtime takes as it is.
    Text(String),
    /// Text in which the runtime evaluates `${{ }}`.
    Template(Template),
    /// `NAME=TEMPLATE`.
    Named(String, Template),
    Expression(Expr),
}

#[derive(Clone, Debug)]
pub enum Stdin {
    /// A here-document that ends at `delimiter`, or at a variant of it that the text lacks.
    Document {
        delimiter: &'static str,
        body: Word,
    },
    Empty,
}

impl Call {
    pub fn new(function: Function) -> Self {
        Self {
            function,
            ..Self::default()
        }
    }

    #[must_use]
    pub fn word(self, word: impl Into<Word>) -> Self {
        self.argument(None, Some(word.into()))
    }

    #[must_use]
    pub fn words<W: Into<Word>>(self, words: impl IntoIterator<Item = W>) -> Self {
        words.into_iter().fold(self, Self::word)
    }

    #[must_use]
    pub fn option(self, flag: &'static str, word: impl Into<Word>) -> Self {
        self.argument(Some(flag), Some(word.into()))
    }

    /// Gives the flag once for each word, so not at all for `None`.
    #[must_use]
    pub fn options<W: Into<Word>>(
        self,
        flag: &'static str,
        words: impl IntoIterator<Item = W>,
    ) -> Self {
        words
            .into_iter()
            .fold(self, |call, word| call.option(flag, word))
    }

    #[must_use]
    pub fn flag_if(self, wanted: bool, flag: &'static str) -> Self {
        if wanted {
            self.argument(Some(flag), None)
        } else {
            self
        }
    }

    #[must_use]
    pub fn document(mut self, delimiter: &'static str, body: impl Into<Word>) -> Self {
        let body = body.into();
        self.stdin = Some(Stdin::Document { delimiter, body });
        self
    }

    /// Every word, with the here-document last.
    pub fn all_words(&self) -> impl Iterator<Item = &Word> {
        let body = match &self.stdin {
            Some(Stdin::Document { body, .. }) => Some(body),
            _ => None,
        };
        let words = self.arguments.iter();
        words.filter_map(|each| each.word.as_ref()).chain(body)
    }

    fn argument(mut self, flag: Option<&'static str>, word: Option<Word>) -> Self {
        self.arguments.push(Argument { flag, word });
        self
    }
}

impl Word {
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let own = match self {
            Self::Expression(expr) => Some(expr),
            _ => None,
        };
        let inner = self.parts().iter().filter_map(|part| match part {
            Part::Expr(expr) => Some(expr),
            Part::Text(_) => None,
        });
        inner.chain(own)
    }

    /// Whether a template has this text outside its expressions.
    pub fn mentions(&self, wanted: &str) -> bool {
        let mut parts = self.parts().iter();
        parts.any(|part| matches!(part, Part::Text(text) if text.contains(wanted)))
    }

    fn parts(&self) -> &[Part] {
        match self {
            Self::Template(template) | Self::Named(_, template) => template.parts(),
            Self::Text(_) | Self::Expression(_) => &[],
        }
    }
}

/// The paths of contexts that the calls read.
pub fn paths<'a>(calls: impl IntoIterator<Item = &'a Call>) -> impl Iterator<Item = Vec<&'a str>> {
    let words = calls.into_iter().flat_map(Call::all_words);
    words.flat_map(Word::expressions).flat_map(Expr::paths)
}

pub fn reads(calls: &[Call], context: &str) -> bool {
    paths(calls).any(|path| path[0] == context)
}

/// Appends calls that belong together, with a blank line before them.
pub fn push_paragraph(calls: &mut Vec<Call>, paragraph: impl IntoIterator<Item = Call>) {
    let first = calls.len();
    calls.extend(paragraph);
    if let Some(call) = calls.get_mut(first) {
        call.starts_paragraph = true;
    }
}

impl From<&str> for Word {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<&String> for Word {
    fn from(text: &String) -> Self {
        Self::Text(text.clone())
    }
}

impl From<String> for Word {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&LeftOut> for Word {
    fn from(reason: &LeftOut) -> Self {
        Self::Text(reason.to_string())
    }
}

impl From<&Template> for Word {
    fn from(template: &Template) -> Self {
        Self::Template(template.clone())
    }
}

impl From<Template> for Word {
    fn from(template: Template) -> Self {
        Self::Template(template)
    }
}

impl From<&Expr> for Word {
    fn from(expr: &Expr) -> Self {
        Self::Expression(expr.clone())
    }
}

impl From<(&String, &Template)> for Word {
    fn from((name, value): (&String, &Template)) -> Self {
        Self::Named(name.clone(), value.clone())
    }
}
