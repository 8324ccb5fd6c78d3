//! Reads the variables and plain rules of a Makefile. Functions and patterns stay unknown.

use std::collections::HashMap;

/// Shell text for a value that only running would tell.
pub const UNKNOWN: &str = "${?}";
/// Variables may name each other, and themselves.
const MOST_LOOKUPS: usize = 256;

#[derive(Default)]
pub struct Makefile {
    variables: HashMap<String, Variable>,
    rules: Vec<Rule>,
}

struct Variable {
    text: String,
    /// It is set with `?=`, so the environment comes first.
    is_default: bool,
}

pub struct Rule {
    targets: String,
    pub prerequisites: String,
    pub recipe: Vec<String>,
}

/// The variables that a call of make brings.
pub struct Given<'a> {
    pub arguments: &'a HashMap<String, String>,
    pub environment: &'a dyn Fn(&str) -> Option<String>,
}

impl Makefile {
    /// Both branches of a condition are read, and the later value of a variable stands.
    pub fn parse(text: &str) -> Self {
        let mut makefile = Self::default();
        let mut in_define = false;
        for line in text.replace("\\\n", " ").lines() {
            let first_word = line.split_whitespace().next();
            if in_define || first_word == Some("define") {
                in_define = first_word != Some("endef");
            } else if let Some(command) = line.strip_prefix('\t') {
                makefile.add_command(command);
            } else {
                makefile.add_line(line.split('#').next().unwrap_or_default());
            }
        }
        makefile
    }

    fn add_command(&mut self, command: &str) {
        if let Some(rule) = self.rules.last_mut() {
            let command = command.trim_start_matches(['@', '-', '+', ' ', '\t']);
            rule.recipe.push(command.to_owned());
        }
    }

    fn add_line(&mut self, line: &str) {
        let assignment = line.split_once('=');
        let is_variable = |(left, _): &(&str, &str)| !left.trim_end_matches(':').contains(':');
        if let Some((left, value)) = assignment.filter(is_variable) {
            return self.assign(left, value.trim());
        }
        let Some((targets, rest)) = line.split_once(':') else {
            return;
        };
        let (prerequisites, command) = rest.split_once(';').unwrap_or((rest, ""));
        // `target: NAME = value` is no rule.
        if !prerequisites.contains('=') {
            self.rules.push(Rule {
                targets: targets.to_owned(),
                prerequisites: prerequisites.trim_start_matches(':').to_owned(),
                recipe: Vec::new(),
            });
            self.add_command(command);
        }
    }

    fn assign(&mut self, left: &str, value: &str) {
        let names = left.trim_end_matches([':', '?', '+', '!']);
        let Some(name) = names.split_whitespace().last() else {
            return;
        };
        let (text, is_default) = match (&left[names.len()..], self.variables.get(name)) {
            ("?", Some(_)) => return,
            ("!", _) => ("$(shell)".to_owned(), false),
            ("+", Some(old)) => (format!("{} {value}", old.text), old.is_default),
            (operator, _) => (value.to_owned(), operator == "?"),
        };
        self.variables
            .insert(name.to_owned(), Variable { text, is_default });
    }

    /// What `make` alone builds.
    pub fn default_goal(&self, given: &Given) -> Option<String> {
        if let Some(goal) = self.variables.get(".DEFAULT_GOAL") {
            return Some(self.expand(&goal.text, given));
        }
        let targets = self.rules.iter().map(|it| it.targets.split_whitespace());
        let mut targets = targets.flatten();
        let first = targets.find(|it| !it.starts_with('.') && !it.contains('%'))?;
        Some(self.expand(first, given))
    }

    pub fn rules_for(&self, target: &str, given: &Given) -> Vec<&Rule> {
        let builds_it = |rule: &&Rule| {
            let targets = self.expand(&rule.targets, given);
            targets.split_whitespace().any(|it| it == target)
        };
        self.rules.iter().filter(builds_it).collect()
    }

    /// The text as the shell gets it.
    pub fn expand(&self, text: &str, given: &Given) -> String {
        let mut lookups_left = MOST_LOOKUPS;
        self.expand_within(text, given, &mut lookups_left)
    }

    fn expand_within(&self, mut text: &str, given: &Given, lookups_left: &mut usize) -> String {
        let mut expanded = String::new();
        while let Some((before, rest)) = text.split_once('$') {
            expanded.push_str(before);
            let name;
            (name, text) = split_reference(rest);
            expanded.push_str(&self.value(name, given, lookups_left));
        }
        expanded + text
    }

    fn value(&self, name: &str, given: &Given, lookups_left: &mut usize) -> String {
        let is_plain = name.chars().all(|it| it.is_alphanumeric() || it == '_');
        match name {
            "$" => return "$".to_owned(),
            "MAKE" => return "make".to_owned(),
            "CURDIR" | "PWD" => return ".".to_owned(),
            _ if !is_plain || *lookups_left == 0 => return UNKNOWN.to_owned(),
            _ => *lookups_left -= 1,
        }
        if let Some(value) = given.arguments.get(name) {
            return value.clone();
        }
        let own = self.variables.get(name);
        match (own, (given.environment)(name)) {
            (None, value) => value.unwrap_or_default(),
            (Some(own), Some(value)) if own.is_default => value,
            (Some(own), _) => self.expand_within(&own.text, given, lookups_left),
        }
    }
}

/// Splits what follows a `$` into the name that it refers to, and the rest.
fn split_reference(text: &str) -> (&str, &str) {
    let (open, close) = match text.chars().next() {
        Some('(') => ('(', ')'),
        Some('{') => ('{', '}'),
        first => return text.split_at(first.map_or(0, char::len_utf8)),
    };
    let mut depth = 0;
    for (at, letter) in text.char_indices() {
        depth += i32::from(letter == open) - i32::from(letter == close);
        if depth == 0 {
            return (&text[1..at], &text[at + 1..]);
        }
    }
    (text, "")
}
