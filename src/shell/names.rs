//! The functions and variables that one of our own shell files defines and uses, for the lints.

use std::collections::BTreeSet;
use std::ops::Range;

use super::command::{is_name, is_name_byte};
use super::parse::{Syntax, Target, parse};
use super::{Command, Part, Word};

#[derive(Debug, Default)]
pub struct Names {
    /// Once for each body, also one inside another function.
    pub functions: Vec<String>,
    /// The first word of each command.
    pub called: BTreeSet<String>,
    /// Its other words that are written out, any of which may name a function or a variable.
    pub mentioned: BTreeSet<String>,
    /// These two leave out the locals of the function in which they stand.
    pub read: BTreeSet<String>,
    pub assigned: BTreeSet<String>,
}

/// A variable's name, and where it stands.
type Uses = Vec<(usize, String)>;

#[derive(Default)]
struct Found {
    names: Names,
    locals: Uses,
    reads: Uses,
    assignments: Uses,
}

impl Names {
    pub fn of(text: &str) -> Self {
        let mut found = Found::default();
        let syntax = found.add_code(text, None);

        let bodies: Vec<&Range<usize>> = (syntax.flows.iter())
            .filter(|flow| matches!(flow.target, Target::Function(_)))
            .map(|flow| &flow.source)
            .collect();
        let is_local = |(at, name): &(usize, String)| {
            let mut declarations = found.locals.iter().filter(|(_, local)| local == name);
            declarations.any(|(declared, _)| {
                let mut around = bodies.iter().filter(|body| body.contains(declared));
                around.next().is_some_and(|body| body.contains(at))
            })
        };
        let globals = |uses: &Uses| {
            let uses = uses.iter().filter(|it| is_name(&it.1) && !is_local(it));
            uses.map(|(_, name)| name.clone()).collect()
        };
        Self {
            read: globals(&found.reads),
            assigned: globals(&found.assignments),
            ..found.names
        }
    }
}

impl Found {
    /// Code inside a word, such as a trap's, counts as standing where that word does.
    fn add_code(&mut self, text: &str, word_at: Option<usize>) -> Syntax {
        let text = &within_the_parsers_reach(text);
        let syntax = parse(text, &[]).unwrap_or_else(|error| {
            panic!("{error}, before: {:.60}", &text[error.offset..]);
        });
        let place = |at: usize| word_at.unwrap_or(at);

        self.names.functions.extend(syntax.functions.clone());
        for command in &syntax.commands {
            self.add_command(command, place(command.range.start));
        }
        let reads = syntax.reads.iter();
        (self.reads).extend(reads.map(|(at, name)| (place(*at), name.clone())));
        for flow in &syntax.flows {
            if let Target::Variable(name) = &flow.target {
                let at = place(flow.source.start);
                self.assignments.push((at, name.clone()));
            }
        }
        for range in &syntax.arithmetic {
            self.add_arithmetic(&text[range.clone()], place(range.start));
        }
        syntax
    }

    fn add_command(&mut self, command: &Command, at: usize) {
        for assignment in &command.assignments {
            self.assignments.push((at, assignment.name.clone()));
            self.mention(&assignment.value);
        }
        // `builtin` only keeps a function of the same name out of the way.
        let mut words = command.words.iter();
        let Some(first) = words.find(|word| word.literal() != Some("builtin")) else {
            return;
        };
        let program = first.literal().unwrap_or_default();
        let arguments = words.as_slice();
        self.names.called.insert(program.to_owned());
        arguments.iter().for_each(|word| self.mention(word));

        if let ("eval" | "trap", Some(code)) = (program, arguments.first().and_then(Word::literal))
        {
            self.add_code(code, Some(at));
        }
        let flags = arguments.iter().map(Word::prefix);
        let flags: String = flags.filter(|word| word.starts_with('-')).collect();
        let is_local = program == "local" || (program == "declare" && !flags.contains('g'));
        for word in variables_set_by(program, &flags, arguments) {
            let name = word.prefix().split(['=', '+', '[']).next();
            let variable = (at, name.unwrap_or_default().to_owned());
            if is_local {
                self.locals.push(variable.clone());
            }
            self.assignments.push(variable);
        }
    }

