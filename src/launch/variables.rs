//! Follows a script's variables far enough to expand its words.
//!
//! A variable that is set in a branch or by a loop has several possible values, so a word has
//! several readings. The allocation must be large enough for each.

use std::collections::HashMap;

use super::arithmetic;
use super::declared::Declared;
use super::value::{Piece, Value};
use crate::shell::{Assignment, Command, Part, Word};

/// Past these, a value counts as unknown. They keep a script from growing one without end.
const MOST_READINGS: usize = 32;
const MOST_BYTES: usize = 8192;

const BLANKS: &[char] = &[' ', '\t', '\n'];

/// The arguments that a word becomes, or the elements of an array.
pub type Fields = Vec<Value>;

#[derive(Clone)]
pub struct Variables<'a> {
    declared: &'a Declared<'a>,
    assigned: HashMap<String, Vec<Fields>>,
}

impl<'a> Variables<'a> {
    pub fn new(declared: &'a Declared<'a>) -> Self {
        Self {
            declared,
            assigned: HashMap::new(),
        }
    }

    /// Takes note of the variables that a command sets for those after it.
    pub fn follow(&mut self, command: &Command) {
        let operands = command.words.iter().skip(1);
        match command.program() {
            None if command.words.is_empty() => {
                for assignment in &command.assignments {
                    self.assign(assignment, command.conditional);
                }
            }
            Some("export" | "declare" | "typeset" | "local" | "readonly") => {
                for assignment in operands.filter_map(Word::as_assignment) {
                    self.assign(&assignment, command.conditional);
                }
            }
            Some("read" | "unset" | "mapfile" | "readarray") => {
                for name in operands.filter_map(Word::literal) {
                    self.set(name, Value::unknown());
                }
            }
            Some("shift") => self.shift(command),
            _ => {}
        }
    }

    /// Gives a script its `$1` to `$9` and its `$@`.
    pub fn set_arguments(&mut self, arguments: Fields) {
        // A word that is not known may be several, or none.
        let known = arguments.iter().take_while(|it| it.starts_known()).count();
        for index in 0..9 {
            let value = match arguments.get(index) {
                Some(value) if index <= known => value.clone(),
                None if known == arguments.len() => Value::default(),
                _ => Value::unknown(),
            };
            self.set(&(index + 1).to_string(), value);
        }
        self.assigned.insert("@".to_owned(), vec![arguments]);
    }

    /// A function has arguments of its own.
    pub fn without_arguments(&self) -> Self {
        let mut variables = self.clone();
        variables.assigned.retain(|name, _| !is_argument(name));
        variables
    }

    fn shift(&mut self, command: &Command) {
        let is_plain = !command.conditional && command.words.len() == 1;
        match self.assigned.get("@").map(Vec::as_slice) {
            _ if command.function.is_some() => {}
            Some([all]) if is_plain => self.set_arguments(all.iter().skip(1).cloned().collect()),
            _ => *self = self.without_arguments(),
        }
    }

    /// After a function, `$1` is what it was in `before`.
    pub fn take_arguments(&mut self, before: &Self) {
        let arguments = before.assigned.iter().filter(|(name, _)| is_argument(name));
        self.assigned
            .extend(arguments.map(|(name, value)| (name.clone(), value.clone())));
    }

    pub fn assign(&mut self, assignment: &Assignment, conditional: bool) {
        let is_loop = matches!(assignment.value.parts.as_slice(), [Part::OneOf(_)]);
        let mut readings = match self.lookup(&assignment.name) {
            Some(earlier) if conditional && !is_loop => earlier,
            _ => Vec::new(),
        };
        for reading in self.read(&assignment.value.parts, false) {
            if !readings.contains(&reading) {
                readings.push(reading);
            }
        }
        self.assigned
            .insert(assignment.name.clone(), bounded(readings));
    }

    pub fn set(&mut self, name: &str, value: Value) {
        self.assigned.insert(name.to_owned(), vec![vec![value]]);
    }

    /// The value of a variable that the workflow sets.
    pub fn get(&self, name: &str) -> Option<Value> {
        match self.lookup(name)?.as_slice() {
            [fields] => fields.first().cloned(),
            _ => Some(Value::unknown()),
        }
    }

    /// Each value that a variable may have.
    pub fn possible(&self, name: &str) -> Vec<Value> {
        let readings = self.lookup(name).into_iter().flatten();
        readings.filter_map(|it| it.into_iter().next()).collect()
    }

    /// Each list of arguments that the words may become, as fields by word.
    pub fn expand(&self, words: &[Word]) -> Vec<Vec<Fields>> {
        let mut readings = vec![Vec::new()];
        for word in words {
            let mut choices = self.read(&word.parts, true);
            if readings.len() * choices.len() > MOST_READINGS {
                choices = unknown();
            }
            readings = combine(readings, &choices, |reading, fields| {
                reading.push(fields.clone());
            });
        }
        readings
    }

