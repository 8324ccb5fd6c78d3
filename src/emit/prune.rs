//! Leaves out of a job's script the parts of the core that the job can never reach.
//!
//! A function of the core stays if code that stays names it. All of any other feature stays, so
//! names that are computed at run time must lead there. Three kinds of line steer this, and stay
//! out of every script:
//!
//! - `# only-for: NEED...` keeps the next statement only if the plan gives the job one of these
//!   features, functions or facts.
//! - `# rest-only-for: NEED...` does the same for the rest of the block.
//! - `# lent`, above a function that only a leg of a run calls, leaves it to the driver to provide.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

const ONLY_FOR: &str = "# only-for:";
const REST_ONLY_FOR: &str = "# rest-only-for:";
const LENT: &str = "# lent";

/// A feature's text, cut wherever one part may stay without the next.
pub struct Outline<'a> {
    text: &'a str,
    parts: Vec<Part<'a>>,
}

struct Part<'a> {
    range: Range<usize>,
    owner: Option<Owner<'a>>,
    /// Each lists needs, of which one is enough.
    conditions: Vec<&'a str>,
    /// Its words that may name a function.
    names: Vec<String>,
}

/// The function that a part belongs to, as its body or its comment.
#[derive(Clone, Copy, PartialEq)]
struct Owner<'a> {
    name: &'a str,
    is_lent: bool,
}

impl<'a> Outline<'a> {
    pub fn read(text: &'a str, is_core: bool) -> Self {
        let lines: Vec<&str> = text.split_inclusive('\n').collect();
        let owners = if is_core { owners(&lines) } else { Vec::new() };
        let mut parts: Vec<Part> = Vec::new();
        // The needs of each marker that is in force, and the line before which it ends.
        let mut open: Vec<(&str, usize)> = Vec::new();
        let mut end = 0;
        for (row, line) in lines.iter().enumerate() {
            let start = end;
            end += line.len();
            open.retain(|(_, limit)| row < *limit);
            let content = line.trim_ascii();
            if let Some(needs) = content.strip_prefix(ONLY_FOR) {
                open.push((needs, end_of_statement(&lines, row + 1)));
                continue;
            } else if let Some(needs) = content.strip_prefix(REST_ONLY_FOR) {
                open.push((needs, end_of_block(&lines, row)));
                continue;
            } else if content == LENT {
                continue;
            }

            let owner = owners.get(row).copied().flatten();
            let conditions = open.iter().map(|(needs, _)| *needs);
            let goes_on = parts.last().is_some_and(|last| {
                last.range.end == start
                    && last.owner == owner
                    && last.conditions.iter().copied().eq(conditions.clone())
            });
            if !goes_on {
                parts.push(Part {
                    range: start..end,
                    owner,
                    conditions: conditions.collect(),
                    names: Vec::new(),
                });
            }
            let part = parts.last_mut().expect("there is one by now");
            part.range.end = end;
            if !content.starts_with('#') {
                add_names(content, &mut part.names);
            }
        }
        Self { text, parts }
    }

    /// Appends all of the text but the markers.
    pub fn push_whole(&self, pieces: &mut Vec<&'a str>) {
        self.push(|_| true, pieces);
    }

    /// Appends the parts that stay, without the blank line that set off a part that went.
    fn push(&self, stays: impl Fn(&Part) -> bool, pieces: &mut Vec<&'a str>) {
        let mut kept: Vec<Range<usize>> = Vec::new();
        for part in self.parts.iter().filter(|part| stays(part)) {
            let mut range = part.range.clone();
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

/// What stays in one script.
pub struct Selection<'a> {
    needs: &'a BTreeSet<&'a str>,
    functions: HashSet<&'a str>,
}

impl<'a> Selection<'a> {
    /// Starts from the functions among `needs`, from all code outside the core's functions, and
    /// from what `visitor` calls: code that the driver has the script run.
    pub fn new(
        outlines: &[&'a Outline<'a>],
        visitor: &'a Outline<'a>,
        needs: &'a BTreeSet<&'a str>,
    ) -> Self {
        let parts = outlines.iter().chain([&visitor]).flat_map(|it| &it.parts);
        let parts = parts.filter(|part| part.is_for(needs) && !part.is_lent());
        let functions = reach(parts, needs.iter().copied());
        Self { needs, functions }
    }

    pub fn push<'b>(&self, outline: &Outline<'b>, pieces: &mut Vec<&'b str>) {
        let stays = |part: &Part| {
            part.is_for(self.needs) && part.owner.is_none_or(|it| self.has(it.name))
        };
        outline.push(stays, pieces);
    }

    fn has(&self, function: &str) -> bool {
        self.functions.contains(function)
    }

    /// The text of the lent functions, and of all that they call and that this selection lacks.
    pub fn lent(&self, outlines: &[&Outline]) -> String {
        let parts = outlines.iter().flat_map(|it| &it.parts);
        let parts = parts.filter(|part| part.owner.is_some_and(|it| !self.has(it.name)));
        let owners = parts.clone().filter_map(|part| part.owner);
        let lent = reach(parts, owners.filter(|it| it.is_lent).map(|it| it.name));

        let mut text = String::new();
        let mut previous = "";
        for outline in outlines {
            for part in &outline.parts {
                let Some(owner) = part.owner.filter(|it| lent.contains(it.name)) else {
                    continue;
                };
                if previous != owner.name && !text.is_empty() {
                    text.push('\n');
                }
                previous = owner.name;
                text.push_str(&outline.text[part.range.clone()]);
            }
        }
        text
    }
}

impl Part<'_> {
    fn is_for(&self, needs: &BTreeSet<&str>) -> bool {
        let holds = |any: &&str| any.split_ascii_whitespace().any(|it| needs.contains(it));
        self.conditions.iter().all(holds)
    }

    fn is_lent(&self) -> bool {
        self.owner.is_some_and(|it| it.is_lent)
    }
}

/// The functions among `parts` that are named by `start`, by parts of no function, and so on.
fn reach<'a>(
    parts: impl Iterator<Item = &'a Part<'a>>,
    start: impl Iterator<Item = &'a str>,
) -> HashSet<&'a str> {
    let mut waiting: Vec<&str> = start.collect();
    let mut bodies: HashMap<&str, Vec<&Part>> = HashMap::new();
    for part in parts {
        match part.owner {
            Some(owner) => bodies.entry(owner.name).or_default().push(part),
            None => waiting.extend(part.names.iter().map(String::as_str)),
        }
    }
    let mut reached = HashSet::new();
    while let Some(name) = waiting.pop() {
        if let Some(body) = bodies.remove(name) {
            reached.insert(name);
            waiting.extend(body.iter().flat_map(|it| &it.names).map(String::as_str));
        }
    }
    reached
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

#[cfg(test)]
mod tests;
