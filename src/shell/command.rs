//! The simple commands of a script. Ranges are bytes of [`super::Script::text`].

use std::ops::Range;

use crate::expr::Expr;

/// A program with its arguments, or only assignments. Redirections are left out.
#[derive(Clone, Debug)]
pub struct Command {
    /// The `NAME=value` words in front. For those of `export`, see [`Word::as_assignment`].
    pub assignments: Vec<Assignment>,
    pub words: Vec<Word>,
    pub range: Range<usize>,
    /// It may not run, or not here: it is in a branch, loop or function, or after `&&` or `||`.
    pub conditional: bool,
    /// It is started with `&`, alone or as part of something larger.
    pub background: bool,
    /// The outermost function that it is in.
    pub function: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Assignment {
    pub name: String,
    /// `NAME+=value` is given as `NAME=${NAME}value`.
    pub value: Word,
    pub range: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Word {
    pub parts: Vec<Part>,
    pub range: Range<usize>,
}

#[derive(Clone, Debug)]
pub enum Part {
    /// Text with its quotes and escapes removed. Two of these are never neighbours.
    Text(String),
    /// `$NAME`, `${NAME}`, `${NAME:-default}` or `${NAME-default}`. NAME may be `1` or `@`.
    Variable {
        name: String,
        default: Option<Vec<Part>>,
        quoted: bool,
    },
    /// `${NAME[@]}` or `${NAME[*]}`.
    Elements { name: String, quoted: bool },
    /// A `${{ }}` that did not fold.
    Expression { expr: Expr, quoted: bool },
    /// What is inside `$((…))`.
    Arithmetic(Vec<Part>),
    /// The `(a b)` of an array's assignment.
    Array(Vec<Word>),
    /// The list of a `for` loop, whose head is given as an assignment to its variable.
    OneOf(Vec<Word>),
    /// `$(…)`, `${NAME%.*}` and whatever else only running the script would tell.
    Unknown { quoted: bool },
}

impl Command {
    /// The program's name without its folder, if that is written out.
    pub fn program(&self) -> Option<&str> {
        self.words.first()?.file_name()
    }
}

impl Word {
    /// The word's value, if nothing in it is expanded.
    pub fn literal(&self) -> Option<&str> {
        match self.parts.as_slice() {
            [] => Some(""),
            [Part::Text(text)] => Some(text),
            _ => None,
        }
    }

    /// The text before the first expansion.
    pub fn prefix(&self) -> &str {
        match self.parts.first() {
            Some(Part::Text(text)) => text,
            _ => "",
        }
    }

    /// The last component of a path, if it is written out: `srun` for `"$SLURM/bin/srun"`.
    pub fn file_name(&self) -> Option<&str> {
        let Some(Part::Text(text)) = self.parts.last() else {
            return None;
        };
        match text.rsplit_once('/') {
            Some((_, name)) => Some(name),
            None => self.literal(),
        }
    }

    /// Whether the shell may turn this into several words, or none.
    pub fn splits(&self) -> bool {
        self.parts.iter().any(|part| match part {
            Part::Variable { name, quoted, .. } => !quoted || name == "@",
            Part::Expression { quoted, .. } | Part::Unknown { quoted } => !quoted,
            Part::Elements { .. } => true,
            Part::Text(_) | Part::Arithmetic(_) | Part::Array(_) | Part::OneOf(_) => false,
        })
    }

    /// Reads the word as `NAME=value`, as `export` and `env` do.
    pub fn as_assignment(&self) -> Option<Assignment> {
        let (target, start_of_value) = self.prefix().split_once('=')?;
        let name = target.strip_suffix('+').unwrap_or(target);
        if !is_name(name) {
            return None;
        }

        let mut parts = Vec::new();
        if name != target {
            parts.push(Part::Variable {
                name: name.to_owned(),
                default: Some(Vec::new()),
                quoted: true,
            });
        }
        if !start_of_value.is_empty() {
            parts.push(Part::Text(start_of_value.to_owned()));
        }
        parts.extend_from_slice(&self.parts[1..]);
        Some(Assignment {
            name: name.to_owned(),
            value: Word {
                parts,
                range: self.range.start + target.len() + 1..self.range.end,
            },
            range: self.range.clone(),
        })
    }
}

/// Whether the shell accepts this as the name of a variable.
pub(super) fn is_name(text: &str) -> bool {
    text.bytes().all(is_name_byte) && text.starts_with(|first: char| !first.is_ascii_digit())
}

pub(super) fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}
