//! Words and their quotes.

use super::cursor::{EXPRESSION, is_delimiter};
use super::{Parsed, Parser};
use crate::shell::{Part, Place, Word};

/// The parts of a word, as far as it has been read.
#[derive(Default)]
pub(super) struct Parts(pub Vec<Part>);

impl Parts {
    pub(super) fn push_text(&mut self, text: &str) {
        match self.0.last_mut() {
            Some(Part::Text(last)) => last.push_str(text),
            // Most words are one part, and a `push` would make room for four.
            None => self.0 = vec![Part::Text(text.to_owned())],
            _ => self.0.push(Part::Text(text.to_owned())),
        }
    }
}

/// Whether this byte is mere text to all who read pieces, so that a run of them is one piece.
fn is_ordinary(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'-' | b'/' | b'=' | b':')
}

impl Parser<'_> {
    pub(super) fn at_word(&self) -> bool {
        self.peek().is_some_and(|byte| !is_delimiter(byte)) || self.at_process_substitution()
    }

    pub(super) fn at_process_substitution(&self) -> bool {
        self.at("<(") || self.at(">(")
    }

    pub(super) fn required_word(&mut self) -> Parsed<Word> {
        if self.at_word() {
            self.word()
        } else {
            Err(self.unexpected())
        }
    }

    /// Reads up to the next unquoted delimiter, which may be right here.
    pub(super) fn word(&mut self) -> Parsed<Word> {
        let start = self.position;
        let mut end = start;
        let mut parts = Parts::default();
        while self.at_word() {
            if self.eat("\\\n") {
                continue;
            }
            if self.at_process_substitution() {
                self.substitution()?;
                parts.0.push(Part::Unknown { quoted: true });
            } else if let [b'?' | b'*' | b'+' | b'@' | b'!', b'(', ..] = self.rest() {
                parts.push_text(self.take_character());
                self.pattern_group(&mut parts)?;
            } else {
                self.piece(&mut parts, Place::Bare)?;
            }
            end = self.position;
        }
        Ok(Word {
            parts: parts.0,
            range: start..end,
        })
    }

    /// Reads the right side of `=~`, in which `|` and parentheses belong to the word.
    pub(super) fn regular_expression(&mut self) -> Parsed<Word> {
        let start = self.position;
        let mut parts = Parts::default();
        while let Some(byte) = self.peek() {
            match byte {
                b'(' => self.pattern_group(&mut parts)?,
                _ if byte != b'|' && is_delimiter(byte) => break,
                _ => self.piece(&mut parts, Place::Bare)?,
            }
        }
        Ok(Word {
            parts: parts.0,
            range: start..self.position,
        })
    }

    /// Reads the `(a|b)` of a pattern.
    fn pattern_group(&mut self, parts: &mut Parts) -> Parsed<()> {
        let mut open = 0_usize;
        loop {
            match self.peek() {
                Some(b'(') => open += 1,
                Some(b')') => open -= 1,
                Some(_) => {}
                None => return self.expect(")"),
            }
            self.piece(parts, Place::Bare)?;
            if open == 0 {
                return Ok(());
            }
        }
    }

    pub(super) fn here_document_text(&mut self) -> Parsed<()> {
        let mut parts = Parts::default();
        while self.peek().is_some() {
            self.piece(&mut parts, Place::Heredoc)?;
        }
        Ok(())
    }

    /// Reads one run of characters, escape, quoted string or expansion of text that stands at `place`.
    pub(super) fn piece(&mut self, parts: &mut Parts, place: Place) -> Parsed<()> {
        let bare = place == Place::Bare;
        match self.rest() {
            [] => return Err(self.unexpected()),
            [EXPRESSION, ..] => self.expression(parts, place),
            [b'\\', ..] => self.escape(parts, place),
            [b'\'', ..] if bare => self.single_quoted(parts)?,
            [b'$', b'\'', ..] if bare => self.ansi_quoted(parts)?,
            [b'"', ..] | [b'$', b'"', ..] if bare => self.double_quoted(parts)?,
            [b'$' | b'`', ..] => self.expansion(parts, place)?,
            [first, ..] if is_ordinary(*first) => parts.push_text(self.take_ascii(is_ordinary)),
            _ => parts.push_text(self.take_character()),
        }
        Ok(())
    }

    pub(super) fn expression(&mut self, parts: &mut Parts, place: Place) {
        parts.0.push(Part::Expression {
            expr: self.take_expression(place).clone(),
            quoted: place != Place::Bare,
        });
    }

    fn escape(&mut self, parts: &mut Parts, place: Place) {
        let backslash = self.take_character();
        match self.peek() {
            Some(b'\n') => self.position += 1,
            // The backslash would take the first character of whatever is put here.
            Some(EXPRESSION) => self.expression(parts, Place::Plain),
            Some(b'$' | b'`' | b'\\' | b'"') => parts.push_text(self.take_character()),
            Some(_) if place == Place::Bare => parts.push_text(self.take_character()),
            _ => parts.push_text(backslash),
        }
    }

    fn single_quoted(&mut self, parts: &mut Parts) -> Parsed<()> {
        self.expect("'")?;
        while let Some(byte) = self.peek() {
            match byte {
                b'\'' => break,
                EXPRESSION => self.expression(parts, Place::Single),
                _ if is_ordinary(byte) => parts.push_text(self.take_ascii(is_ordinary)),
                _ => parts.push_text(self.take_character()),
            }
        }
        self.expect("'")
    }

    pub(super) fn double_quoted(&mut self, parts: &mut Parts) -> Parsed<()> {
        self.eat("$");
        self.expect("\"")?;
        while self.peek().is_some_and(|byte| byte != b'"') {
            self.piece(parts, Place::Double)?;
        }
        self.expect("\"")
    }

    fn ansi_quoted(&mut self, parts: &mut Parts) -> Parsed<()> {
        self.expect("$'")?;
        while let Some(byte) = self.peek() {
            match byte {
                b'\'' => break,
                b'\\' => self.ansi_escape(parts),
                EXPRESSION => self.expression(parts, Place::Ansi),
                _ => parts.push_text(self.take_character()),
            }
        }
        self.expect("'")
    }

    fn ansi_escape(&mut self, parts: &mut Parts) {
        self.position += 1;
        match self.peek() {
            None => {}
            Some(EXPRESSION) => self.expression(parts, Place::Plain),
            Some(_) => match self.take_character() {
                "n" => parts.push_text("\n"),
                "t" => parts.push_text("\t"),
                itself @ ("\\" | "'" | "\"") => parts.push_text(itself),
                _ => parts.0.push(Part::Unknown { quoted: true }),
            },
        }
    }
}
