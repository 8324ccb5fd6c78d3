//! One pass over a bash script that finds its commands and where their text goes.
//!
//! It never backtracks, so time is linear in the script and the depth limit is exact. It accepts
//! some scripts that bash refuses, which is harmless: bash runs none of the text that it refuses.

mod compound;
mod cursor;
mod expansion;
mod list;
mod redirect;
mod word;

use std::fmt;
use std::ops::Range;

use super::{Command, Place, Word};
use crate::expr::Expr;
use redirect::HereDocument;

const MAX_DEPTH: usize = 64;

/// What a script is made of.
#[derive(Debug, Default)]
pub(super) struct Syntax {
    pub commands: Vec<Command>,
    /// The quoting around each expression, whatever is then done with its text.
    pub quoting: Vec<Place>,
    /// Each `$NAME`, by its position. All positional parameters are named `@`.
    pub reads: Vec<(usize, String)>,
    /// The targets of `<`.
    pub input_files: Vec<Word>,
    pub flows: Vec<Flow>,
    /// Text that the grammar itself evaluates, or that is not looked into.
    pub evaluated: Vec<Range<usize>>,
    /// Text in which a bare name is a variable, whose value is evaluated in turn.
    pub arithmetic: Vec<Range<usize>>,
    pub functions: Vec<String>,
}

/// Text that travels to another part of the script.
#[derive(Debug)]
pub(super) struct Flow {
    pub source: Range<usize>,
    pub target: Target,
}

#[derive(Debug)]
pub(super) enum Target {
    Variable(String),
    File(Word),
    /// The standard input of the commands in this range.
    Input(Range<usize>),
    /// The output of the function of this name.
    Function(String),
    /// The `<<` at this position, which stands for a here-document further down.
    Operator(usize),
}

/// Why a script could not be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    /// Where reading stopped, in bytes of [`super::Script::text`].
    pub offset: usize,
    pub problem: String,
}

impl fmt::Display for ParseError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.problem)
    }
}

type Parsed<T> = Result<T, ParseError>;

struct Parser<'a> {
    text: &'a str,
    /// The text with the expressions blanked out, so that their quotes mean nothing.
    bytes: &'a [u8],
    expressions: &'a [(Range<usize>, Expr)],
    position: usize,
    /// The end of the backticks or here-document being read, else of the script.
    end: usize,
    depth: usize,
    conditional: bool,
    /// A subscript may then be any text, and not arithmetic.
    has_associative_arrays: bool,
    /// The here-documents that start after the next newline.
    pending: Vec<HereDocument>,
    syntax: Syntax,
}

/// Reads `text`, in which the `expressions` stand in order at the given ranges.
pub(super) fn parse(text: &str, expressions: &[(Range<usize>, Expr)]) -> Parsed<Syntax> {
    let mut bytes = text.as_bytes().to_vec();
    for (range, _) in expressions {
        bytes[range.clone()].fill(cursor::EXPRESSION);
    }
    let mut parser = Parser {
        text,
        bytes: &bytes,
        expressions,
        position: 0,
        end: text.len(),
        depth: 0,
        conditional: false,
        has_associative_arrays: ["declare -A", "local -A"]
            .iter()
            .any(|it| text.contains(it)),
        pending: Vec::new(),
        syntax: Syntax {
            quoting: vec![Place::Plain; expressions.len()],
            ..Syntax::default()
        },
    };
    parser.program()?;

    let mut syntax = parser.syntax;
    syntax.commands.sort_by_key(|command| command.range.start);
    Ok(syntax)
}
