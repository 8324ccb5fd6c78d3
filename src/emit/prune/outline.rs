//! Cuts a feature's text into spans, each of which a script may have or lack.

use std::ops::Range;

const ONLY_FOR: &str = "# only-for:";
const REST_ONLY_FOR: &str = "# rest-only-for:";
const LENT: &str = "# lent";

/// A feature's text, cut wherever one span may stay without the next.
pub struct Outline<'a> {
    pub text: &'a str,
    pub spans: Vec<Span<'a>>,
}

pub struct Span<'a> {
    pub range: Range<usize>,
    pub owner: Option<Owner<'a>>,
    /// Each lists facts, of which one is enough.
    pub conditions: Vec<&'a str>,
    /// Its words that may name a function.
    pub names: Vec<String>,
}

/// The function that a span belongs to, as its body or its comment.
#[derive(Clone, Copy, PartialEq)]
pub struct Owner<'a> {
    pub name: &'a str,
    pub is_lent: bool,
}

impl<'a> Outline<'a> {
    pub fn read(text: &'a str, is_core: bool) -> Self {
        let lines: Vec<&str> = text.split_inclusive('\n').collect();
        let owners = if is_core { owners(&lines) } else { Vec::new() };
        let mut spans: Vec<Span> = Vec::new();
        // The facts of each marker that is in force, and the line before which it ends.
        let mut open: Vec<(&str, usize)> = Vec::new();
        let mut end = 0;
        for (row, line) in lines.iter().enumerate() {
            let start = end;
            end += line.len();
            open.retain(|(_, limit)| row < *limit);
            let content = line.trim_ascii();
            if let Some(facts) = content.strip_prefix(ONLY_FOR) {
                open.push((facts, end_of_statement(&lines, row + 1)));
                continue;
            } else if let Some(facts) = content.strip_prefix(REST_ONLY_FOR) {
                open.push((facts, end_of_block(&lines, row)));
                continue;
            } else if content == LENT {
                continue;
            }

            let owner = owners.get(row).copied().flatten();
            let conditions = open.iter().map(|(facts, _)| *facts);
            let goes_on = spans.last().is_some_and(|last| {
                last.range.end == start
                    && last.owner == owner
                    && last.conditions.iter().copied().eq(conditions.clone())
            });
            if !goes_on {
                spans.push(Span {
                    range: start..end,
                    owner,
                    conditions: conditions.collect(),
                    names: Vec::new(),
                });
            }
            let span = spans.last_mut().expect("there is one by now");
            span.range.end = end;
            if !content.starts_with('#') {
                add_names(content, &mut span.names);
            }
        }
        Self { text, spans }
    }

    /// Appends the spans that stay, without the blank line that set off a span that went.
    pub fn push(&self, stays: impl Fn(&Span) -> bool, pieces: &mut Vec<&'a str>) {
        let mut kept: Vec<Range<usize>> = Vec::new();
        for span in self.spans.iter().filter(|span| stays(span)) {
            let mut range = span.range.clone();
            match kept.last_mut() {
                Some(last) if last.end == range.start => last.end = range.end,
                Some(last) => {
                    let before = &self.text[..last.end];
                    let is_after_blank = before == "\n" || before.ends_with("\n\n");
                    if is_after_blank && self.text[range.clone()].starts_with('\n') {
                        range.start += 1;
                    }
                    kept.extend((!range.is_empty()).then_some(range));
                }
                None => kept.push(range),
            }
        }
        // The next feature brings its own blank line.
        if let Some(last) = kept.last_mut() {
            let before = &self.text[..last.end];
            if last.end < self.text.len() && (before == "\n" || before.ends_with("\n\n")) {
                last.end -= 1;
            }
        }
        pieces.extend(kept.into_iter().map(|range| &self.text[range]));
    }
}

/// All of a text but the lines that steer the pruning.
pub fn without_markers(text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    // Few lines have a `#`, so this is much quicker than a look at each line.
    for (at, _) in text.match_indices('#') {
        let (before, rest) = (text[..at].trim_end_matches(' '), &text[at..]);
        let is_marker = rest.starts_with(ONLY_FOR)
            || rest.starts_with(REST_ONLY_FOR)
            || rest
                .strip_prefix(LENT)
                .is_some_and(|it| it.starts_with('\n'));
        if is_marker && (before.is_empty() || before.ends_with('\n')) {
            pieces.push(&text[start..before.len()]);
            start = at + rest.find('\n').map_or(rest.len(), |end| end + 1);
        }
    }
    pieces.push(&text[start..]);
    pieces
}

/// The owner of each line. A function starts at the left margin, and ends there or in its line.
fn owners<'a>(lines: &[&'a str]) -> Vec<Option<Owner<'a>>> {
    let mut owners = vec![None; lines.len()];
    for (row, line) in lines.iter().enumerate() {
        let heading = line.starts_with("wf_").then(|| line.split_once("() "));
        let Some((name, opening)) = heading.flatten() else {
            continue;
        };
        let is_comment = |line: &&&str| line.starts_with('#');
        let first = row - lines[..row].iter().rev().take_while(is_comment).count();
        let last = match opening.trim_ascii() {
            "{" | "(" => next(lines, row, |line| line.starts_with(['}', ')'])),
            _ => next(lines, row, |line| line.ends_with("; }\n")),
        };
        let is_lent = lines[first..row].iter().any(|it| it.trim_ascii() == LENT);
        owners[first..=last].fill(Some(Owner { name, is_lent }));
    }
    owners
}

/// A statement has its comment, its first line, the deeper lines after that, and what closes it.
fn end_of_statement(lines: &[&str], start: usize) -> usize {
    let first = next(lines, start, |line| !first_word(line).starts_with('#'));
    let depth = indent(lines[first]);
    let closer = match first_word(lines[first]) {
        "if" => "fi",
        "for" | "while" | "until" => "done",
        "case" => "esac",
        _ => return next(lines, first + 1, |line| indent(line) <= depth),
    };
    let closes = |line: &str| indent(line) == depth && first_word(line) == closer;
    next(lines, first, closes) + 1
}

fn end_of_block(lines: &[&str], marker: usize) -> usize {
    let depth = indent(lines[marker]);
    next(lines, marker, |line| line != "\n" && indent(line) < depth)
}

/// The first row from `start` on that is wanted, or the one after the last.
fn next(lines: &[&str], start: usize, is_wanted: impl Fn(&str) -> bool) -> usize {
    let found = (start..lines.len()).find(|row| is_wanted(lines[*row]));
    found.unwrap_or(lines.len())
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

fn first_word(line: &str) -> &str {
    line.split_ascii_whitespace().next().unwrap_or_default()
}

/// Any word that starts with `wf_` counts, also in a string, and `wf_{a,b}` counts as two.
fn add_names(line: &str, names: &mut Vec<String>) {
    let ends_name = |it: char| !it.is_ascii_alphanumeric() && it != '_';
    for (at, _) in line.match_indices('w') {
        let rest = &line[at..];
        if !rest.starts_with("wf_") {
            continue;
        }
        let (name, after) = rest.split_at(rest.find(ends_name).unwrap_or(rest.len()));
        match after.strip_prefix('{').and_then(|it| it.split_once('}')) {
            Some((endings, _)) => names.extend(endings.split(',').map(|it| [name, it].concat())),
            None => names.push(name.to_owned()),
        }
    }
}