    fn mention(&mut self, word: &Word) {
        self.names.mentioned.extend(word.literal().map(Into::into));
        for part in &word.parts {
            if let Part::Array(words) | Part::OneOf(words) = part {
                words.iter().for_each(|word| self.mention(word));
            }
        }
    }

    /// Here a bare name is a variable, except in a subscript, which may be a key.
    fn add_arithmetic(&mut self, text: &str, at: usize) {
        let mut brackets = 0_usize;
        let mut start = 0;
        for piece in text.split_inclusive(|it| !u8::try_from(it).is_ok_and(is_name_byte)) {
            let name = piece.trim_end_matches(|it| !u8::try_from(it).is_ok_and(is_name_byte));
            let (before, after) = (&text[..start], text[start + name.len()..].trim_start());
            let is_operand = brackets == 0 && !before.ends_with(['$', '{', '-', '/']);
            if is_operand || before.ends_with("--") {
                let operator = after.strip_prefix(['+', '-', '*', '|']).unwrap_or(after);
                let assigns = (operator.starts_with('=') && !operator.starts_with("=="))
                    || ["++", "--"]
                        .iter()
                        .any(|it| before.ends_with(it) || after.starts_with(it));
                let uses = match assigns {
                    true => &mut self.assignments,
                    false => &mut self.reads,
                };
                uses.push((at, name.to_owned()));
            }
            brackets += usize::from(piece.ends_with('['));
            brackets = brackets.saturating_sub(piece.ends_with(']').into());
            start += piece.len();
        }
    }
}

/// The arguments that name a variable which the command sets.
fn variables_set_by<'a>(program: &str, flags: &str, arguments: &'a [Word]) -> Vec<&'a Word> {
    let operands = |flags_with_a_value: &[char]| {
        let mut is_value = false;
        let is_operand = |word: &&Word| {
            let is_flag = word.prefix().starts_with('-');
            let next_is_value = is_flag && word.prefix().ends_with(flags_with_a_value);
            !std::mem::replace(&mut is_value, next_is_value) && !is_flag
        };
        arguments.iter().filter(is_operand).collect::<Vec<_>>()
    };
    match program {
        "declare" | "export" | "unset" if flags.contains(['f', 'F', 'p']) => Vec::new(),
        "declare" | "local" | "unset" => operands(&[]),
        "export" => (arguments.iter())
            .filter(|word| word.as_assignment().is_some())
            .collect(),
        "read" => operands(&['d', 'n', 'N', 't', 'u']),
        "mapfile" => operands(&['d', 'n', 'O', 'u']),
        "printf" if flags.starts_with("-v") => vec![&arguments[1]],
        // Ours: the first sets a variable for later steps, and the others change a stack.
        "wf_export" | "wf_push" | "wf_pop" | "wf_push_scope" | "wf_pop_scope" => {
            vec![&arguments[0]]
        }
        _ => Vec::new(),
    }
}

/// Rewrites what steps never need the parser for as something with the same reads and assignments.
fn within_the_parsers_reach(text: &str) -> String {
    let mut plain = String::new();
    let mut rest = text;
    while let Some(next) = rest.chars().next() {
        let name_after = |opener: &str| {
            let after = rest.strip_prefix(opener)?;
            let (name, after) = after.split_at(after.bytes().position(|it| !is_name_byte(it))?);
            is_name(name).then_some((name, after))
        };
        let descriptor = name_after("{").filter(|_| plain.ends_with(' '));
        let descriptor = descriptor
            .and_then(|(name, after)| Some((name, after.strip_prefix('}')?)))
            .filter(|(_, after)| after.starts_with(['<', '>']));

        let (replacement, after) = if let Some((name, after)) = name_after("coproc ") {
            (format!("{name}=;"), after)
        } else if let Some((name, after)) = name_after("${#") {
            (format!("${{{name}"), after)
        } else if let Some((name, after)) = descriptor {
            let operator = if after[1..].starts_with("&-") {
                ""
            } else {
                "="
            };
            (format!("<${{{name}{operator}}} "), after)
        } else {
            (next.to_string(), &rest[next.len_utf8()..])
        };
        plain += &replacement;
        rest = after;
    }
    plain
}
