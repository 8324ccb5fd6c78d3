//! Says how each expression of a script can be given a value that runs nothing.
//!
//! The parser knows the quotes around an expression. They are not enough where the text is then
//! evaluated again, so this module follows it to such places, and errs on the side of finding one.

mod builtins;
mod flow;
mod programs;

use std::fmt;
use std::ops::Range;

use super::parse::{Flow, Syntax, Target};
use super::{Command, Word};

/// Where an expression stands, which decides what the runtime puts there for an untrusted value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Bare,
    Double,
    Single,
    /// In `$'…'`.
    Ansi,
    Heredoc,
    /// In a here-document with a quoted delimiter.
    Literal,
    Comment,
    /// In arithmetic.
    Number,
    /// Unknown, or evaluated again: only harmless characters may go there.
    Plain,
}

impl Place {
    /// The word for it in `--quoting`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Bare => "bare",
            Self::Double => "double",
            Self::Single => "single",
            Self::Ansi => "ansi",
            Self::Heredoc => "heredoc",
            Self::Literal => "literal",
            Self::Comment => "comment",
            Self::Number => "number",
            Self::Plain => "plain",
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.as_str())
    }
}

/// The places of the expressions that start at `positions`.
pub(super) fn places(
    text: &str,
    syntax: &Syntax,
    positions: impl Iterator<Item = usize>,
) -> Vec<Place> {
    let mut effects = Effects::default();
    for command in &syntax.commands {
        builtins::examine(command, &mut effects);
        programs::examine(command, &mut effects);
    }
    let arithmetic = [syntax.arithmetic.as_slice(), &effects.arithmetic].concat();
    let arithmetic = flow::cover(&arithmetic, text.len());
    let evaluated = flow::evaluated_bytes(text, syntax, &effects, &arithmetic);

    // A command inside arithmetic takes any text. It is its output that must be a number.
    let commands = syntax.commands.iter().map(|command| command.range.clone());
    let is_inner = |range: &Range<usize>| range.start > 0 && arithmetic[range.start - 1];
    let inner: Vec<_> = commands.filter(is_inner).collect();
    let inner = flow::cover(&inner, text.len());

    let place = |(position, &quoting): (usize, &Place)| match quoting {
        Place::Comment => quoting,
        // Even a plain word would be read as a variable there, and its value evaluated.
        _ if arithmetic[position] && !inner[position] => Place::Number,
        _ if evaluated[position] => Place::Plain,
        _ => quoting,
    };
    positions.zip(&syntax.quoting).map(place).collect()
}

/// What the commands of a script do with their words.
#[derive(Default)]
struct Effects {
    evaluated: Vec<Range<usize>>,
    arithmetic: Vec<Range<usize>>,
    flows: Vec<Flow>,
}

impl Effects {
    fn evaluate<'a>(&mut self, words: impl IntoIterator<Item = &'a Word>) {
        let ranges = words.into_iter().map(|word| word.range.clone());
        self.evaluated.extend(ranges);
    }

    /// A command whose name counts as evaluated is taken to evaluate what it reads, too.
    fn evaluate_input(&mut self, command: &Command) {
        self.evaluate(command.words.first());
    }

    fn flow(&mut self, source: &Range<usize>, target: Target) {
        let source = source.clone();
        self.flows.push(Flow { source, target });
    }
}
