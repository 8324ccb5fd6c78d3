//! What starts with `$` or a backtick.

use super::cursor::EXPRESSION;
use super::word::Parts;
use super::{Parsed, Parser, Target};
use crate::shell::command::is_name_byte;
use crate::shell::{Part, Place};

impl<'a> Parser<'a> {
    pub(super) fn expansion(&mut self, parts: &mut Parts, place: Place) -> Parsed<()> {
        let quoted = place != Place::Bare;
        let part = if self.at("`") {
            self.backticks()?;
            Part::Unknown { quoted }
        } else if self.at_arithmetic("$((") {
            Part::Arithmetic(self.arithmetic("$((", "))")?)
        } else if self.at("$[") {
            Part::Arithmetic(self.arithmetic("$[", "]")?)
        } else if self.at("$(") {
            self.substitution()?;
            Part::Unknown { quoted }
        } else if self.at("${") {
            self.nested(|parser| parser.braces(place))?
        } else {
            return self.dollar(parts, quoted);
        };
        parts.0.push(part);
        Ok(())
    }

    /// Reads `$NAME`, or a `$` that starts nothing.
    fn dollar(&mut self, parts: &mut Parts, quoted: bool) -> Parsed<()> {
        let start = self.position;
        let dollar = self.take_character();
        if self.at("\\\n") {
            return Err(self.error("a line is continued right after `$`"));
        }
        let name = match self.peek() {
            Some(b'0'..=b'9') => self.take_character(),
            _ => self.parameter_name(),
        };

        if !name.is_empty() {
            self.note_read(start, name);
            parts.0.push(Part::Variable {
                name: name.to_owned(),
                default: None,
                quoted,
            });
        } else if self.peek() == Some(EXPRESSION) {
            // The value is the name of a variable.
            self.take_expression(Place::Plain);
            parts.0.push(Part::Unknown { quoted });
        } else {
            parts.push_text(dollar);
        }
        Ok(())
    }

