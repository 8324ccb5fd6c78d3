//! Moving through the text: looking ahead, blanks, comments and limits.

use std::ops::Range;

use super::{Flow, MAX_DEPTH, ParseError, Parsed, Parser, Target};
use crate::expr::Expr;
use crate::shell::Place;

/// Stands for each byte of an expression. UTF-8 never uses it.
pub(super) const EXPRESSION: u8 = 0xff;

/// Whether this byte ends an unquoted word.
pub(super) fn is_delimiter(byte: u8) -> bool {
    matches!(
        byte,
        b' ' | b'\t' | b'\n' | b';' | b'&' | b'|' | b'(' | b')' | b'<' | b'>'
    )
}

impl<'a> Parser<'a> {
    pub(super) fn rest(&self) -> &'a [u8] {
        &self.bytes[self.position..self.end]
    }

    pub(super) fn peek(&self) -> Option<u8> {
        self.rest().first().copied()
    }

    pub(super) fn at(&self, text: &str) -> bool {
        self.rest().starts_with(text.as_bytes())
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        let found = self.at(text);
        if found {
            self.position += text.len();
        }
        found
    }

    pub(super) fn at_keyword(&self, keyword: &str) -> bool {
        let next = self.rest().get(keyword.len()).copied();
        self.at(keyword) && next.is_none_or(is_delimiter)
    }

    pub(super) fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.at_keyword(keyword) && self.eat(keyword)
    }

    pub(super) fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) {
            Ok(())
        } else {
            Err(self.error(format!("expected `{text}`")))
        }
    }

    /// Takes the longest run of ASCII bytes that all pass the test.
    pub(super) fn take_ascii(&mut self, test: impl Fn(u8) -> bool) -> &'a str {
        let start = self.position;
        while self
            .peek()
            .is_some_and(|byte| byte.is_ascii() && test(byte))
        {
            self.position += 1;
        }
        &self.text[start..self.position]
    }

    /// Takes one character. The caller has seen that there is one, and that it is no expression.
    pub(super) fn take_character(&mut self) -> &'a str {
        let start = self.position;
        let next = self.text[start..].chars().next();
        self.position += next.map_or(0, char::len_utf8);
        &self.text[start..self.position]
    }

    /// Takes the expression that starts here, and records its place.
    pub(super) fn take_expression(&mut self, place: Place) -> &'a Expr {
        let index = self.expressions_before(self.position);
        let (range, expr) = &self.expressions[index];
        self.syntax.quoting[index] = place;
        self.position = range.end;
        expr
    }

    /// Gives one place to all the expressions in a range.
    pub(super) fn place_all(&mut self, range: Range<usize>, place: Place) {
        let inside = self.expressions_before(range.start)..self.expressions_before(range.end);
        self.syntax.quoting[inside].fill(place);
    }

    fn expressions_before(&self, position: usize) -> usize {
        self.expressions
            .partition_point(|(range, _)| range.start < position)
    }

    /// The position of the next newline, or of the end.
    pub(super) fn end_of_line(&self) -> usize {
        let length = self.rest().iter().position(|&byte| byte == b'\n');
        length.map_or(self.end, |length| self.position + length)
    }

    /// Skips blanks, continued lines and a comment, but not a newline.
    pub(super) fn skip_blanks(&mut self) {
        while self.eat(" ") || self.eat("\t") || self.eat("\\\n") {}
        if self.at("#") {
            let end = self.end_of_line();
            self.place_all(self.position..end, Place::Comment);
            self.position = end;
        }
    }

    /// Skips blanks and newlines, and reads the here-documents that start after one.
    pub(super) fn skip_lines(&mut self) -> Parsed<()> {
        self.skip_blanks();
        while self.eat("\n") {
            self.here_documents()?;
            self.skip_blanks();
        }
        Ok(())
    }

    /// Reads one level further down.
    pub(super) fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MAX_DEPTH {
            return Err(self.error(format!("it is nested more than {MAX_DEPTH} levels deep")));
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// Reads commands that may not run.
    pub(super) fn branch<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = std::mem::replace(&mut self.conditional, true);
        let result = read(self);
        self.conditional = outer;
        result
    }

    /// Reads text that bash cuts out before it looks inside, as if the script stopped at `end`.
    pub(super) fn enclosed<T>(
        &mut self,
        end: usize,
        read: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        let start = self.position;
        let outer_end = std::mem::replace(&mut self.end, end);
        let outer_pending = std::mem::take(&mut self.pending);
        let result = self.nested(read);
        self.end = outer_end;
        self.pending = outer_pending;

        // Text that is pasted as it is could hold the mark that ends the enclosure.
        let inside = self.expressions_before(start)..self.expressions_before(end);
        for place in &mut self.syntax.quoting[inside] {
            if *place == Place::Literal {
                *place = Place::Plain;
            }
        }
        result
    }

    pub(super) fn flow(&mut self, source: Range<usize>, target: Target) {
        self.syntax.flows.push(Flow { source, target });
    }

    pub(super) fn error(&self, problem: impl Into<String>) -> ParseError {
        ParseError {
            offset: self.position,
            problem: problem.into(),
        }
    }

    pub(super) fn unexpected(&self) -> ParseError {
        let rest = &self.text[self.position..self.end];
        match rest.lines().next().and_then(|line| line.split(' ').next()) {
            None => self.error("it ends in the middle of a command"),
            Some("") => self.error("a line ends in the middle of a command"),
            Some(token) => self.error(format!("unexpected `{token:.20}`")),
        }
    }
}
