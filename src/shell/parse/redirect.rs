//! Redirections and here-documents.

use std::ops::Range;

use super::{Parsed, Parser, Target};
use crate::shell::{Place, Word};

/// Longest first, so that the first match is the whole operator.
const OPERATORS: [&str; 12] = [
    "<<<", "<<-", "&>>", "<<", "<&", "<>", ">>", ">&", ">|", "&>", "<", ">",
];

pub(super) enum Redirect {
    /// The command reads this text, or the file that it names.
    Input(Range<usize>),
    Output(Word),
    /// A copy of a descriptor.
    Other,
}

pub(super) struct HereDocument {
    operator: usize,
    delimiter: String,
    quoted: bool,
    strips_tabs: bool,
}

impl Parser<'_> {
    /// Reads a redirection, if one starts here.
    pub(super) fn redirect(&mut self) -> Parsed<Option<Redirect>> {
        let start = self.position;
        self.take_ascii(|byte| byte.is_ascii_digit());
        let operator = OPERATORS.into_iter().find(|operator| self.at(operator));
        let Some(operator) = operator.filter(|_| !self.at_process_substitution()) else {
            self.position = start;
            return Ok(None);
        };
        self.position += operator.len();
        self.skip_blanks();
        let target = self.required_word()?;

        Ok(Some(match operator {
            "<<" | "<<-" => {
                self.announce(start, &target, operator == "<<-")?;
                Redirect::Input(start..self.position)
            }
            "<<<" => Redirect::Input(target.range),
            "<" | "<>" => {
                self.syntax.input_files.push(target.clone());
                Redirect::Input(target.range)
            }
            // bash expands the target of `>&` twice.
            "<&" | ">&" => {
                self.syntax.evaluated.push(target.range);
                Redirect::Other
            }
            _ => Redirect::Output(target),
        }))
    }

    /// Records where the redirections of the command at `command` take text.
    pub(super) fn connect(&mut self, redirects: Vec<Redirect>, command: Range<usize>) {
        for redirect in redirects {
            match redirect {
                Redirect::Input(source) => self.flow(source, Target::Input(command.clone())),
                Redirect::Output(file) if self.bytes[file.range.clone()].starts_with(b">(") => {
                    self.flow(command.clone(), Target::Input(file.range));
                }
                Redirect::Output(file) => self.flow(command.clone(), Target::File(file)),
                Redirect::Other => {}
            }
        }
    }

    fn announce(&mut self, operator: usize, word: &Word, strips_tabs: bool) -> Parsed<()> {
        let Some(delimiter) = word.literal() else {
            return Err(self.error("a here-document's delimiter is not written out"));
        };
        let written = self.text[word.range.clone()].replace("\\\n", "");
        // The runtime must find the delimiter, in case a value holds it. It knows these spellings.
        let is_simple = !delimiter.is_empty()
            && !delimiter.contains(|odd: char| odd.is_whitespace() || "'\"\\;|&<>()".contains(odd))
            && written.trim_matches(['\'', '"', '\\']) == delimiter;
        if !is_simple {
            self.syntax.evaluated.push(operator..operator + 1);
        }
        self.pending.push(HereDocument {
            operator,
            delimiter: delimiter.to_owned(),
            quoted: written.contains(['\'', '"', '\\']),
            strips_tabs,
        });
        Ok(())
    }

    /// Reads the bodies that were announced on the line that has just ended.
    pub(super) fn here_documents(&mut self) -> Parsed<()> {
        for document in std::mem::take(&mut self.pending) {
            let body = self.skip_body(&document)?;
            let after = self.position;
            if document.quoted {
                self.place_all(body.clone(), Place::Literal);
            } else {
                self.position = body.start;
                self.enclosed(body.end, Self::here_document_text)?;
                self.position = after;
            }
            self.flow(body, Target::Operator(document.operator));
        }
        Ok(())
    }

    /// Moves past the body and its last line. Like bash, it takes the script's end for that line.
    fn skip_body(&mut self, document: &HereDocument) -> Parsed<Range<usize>> {
        let start = self.position;
        while self.peek().is_some() {
            let line_start = self.position;
            let line = self.body_line(document);
            match line.strip_prefix(document.delimiter.as_bytes()) {
                Some([]) => return Ok(start..line_start),
                // Inside `$(…)`, this ends the document in some versions of bash.
                Some([b')', ..]) => {
                    return Err(self.error("a here-document's last line has a `)` on it"));
                }
                _ => {}
            }
        }
        Ok(start..self.position)
    }

    /// Takes one line as bash compares it with the delimiter.
    fn body_line(&mut self, document: &HereDocument) -> Vec<u8> {
        if document.strips_tabs {
            self.take_ascii(|byte| byte == b'\t');
        }
        let mut line = Vec::new();
        loop {
            let end = self.end_of_line();
            let piece = &self.bytes[self.position..end];
            line.extend_from_slice(piece);
            self.position = end;

            let backslashes = piece.iter().rev().take_while(|&&byte| byte == b'\\');
            let continued = !document.quoted && backslashes.count() % 2 == 1;
            if !(self.eat("\n") && continued) {
                return line;
            }
            line.pop();
        }
    }
}
