//! Reads a launcher's flags as its own parser does: getopt for srun, argparse for the rest.

use super::Size;
use super::call::Arg;
use super::value::Value;

/// Each list holds flags apart by blanks, and each flag its spellings apart by `|`.
/// The first spelling is the flag's name.
pub struct Syntax {
    /// Flags with a value, which may be the next argument.
    pub valued: &'static str,
    /// Flags with no value, or only one that is joined to them.
    pub bare: &'static str,
    pub style: Style,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// A flag that is not listed has no value.
    Getopt,
    /// A flag that is not listed has a value, and a name may follow a single dash.
    Argparse,
}

pub struct Flags<'a> {
    pub found: Vec<Flag<'a>>,
    /// The flags that the syntax does not list.
    pub strangers: Vec<String>,
    /// The program and its arguments.
    pub rest: &'a [Arg],
}

pub struct Flag<'a> {
    pub name: &'static str,
    /// As the script spells it.
    pub written: String,
    pub value: Option<Value>,
    /// The one or two arguments that it is written in.
    pub args: &'a [Arg],
}

impl Syntax {
    pub fn read<'a>(&self, mut rest: &'a [Arg]) -> Flags<'a> {
        let mut found = Vec::new();
        let mut strangers = Vec::new();
        while let Some(arg) = rest.first() {
            match arg.value.text() {
                Some("--") => {
                    rest = &rest[1..];
                    break;
                }
                Some("-") => break,
                _ if !arg.value.prefix().starts_with('-') => break,
                _ => {}
            }
            let (known, written, mut value) = self.identify(&arg.value);
            let takes_next = match (known, rest.get(1)) {
                _ if value.is_some() => false,
                (_, None) => false,
                (Some((_, valued)), _) => valued,
                (None, Some(next)) => self.style == Style::Argparse && could_be_value(next),
            };
            if takes_next {
                value = Some(rest[1].value.clone());
            }
            let args;
            (args, rest) = rest.split_at(1 + usize::from(takes_next));
            match known {
                Some((name, _)) => found.push(Flag {
                    name,
                    written,
                    value,
                    args,
                }),
                None => strangers.push(written),
            }
        }
        Flags {
            found,
            strangers,
            rest,
        }
    }

    /// The flag that an argument starts, how it is written, and any value joined to it.
    fn identify(&self, arg: &Value) -> (Option<Listed>, String, Option<Value>) {
        let text = arg.prefix();
        let (written, value) = match text.split_once('=') {
            Some((written, _)) => (written, Some(arg.after(written.len() + 1))),
            None => (text, None),
        };
        if let Some(name) = written.strip_prefix("--") {
            return (self.long(name), written.to_owned(), value);
        }
        if self.style == Style::Argparse
            && let Some(known) = self.exact(&written[1..])
        {
            return (Some(known), written.to_owned(), value);
        }

        // Letters may be run together, and the first that takes a value takes the rest.
        let mut known = None;
        for (at, letter) in text.char_indices().skip(1) {
            let end = at + letter.len_utf8();
            known = self.exact(&text[at..end]);
            let takes_rest = known.is_none_or(|(_, valued)| valued) || "IkK".contains(letter);
            if takes_rest {
                let value = Some(arg.after(end)).filter(|value| !value.is_empty());
                return (known, format!("-{letter}"), value);
            }
        }
        (known, written.to_owned(), None)
    }

    /// A long flag may be cut short, as long as only one starts that way.
    fn long(&self, name: &str) -> Option<Listed> {
        let name = name.replace('_', "-");
        if let Some(exact) = self.exact(&name).filter(|_| name.len() > 1) {
            return Some(exact);
        }
        let mut matches = self.flags().filter(|(spellings, _)| {
            let mut spellings = spellings.split('|');
            spellings.any(|spelling| spelling.len() > 1 && spelling.starts_with(&name))
        });
        matches
            .next()
            .filter(|_| matches.next().is_none())
            .map(listed)
    }

    fn exact(&self, name: &str) -> Option<Listed> {
        let valued = flag_spelt(self.valued, name).map(|flag| (flag, true));
        let bare = || flag_spelt(self.bare, name).map(|flag| (flag, false));
        valued.or_else(bare).map(listed)
    }

    /// Each flag's spellings, and whether it has a value.
    pub fn flags(&self) -> impl Iterator<Item = (&'static str, bool)> {
        let valued = self
            .valued
            .split_ascii_whitespace()
            .map(|flag| (flag, true));
        valued.chain(self.bare.split_ascii_whitespace().map(|flag| (flag, false)))
    }
}

/// All spellings of the flag in this list that has the given one.
fn flag_spelt(list: &'static str, spelling: &str) -> Option<&'static str> {
    list.match_indices(spelling).find_map(|(at, _)| {
        let start = list[..at].rfind(' ').map_or(0, |blank| blank + 1);
        let flag = list[start..].split_ascii_whitespace().next()?;
        flag.split('|').any(|it| it == spelling).then_some(flag)
    })
}

/// A flag's name, and whether it has a value.
type Listed = (&'static str, bool);

fn listed((spellings, valued): (&'static str, bool)) -> Listed {
    (spellings.split('|').next().unwrap_or(spellings), valued)
}

fn could_be_value(arg: &Arg) -> bool {
    let is_program = arg
        .value
        .file_name()
        .is_some_and(|name| name.ends_with(".py"));
    !is_program && !arg.value.prefix().starts_with('-')
}

impl<'a> Flags<'a> {
    /// The last of a flag's uses, which is the one that counts.
    pub fn get(&self, name: &str) -> Option<&Flag<'a>> {
        self.found.iter().rfind(|flag| flag.name == name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    pub fn value(&self, name: &str) -> Option<&Value> {
        self.get(name)?.value.as_ref()
    }

    pub fn size(&self, name: &str) -> Option<Size> {
        self.value(name)?.size()
    }

    /// Every use of any of these flags.
    pub fn all(&self, names: &[&str]) -> Vec<&Flag<'a>> {
        let found = self.found.iter();
        found.filter(|flag| names.contains(&flag.name)).collect()
    }

    /// Whether what follows the flags is not known, and so could be more of them.
    pub fn may_continue(&self) -> bool {
        matches!(self.rest, [first, _, ..] if first.value.file_name().is_none() && !first.value.starts_known())
    }
}
