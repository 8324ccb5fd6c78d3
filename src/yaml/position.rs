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

/// The line of a `|` block that gave the line of `text` at `offset`. `written` is the block.
///
/// `text` may have its expressions folded. If that moved its lines, this gives the whole scalar.
pub fn span_of_line(written: &str, scalar: Span, text: &str, offset: usize) -> Span {
    let lines: Vec<&str> = written.split_inclusive('\n').collect();
    if !written.starts_with('|') || lines.len() != text.trim_end().lines().count() + 1 {
        return scalar;
    }
    let index = 1 + text.get(..offset).unwrap_or_default().matches('\n').count();
    let Some(line) = lines.get(index) else {
        return scalar;
    };
    let line_end = scalar.start + lines[..=index].iter().map(|it| it.len()).sum::<usize>();
    let start = line_end - line.trim_start().len();
    Span {
        file: scalar.file,
        start,
        end: start + line.trim().len(),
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
