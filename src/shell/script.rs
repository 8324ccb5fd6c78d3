//! A step's script, as the rest of the compiler sees it.

use std::ops::Range;

use super::parse::{Syntax, parse};
use super::places::places;
use super::{Command, ParseError, Place, Word};
use crate::expr::{Expr, Part, Template};

/// A bash script with its leftover expressions. One that cannot be read has no commands.
#[derive(Debug)]
pub struct Script {
    text: String,
    expressions: Vec<(Range<usize>, Expr)>,
    syntax: Result<Syntax, ParseError>,
}

/// Replaces a range of [`Script::text`], with any expressions in it. An empty range inserts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub range: Range<usize>,
    /// Shell text, in which `${{` means nothing special.
    pub text: String,
}

impl Script {
    pub fn parse(template: &Template) -> Self {
        let mut text = String::new();
        let mut expressions = Vec::new();
        for part in template.parts() {
            match part {
                Part::Text(written) => text.push_str(written),
                Part::Expr(expr) => {
                    let start = text.len();
                    text.push_str(&format!("${{{{ {expr} }}}}"));
                    expressions.push((start..text.len(), expr.clone()));
                }
            }
        }
        let syntax = parse(&text, &expressions);
        Self {
            text,
            expressions,
            syntax,
        }
    }

    /// The script with its expressions written as `${{ … }}`. All ranges refer to this.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Why the script could not be read, for the caller to warn about.
    pub fn error(&self) -> Option<&ParseError> {
        self.syntax.as_ref().err()
    }

    /// Every simple command in the order written, also in branches, functions and `$(…)`.
    pub fn commands(&self) -> &[Command] {
        self.syntax.as_ref().map_or(&[], |syntax| &syntax.commands)
    }

    /// One place for each `${{ }}` of the printed template, in order.
    pub fn places(&self) -> Vec<Place> {
        // A `${{` that is mere text is printed as an expression too.
        let escaped = |text: &str| vec![Place::Plain; text.matches("${{").count()];
        let mut places = Vec::new();
        let mut position = 0;
        for ((range, _), place) in self.expressions.iter().zip(self.places_of_expressions()) {
            places.extend(escaped(&self.text[position..range.start]));
            places.push(place);
            position = range.end;
        }
        places.extend(escaped(&self.text[position..]));
        places
    }

    fn places_of_expressions(&self) -> Vec<Place> {
        match &self.syntax {
            Ok(syntax) if !self.expressions.is_empty() => {
                let positions = self.expressions.iter().map(|(range, _)| range.start);
                places(&self.text, syntax, positions)
            }
            _ => vec![Place::Plain; self.expressions.len()],
        }
    }

    /// The script with the edits made. They may come in any order, but must not overlap.
    pub fn edit(&self, edits: &[Edit]) -> Template {
        let mut edits: Vec<_> = edits.iter().collect();
        edits.sort_by_key(|edit| (edit.range.start, edit.range.end));

        let mut parts = Vec::new();
        let mut position = 0;
        for edit in edits {
            self.copy(position..edit.range.start.max(position), &mut parts);
            parts.push(Part::Text(edit.text.clone()));
            position = edit.range.end.max(position);
        }
        self.copy(position..self.text.len(), &mut parts);
        Template::from_iter(parts)
    }

    fn copy(&self, range: Range<usize>, parts: &mut Vec<Part>) {
        let first = self
            .expressions
            .partition_point(|(at, _)| at.start < range.start);
        let mut position = range.start;
        for (at, expr) in &self.expressions[first..] {
            if at.end > range.end {
                break;
            }
            parts.push(Part::Text(self.text[position..at.start].to_owned()));
            parts.push(Part::Expr(expr.clone()));
            position = at.end;
        }
        parts.push(Part::Text(self.text[position..range.end].to_owned()));
    }

    /// A quick test, which is true wherever [`Script::uses_conda`] is.
    pub fn could_use_conda(text: &str) -> bool {
        let text = text.to_ascii_lowercase();
        let signs = [
            "conda",
            "mamba",
            "miniforge",
            "activate",
            "source",
            ". ",
            ".\t",
            ".sh",
            ".bash",
        ];
        signs.iter().any(|sign| text.contains(sign))
    }

    /// Whether the script may reach conda: it names it, or runs a shell script that could.
    pub fn uses_conda(&self) -> bool {
        let mut names = self.text.split(|end: char| !end.is_ascii_alphabetic());
        names.any(names_conda) || self.commands().iter().any(may_hide_conda)
    }
}

fn names_conda(name: &str) -> bool {
    let names = [
        "conda",
        "miniconda",
        "anaconda",
        "miniforge",
        "mamba",
        "micromamba",
    ];
    names.iter().any(|known| name.eq_ignore_ascii_case(known))
}

fn may_hide_conda(command: &Command) -> bool {
    let is_script =
        |name: &str| name == "activate" || name.ends_with(".sh") || name.ends_with(".bash");
    matches!(command.program(), Some("source" | "."))
        || command
            .words
            .iter()
            .filter_map(Word::file_name)
            .any(is_script)
}