    fn parameter_name(&mut self) -> &'a str {
        match self.rest() {
            [b'$', b'(' | b'{', ..] if self.bytes[self.position - 1] == b'{' => "",
            [b'@' | b'*' | b'#' | b'?' | b'-' | b'$' | b'!', ..] => self.take_character(),
            _ => self.take_ascii(is_name_byte),
        }
    }

    pub(super) fn note_read(&mut self, position: usize, name: &str) {
        let positional = name == "*" || name.starts_with(|first: char| first.is_ascii_digit());
        let name = if positional { "@" } else { name };
        self.syntax.reads.push((position, name.to_owned()));
    }

    /// Reads `${…}`.
    fn braces(&mut self, place: Place) -> Parsed<Part> {
        let start = self.position;
        let quoted = place != Place::Bare;
        self.expect("${")?;
        let indirect = self.eat("!");
        let length = self.eat("#");
        let name = self.parameter_name().to_owned();
        if !length {
            self.note_read(start, &name);
        }
        let elements = self.eat("[@]") || self.eat("[*]");
        let indexed = self.at("[");
        if indexed {
            self.subscript()?;
        }

        let operator_start = self.position;
        let colon = self.eat(":");
        let operator = self.peek().filter(|byte| b"-+=?".contains(byte));
        self.position += usize::from(operator.is_some());
        let operand = self.operand(place)?;
        let whole = start..self.position;
        let rest = operator_start..self.position;

        if (indirect && !elements) || self.bytes[rest.clone()].starts_with(b"@P") {
            self.syntax.evaluated.push(whole);
        } else if operator == Some(b'=') {
            self.flow(rest.clone(), Target::Variable(name.clone()));
        } else if operator.is_none() && colon {
            self.syntax.evaluated.push(rest.clone());
            self.syntax.arithmetic.push(rest.clone());
        } else if operator.is_none() {
            // Patterns and replacements have quoting rules of their own.
            self.place_all(rest.clone(), Place::Plain);
        }

        let simple = !(indirect || length || indexed || name.is_empty());
        let default = Some(operand).filter(|_| operator == Some(b'-'));
        Ok(match (simple, elements, rest.len() == 1) {
            (true, true, true) => Part::Elements { name, quoted },
            (true, false, alone) if alone || default.is_some() => Part::Variable {
                name,
                default,
                quoted,
            },
            _ => Part::Unknown { quoted },
        })
    }

    /// Reads the rest of a `${…}`, with its closing brace.
    fn operand(&mut self, place: Place) -> Parsed<Vec<Part>> {
        let mut parts = Parts::default();
        while let Some(byte) = self.peek() {
            let start = self.position;
            match byte {
                b'}' => break,
                b'"' => self.double_quoted(&mut parts)?,
                // Within double quotes these hide a brace, but need not stop expansions.
                b'\'' if place != Place::Bare => {
                    self.piece(&mut Parts::default(), Place::Bare)?;
                    self.syntax.evaluated.push(start..self.position);
                    parts.0.push(Part::Unknown { quoted: true });
                }
                _ => self.piece(&mut parts, place)?,
            }
        }
        self.expect("}")?;
        Ok(parts.0)
    }

    /// Reads an array's `[…]`.
    pub(super) fn subscript(&mut self) -> Parsed<()> {
        self.arithmetic("[", "]")?;
        if self.has_associative_arrays {
            self.syntax.arithmetic.pop();
        }
        Ok(())
    }

    /// Whether `opener` is here and starts arithmetic, not a subshell within parentheses.
    pub(super) fn at_arithmetic(&self, opener: &str) -> bool {
        let Some(inside) = self.rest().strip_prefix(opener.as_bytes()) else {
            return false;
        };
        let mut open = 0_usize;
        for (index, byte) in inside.iter().enumerate() {
            match byte {
                b'(' => open += 1,
                b')' if open == 0 => return inside.get(index + 1) == Some(&b')'),
                b')' => open -= 1,
                _ => {}
            }
        }
        true
    }

    pub(super) fn arithmetic(&mut self, opener: &str, closer: &str) -> Parsed<Vec<Part>> {
        let start = self.position;
        self.expect(opener)?;
        let parts = self.nested(|parser| {
            let mut parts = Parts::default();
            let mut open = 0_usize;
            while let Some(byte) = parser.peek() {
                match byte {
                    b')' | b']' if open == 0 => break,
                    b')' | b']' => open -= 1,
                    b'(' | b'[' => open += 1,
                    _ => {}
                }
                parser.piece(&mut parts, Place::Bare)?;
            }
            Ok(parts.0)
        })?;
        self.expect(closer)?;
        self.syntax.evaluated.push(start..self.position);
        self.syntax.arithmetic.push(start..self.position);
        Ok(parts)
    }

    /// Reads `$(…)`, `<(…)` or `>(…)`.
    pub(super) fn substitution(&mut self) -> Parsed<()> {
        self.position += 2;
        // A newline in here does not start the here-documents of the line around it.
        let outer = std::mem::take(&mut self.pending);
        self.list_until(")")?;
        let unread = std::mem::replace(&mut self.pending, outer);
        if unread.is_empty() {
            Ok(())
        } else {
            Err(self.error("a here-document starts inside `$(…)` and ends outside"))
        }
    }

    fn backticks(&mut self) -> Parsed<()> {
        self.expect("`")?;
        let start = self.position;
        let mut escapes = false;
        while let Some(byte) = self.peek().filter(|&byte| byte != b'`') {
            self.position += 1;
            if byte == b'\\' && self.peek().is_some_and(|next| b"$`\\\"".contains(&next)) {
                self.position += 1;
                escapes = true;
            }
        }
        let end = self.position;

        // bash removes those escapes before it reads the commands, which changes their quoting.
        if !escapes && self.at("`") {
            self.position = start;
            self.enclosed(end, Self::program)?;
        }
        self.expect("`")
    }
}