    fn lookup(&self, name: &str) -> Option<Vec<Fields>> {
        let declared = || Some(vec![vec![self.declared.variable(name)?]]);
        self.assigned.get(name).cloned().or_else(declared)
    }

    fn read(&self, parts: &[Part], splitting: bool) -> Vec<Fields> {
        if let [Part::Text(text)] = parts
            && !text.is_empty()
        {
            return bounded(vec![vec![text.as_str().into()]]);
        }
        let mut readings = vec![vec![Value::default()]];
        for part in parts {
            let choices = self.read_part(part, splitting);
            readings = bounded(combine(readings, &choices, join));
        }
        if splitting && !parts.is_empty() {
            // Only a word that is quoted whole stays as an empty argument.
            let quoted = matches!(parts, [Part::Variable { quoted: true, .. }]);
            for fields in &mut readings {
                fields.retain(|field| quoted || !field.is_empty());
            }
        }
        readings
    }

    fn read_part(&self, part: &Part, splitting: bool) -> Vec<Fields> {
        let (readings, quoted) = match part {
            Part::Text(text) => (vec![vec![text.as_str().into()]], true),
            Part::Variable {
                name,
                default,
                quoted,
            } => (self.read_variable(name, default.as_deref()), *quoted),
            Part::Elements { name, quoted } => (self.lookup(name).unwrap_or_else(unknown), *quoted),
            Part::Expression { expr, quoted } => (vec![vec![self.declared.pasted(expr)]], *quoted),
            Part::Arithmetic(parts) => (self.read_arithmetic(parts), true),
            Part::Array(words) => (
                self.expand(words).iter().map(|all| all.concat()).collect(),
                true,
            ),
            Part::OneOf(words) => {
                let items = self.expand(words).concat().concat();
                (items.into_iter().map(|item| vec![item]).collect(), true)
            }
            Part::Unknown { .. } => (unknown(), true),
        };
        if quoted || !splitting {
            return bounded(readings);
        }
        let split = |fields: Fields| {
            fields
                .iter()
                .flat_map(|field| field.split(BLANKS))
                .collect()
        };
        readings.into_iter().map(split).collect()
    }

    /// A variable that the workflow does not set is taken to have its default, if it has one.
    fn read_variable(&self, name: &str, default: Option<&[Part]>) -> Vec<Fields> {
        let default = || default.map(|parts| self.read(parts, false));
        let home = || (name == "HOME").then(|| vec![vec![Piece::Home.into()]]);
        let Some(readings) = self.lookup(name).or_else(home) else {
            let default = default().filter(|_| !is_argument(name));
            return default.unwrap_or_else(unknown);
        };
        if name == "@" {
            return readings;
        }
        let first_or_default = |mut fields: Fields| {
            fields.truncate(1);
            let is_empty = fields.iter().all(Value::is_empty);
            is_empty.then(default).flatten().unwrap_or(vec![fields])
        };
        readings.into_iter().flat_map(first_or_default).collect()
    }

    fn read_arithmetic(&self, parts: &[Part]) -> Vec<Fields> {
        let number = |name: &str| self.get(name)?.text()?.parse().ok();
        let result = |fields: Fields| {
            let result = arithmetic::evaluate(fields.first()?.text()?, &number)?;
            Some(Piece::Text(result.to_string()))
        };
        let readings = self.read(parts, false).into_iter();
        readings
            .map(|fields| vec![result(fields).unwrap_or(Piece::Unknown).into()])
            .collect()
    }
}

fn is_argument(name: &str) -> bool {
    !name.starts_with(|first: char| first.is_alphabetic() || first == '_')
}

/// Continues each reading with each choice.
fn combine<T: Clone>(
    mut readings: Vec<T>,
    choices: &[Fields],
    extend: impl Fn(&mut T, &Fields),
) -> Vec<T> {
    if choices.len() > 1 {
        let copies = |reading| vec![reading; choices.len()];
        readings = readings.into_iter().flat_map(copies).collect();
    }
    for (reading, choice) in readings.iter_mut().zip(choices.iter().cycle()) {
        extend(reading, choice);
    }
    readings
}

/// The first of the new fields continues the last of the old.
fn join(fields: &mut Fields, more: &Fields) {
    if let (Some(last), Some((first, rest))) = (fields.last_mut(), more.split_first()) {
        last.append(first);
        fields.extend_from_slice(rest);
    }
}

fn bounded(readings: Vec<Fields>) -> Vec<Fields> {
    let weight = |fields: &Fields| fields.iter().map(|field| field.weight() + 1).sum::<usize>();
    let too_long = readings.iter().any(|fields| weight(fields) > MOST_BYTES);
    if too_long || !(1..=MOST_READINGS).contains(&readings.len()) {
        return unknown();
    }
    readings
}

fn unknown() -> Vec<Fields> {
    vec![vec![Value::unknown()]]
}
