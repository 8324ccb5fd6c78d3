//! A command of a step, as words that are easy to match.

use crate::diagnostic::{Code, Diagnostic};
use crate::launch::{Piece, Seen, Value};

pub struct Command<'a> {
    pub seen: &'a Seen,
    /// Without its folder or version, and the module for `python -m`: `pip` for `python3 -m pip`.
    pub program: &'a str,
    pub arguments: &'a [Value],
    /// The program that runs it, such as `sudo` or the `conda` of `conda run`.
    pub prefix: Option<&'a str>,
}

impl<'a> Command<'a> {
    pub fn all(seen: &'a [Seen]) -> Vec<Self> {
        let mut commands: Vec<Self> = Vec::with_capacity(seen.len());
        for seen in seen {
            let before = commands.last();
            let prefix = before.filter(|it| it.seen.words[1..].ends_with(&seen.words));
            commands.push(Self::new(seen, prefix.map(|it| it.program)));
        }
        commands
    }

    fn new(seen: &'a Seen, prefix: Option<&'a str>) -> Self {
        let name = seen.words[0].file_name().unwrap_or_default();
        let unversioned = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        let name = if matches!(unversioned, "pip" | "python") {
            unversioned
        } else {
            name
        };
        let (program, arguments) = match &seen.words[1..] {
            [flag, module, rest @ ..] if name == "python" && flag.text() == Some("-m") => {
                (module.prefix(), rest)
            }
            rest => (name, rest),
        };
        Self {
            seen,
            program,
            arguments,
            prefix,
        }
    }

    pub fn has(&self, words: &[&str]) -> bool {
        let mut names = self.arguments.iter().map(|it| it.prefix().split('='));
        names.any(|mut name| words.contains(&name.next().unwrap_or_default()))
    }

    /// The arguments that are no flags. A flag's value counts as one.
    pub fn operands(&self) -> impl Iterator<Item = &'a Value> + use<'a> {
        let arguments = self.arguments.iter();
        arguments.filter(|it| !it.prefix().starts_with('-'))
    }

    /// The start of an operand, or nothing.
    pub fn operand(&self, index: usize) -> &'a str {
        self.operands().nth(index).map_or("", Value::prefix)
    }

    /// The message names no command, as one warning stands for all of its kind.
    pub fn warning(&self, code: Code, message: &str, help: &str) -> Diagnostic {
        let help = match &self.seen.file {
            Some(file) => format!("see `{}` in {file}; {help}", self.program),
            None => help.to_owned(),
        };
        Diagnostic::new(code, message).at(self.seen.span).help(help)
    }
}

pub fn is_in_home(path: &Value) -> bool {
    match path.pieces() {
        [Piece::Home, ..] => true,
        [Piece::Text(text), ..] => text == "~" || text.starts_with("~/"),
        _ => false,
    }
}

pub fn is_relative(path: &Value) -> bool {
    !path.prefix().is_empty() && !path.prefix().starts_with(['/', '~'])
}
