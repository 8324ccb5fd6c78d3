//! Positions inside a scalar.
//!
//! Indentation and folding change only blanks. So the n-th visible character of a scalar's text
//! was written as the n-th visible character, doubled quote or escape of its source.

use std::ops::Range;

use crate::source::Span;

/// Where `range` of a scalar's decoded `text` was written in the file's `source`.
///
/// Gives the whole scalar if the range holds nothing visible.
pub fn span_within(source: &str, scalar: Span, text: &str, range: Range<usize>) -> Span {
    let written = source.get(scalar.start..scalar.end).unwrap_or_default();
    locate(written, text, range).map_or(scalar, |found| Span {
        file: scalar.file,
        start: scalar.start + found.start,
        end: scalar.start + found.end,
    })
}

/// Finds the line of a `|` block that gave a place in its text.
pub struct BlockLines {
    scalar: Span,
    /// For each line, where it starts in the text and where it stands in the file.
    lines: Vec<(usize, Span)>,
}

impl BlockLines {
    /// `text` may have its expressions folded. If that moved its lines, each is the whole scalar.
    pub fn new(written: &str, scalar: Span, text: &str) -> Self {
        let mut end = scalar.start;
        let span_of = |line: &str| {
            end += line.len();
            let start = end - line.trim_start().len();
            Span {
                file: scalar.file,
                start,
                end: start + line.trim().len(),
            }
        };
        let spans: Vec<Span> = written.split_inclusive('\n').map(span_of).collect();
        let mut lines = Vec::new();
        if written.starts_with('|') && spans.len() == text.trim_end().lines().count() + 1 {
            let starts = text.match_indices('\n').map(|(at, _)| at + 1);
            let spans = spans.into_iter().skip(1).chain([scalar]);
            lines.extend([0].into_iter().chain(starts).zip(spans));
        }
        Self { scalar, lines }
    }

    pub fn span_at(&self, offset: usize) -> Span {
        let after = self.lines.partition_point(|(start, _)| *start <= offset);
        self.lines[..after].last().map_or(self.scalar, |it| it.1)
    }
}

fn locate(written: &str, text: &str, range: Range<usize>) -> Option<Range<usize>> {
    let count_visible = |text: &str| text.chars().filter(|c| !c.is_whitespace()).count();
    let before = count_visible(text.get(..range.start)?);
    let inside = count_visible(text.get(range)?);

    let mut characters = visible_characters(written).skip(before).take(inside);
    let first = characters.next()?;
    let end = characters.last().map_or(first.end, |last| last.end);
    Some(first.start..end)
}

/// The range of `written` that stands for each visible character of the scalar.
fn visible_characters(written: &str) -> impl Iterator<Item = Range<usize>> {
    let style = written.chars().next();
    let mut offset = match style {
        Some('\'' | '"') => 1,
        Some('|' | '>') => written.find(is_line_break).unwrap_or(written.len()),
        _ => 0,
    };
    std::iter::from_fn(move || {
        loop {
            let rest = written.get(offset..)?;
            let (length, visible) = match (style, rest.chars().next()?) {
                (Some('\''), '\'') => (2, true),
                (Some('"'), '\\') => escape(rest)?,
                (_, character) => (character.len_utf8(), !character.is_whitespace()),
            };
            offset += length;
            if visible {
                return Some(offset - length..offset);
            }
        }
    })
    .take_while(|range| range.end <= written.len())
}

/// The length of the escape that `text` starts with, and whether it stands for something visible.
fn escape(text: &str) -> Option<(usize, bool)> {
    let letter = text.chars().nth(1)?;
    let length = match letter {
        'x' => 4,
        'u' => 6,
        'U' => 10,
        _ => {
            let blank = letter.is_whitespace() || "tnvfrN_LP".contains(letter);
            return Some((1 + letter.len_utf8(), !blank));
        }
    };
    let code = u32::from_str_radix(text.get(2..length)?, 16).ok()?;
    Some((length, !char::from_u32(code)?.is_whitespace()))
}

pub fn is_line_break(character: char) -> bool {
    matches!(character, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}
