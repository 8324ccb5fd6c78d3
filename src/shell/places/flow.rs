//! Follows text backwards from where it is evaluated, through variables, files and pipes.

use std::collections::HashSet;
use std::ops::Range;

use super::Effects;
use crate::shell::Word;
use crate::shell::parse::{Syntax, Target};

/// Text that passes through more hands than this is not followed: all of it counts as evaluated.
const MAX_ROUNDS: usize = 12;

/// Variables whose values the shell or a common program evaluates unasked.
const EVALUATED_VARIABLES: &str = "BASH_ENV ENV PS0 PS1 PS2 PS4 PROMPT_COMMAND RANDOM SRANDOM \
    OPTIND SECONDS HISTCMD MAILCHECK GIT_SSH_COMMAND GIT_EDITOR GIT_PAGER EDITOR PAGER MAKEFLAGS";

/// Files that a later step may well run.
const CODE_FILES: [&str; 14] = [
    ".sh", ".bash", ".sbatch", ".slurm", ".py", ".pl", ".rb", ".js", ".jl", ".R", ".mk",
    "Makefile", ".bashrc", "profile",
];

/// For each byte of the script, whether what is written there may be evaluated.
pub(super) fn evaluated_bytes(
    text: &str,
    syntax: &Syntax,
    effects: &Effects,
    arithmetic: &[bool],
) -> Vec<bool> {
    let mut ranges = [syntax.evaluated.as_slice(), &effects.evaluated].concat();
    let computed = names_in(text, arithmetic);
    let mut flows: Vec<_> = syntax.flows.iter().chain(&effects.flows).collect();

    for _ in 0..MAX_ROUNDS {
        let evaluated = cover(&ranges, text.len());
        let mut sinks = Sinks::find(text, syntax, &evaluated);
        sinks.variables.extend(&computed);

        let known = ranges.len();
        flows.retain(|flow| {
            let reached = sinks.holds(&flow.target);
            if reached {
                ranges.push(flow.source.clone());
            }
            !reached
        });
        ranges.extend(sinks.function_calls(syntax));
        if ranges.len() == known {
            return evaluated;
        }
    }
    vec![true; text.len()]
}

/// Marks the bytes that lie in any of the ranges.
pub(super) fn cover(ranges: &[Range<usize>], length: usize) -> Vec<bool> {
    if ranges.is_empty() {
        return vec![false; length];
    }
    let mut ends = vec![0; length + 1];
    for range in ranges {
        ends[range.start] = range.end.max(ends[range.start]);
    }
    let mut end = 0;
    let is_covered = |position: usize| {
        end = end.max(ends[position]);
        position < end
    };
    (0..length).map(is_covered).collect()
}

/// The words of the marked text that could be names.
fn names_in<'a>(text: &'a str, marked: &[bool]) -> Vec<&'a str> {
    let mut position = 0;
    let mut names = Vec::new();
    for piece in text.split_inclusive(|end: char| !is_name_character(end)) {
        // `${#NAME}` gives only a length.
        if marked[position] && !text[..position].ends_with("{#") {
            names.push(piece.trim_end_matches(|end| !is_name_character(end)));
        }
        position += piece.len();
    }
    names
}

fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// The holders whose contents are evaluated, as far as is known.
struct Sinks<'a> {
    text: &'a str,
    evaluated: &'a [bool],
    variables: HashSet<&'a str>,
    files: HashSet<String>,
    /// The commands whose output is evaluated.
    programs: HashSet<&'a str>,
    /// Where the commands that evaluate their input are, in order.
    readers: Vec<usize>,
}

impl<'a> Sinks<'a> {
    fn find(text: &'a str, syntax: &'a Syntax, evaluated: &'a [bool]) -> Self {
        let is_evaluated = |word: &&Word| evaluated[word.range.start];
        let programs = || {
            syntax
                .commands
                .iter()
                .filter_map(|command| command.words.first())
        };

        let reads = syntax
            .reads
            .iter()
            .filter(|(position, _)| evaluated[*position]);
        let mut variables: HashSet<_> = reads.map(|(_, name)| name.as_str()).collect();
        variables.extend(EVALUATED_VARIABLES.split_ascii_whitespace());

        let words = syntax.commands.iter().flat_map(|command| &command.words);
        let run = words.chain(&syntax.input_files).filter(is_evaluated);
        let files = run.chain(programs()).map(|word| file_name(word, text));

        let readers = programs().filter(is_evaluated);
        let mut readers: Vec<_> = readers.map(|word| word.range.start).collect();
        readers.sort_unstable();

        Self {
            text,
            evaluated,
            variables,
            files: files.collect(),
            programs: programs().filter(is_evaluated).map(Word::prefix).collect(),
            readers,
        }
    }

    fn holds(&self, target: &Target) -> bool {
        match target {
            Target::Variable(name) => self.variables.contains(name.as_str()),
            Target::Function(name) => self.programs.contains(name.as_str()),
            Target::Operator(position) => self.evaluated[*position],
            Target::File(file) => {
                let name = file_name(file, self.text);
                self.files.contains(&name) || CODE_FILES.iter().any(|end| name.ends_with(end))
            }
            Target::Input(range) => {
                let first = self.readers.partition_point(|&at| at < range.start);
                self.readers.get(first).is_some_and(|at| range.contains(at))
            }
        }
    }

    /// The calls of the script's own functions, once a positional parameter is evaluated.
    fn function_calls(&self, syntax: &Syntax) -> Vec<Range<usize>> {
        if !self.variables.contains("@") {
            return Vec::new();
        }
        let functions: HashSet<_> = syntax.functions.iter().map(String::as_str).collect();
        syntax
            .commands
            .iter()
            .filter(|command| {
                command
                    .program()
                    .is_some_and(|name| functions.contains(name))
            })
            .map(|command| command.range.clone())
            .filter(|call| self.evaluated[call.clone()].contains(&false))
            .collect()
    }
}

/// The last component of a path as written, so that `"${DIR}/x"` and `./x` are one file.
fn file_name(word: &Word, text: &str) -> String {
    let written = &text[word.range.clone()];
    let name = written.rsplit('/').next().unwrap_or(written);
    name.replace(['"', '\'', '{', '}'], "")
}
