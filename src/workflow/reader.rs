//! The tools that every part of a file is read with: mappings, lists and plain values.
//!
//! A method that gives `None` for a node has reported why, and its caller reads on.

use std::collections::HashSet;
use std::ops::Range;

use indexmap::IndexMap;

use crate::diagnostic::{Code, Diagnostic, Diagnostics, closest};
use crate::expr::Value;
use crate::source::{Span, Spanned};
use crate::yaml::{Content, Node, Scalar};

/// Nobody reads further than this, and each diagnostic takes time to lay out.
const MAX_REPORTS: usize = 100;

pub struct Reader<'a> {
    pub source: &'a str,
    diagnostics: &'a mut Diagnostics,
    reports: usize,
    pub reports_of_jobs: IndexMap<String, Range<usize>>,
    /// The codes of the warnings that are given once per file.
    warned: HashSet<Code>,
}

/// A mapping whose keys GitHub defines.
pub struct Record<'n> {
    /// Its first key.
    pub span: Span,
    what: String,
    entries: Vec<(Spanned<String>, &'n Node)>,
}

impl<'n> Record<'n> {
    pub fn get(&self, key: &str) -> Option<&'n Node> {
        self.find(key).map(|(_, node)| *node)
    }

    pub fn key_span(&self, key: &str) -> Option<Span> {
        self.find(key).map(|(name, _)| name.span)
    }

    fn find(&self, key: &str) -> Option<&(Spanned<String>, &'n Node)> {
        self.entries.iter().find(|(name, _)| name.value == key)
    }
}

impl<'a> Reader<'a> {
    pub fn new(source: &'a str, diagnostics: &'a mut Diagnostics) -> Self {
        Self {
            source,
            diagnostics,
            reports: 0,
            reports_of_jobs: IndexMap::new(),
            warned: HashSet::new(),
        }
    }

    /// Where the next diagnostic will stand.
    pub fn position(&self) -> usize {
        self.diagnostics.position()
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.reports += 1;
        if !self.has_said_enough() {
            self.diagnostics.push(diagnostic);
        } else if diagnostic.is_error() {
            let file = diagnostic.span.unwrap_or_default().file;
            let start = Span {
                file,
                ..Span::default()
            };
            let message = format!("the file has more than {MAX_REPORTS} problems");
            let help = "mend those that are shown, and build again to see the rest";
            let summary = Diagnostic::new(Code::TooManyErrors, message);
            self.diagnostics.push(summary.at(start).help(help));
        }
    }

    pub fn has_said_enough(&self) -> bool {
        self.reports > MAX_REPORTS
    }

    pub fn warn_once(&mut self, warning: Diagnostic) {
        if self.warned.insert(warning.code) {
            self.report(warning);
        }
    }

    pub fn errors(&self) -> usize {
        self.diagnostics.errors_pushed()
    }

    pub fn record<'n>(&mut self, node: &'n Node, what: &str, keys: &[&str]) -> Option<Record<'n>> {
        let mut record = self.open_record(node, what)?;
        self.restrict(&mut record, what, keys);
        Some(record)
    }

    /// A record in which other keys may stand too.
    pub fn open_record<'n>(&mut self, node: &'n Node, what: &str) -> Option<Record<'n>> {
        Some(Record {
            entries: self.named_entries(node)?,
            span: head(node),
            what: what.to_owned(),
        })
    }

    /// Refuses the other keys, once it is clear what the record is.
    pub fn restrict(&mut self, record: &mut Record, what: &str, keys: &[&str]) {
        what.clone_into(&mut record.what);
        record.entries.retain(|(key, _)| {
            let is_known = keys.contains(&key.value.as_str());
            if !is_known {
                self.unknown_key(key, what, keys);
            }
            is_known
        });
    }

    pub fn unknown_key(&mut self, key: &Spanned<String>, what: &str, keys: &[&str]) {
        let message = format!("{what} has no key `{}`", key.value);
        let error = Diagnostic::new(Code::UnknownKey, message).at(key.span);
        self.report(error.help(suggest(&key.value, keys)));
    }

    pub fn optional<'n, T>(
        &mut self,
        record: &Record<'n>,
        key: &str,
        read: impl FnOnce(&mut Self, &'n Node) -> Option<T>,
    ) -> Option<T> {
        read(self, record.get(key)?)
    }

    pub fn required<'n, T>(
        &mut self,
        record: &Record<'n>,
        key: &str,
        read: impl FnOnce(&mut Self, &'n Node) -> Option<T>,
    ) -> Option<T> {
        if record.get(key).is_none() {
            self.missing_key(record.span, &record.what, key);
        }
        self.optional(record, key, read)
    }

    pub fn missing_key(&mut self, span: Span, what: &str, key: &str) {
        let error = Diagnostic::new(Code::MissingKey, format!("{what} needs `{key}`"));
        let help = format!("add `{key}:`, or check its spelling and indentation");
        self.report(error.at(span).help(help));
    }

    /// A mapping's entries, where no key may hold an expression.
    pub fn named_entries<'n>(
        &mut self,
        node: &'n Node,
    ) -> Option<Vec<(Spanned<String>, &'n Node)>> {
        let entries = self.entries(node)?.into_iter();
        let named = entries.filter_map(|(key, value)| Some((self.name(key)?, value)));
        Some(named.collect())
    }

    /// A mapping's entries, with keys that are scalars and differ by more than letter case.
    pub fn entries<'n>(&mut self, node: &'n Node) -> Option<Vec<(&'n Node, &'n Node)>> {
        let Content::Mapping(pairs) = &node.content else {
            return self.wrong_type(node, "a mapping");
        };
        let mut seen = HashSet::with_capacity(pairs.len());
        let mut entries = Vec::with_capacity(pairs.len());
        for (key, value) in pairs.iter() {
            let Some(name) = self.scalar_text(key) else {
                continue;
            };
            if name == "<<" {
                let error = Diagnostic::new(Code::MergeKey, "GitHub does not support merge keys");
                let help = "use the alias for the whole value, or write the keys out";
                self.report(error.at(key.span).help(help));
            } else if seen.insert(name.to_uppercase()) {
                entries.push((key, value));
            } else {
                let error = Diagnostic::new(Code::DuplicateKey, format!("`{name}` is given twice"));
                let help =
                    "remove or rename one; keys that differ only in letter case count as one";
                self.report(error.at(key.span).help(help));
            }
        }
        Some(entries)
    }

    pub fn items<'n>(&mut self, node: &'n Node) -> Option<&'n [Node]> {
        match &node.content {
            Content::Sequence(items) => Some(items),
            _ => self.wrong_type(node, "a list"),
        }
    }

    /// One name, or a list of them.
    pub fn names(&mut self, node: &Node) -> Option<Vec<Spanned<String>>> {
        let items = match &node.content {
            Content::Sequence(items) => items,
            _ => std::slice::from_ref(node),
        };
        Some(items.iter().filter_map(|item| self.name(item)).collect())
    }

    /// A string that is not empty and holds no expression.
    pub fn name(&mut self, node: &Node) -> Option<Spanned<String>> {
        let name = self.string(node)?;
        if name.value.is_empty() {
            return self.wrong_type(node, "some text");
        }
        Some(name)
    }

    pub fn one_of(&mut self, node: &Node, what: &str, words: &[&str]) -> Option<String> {
        let word = self.name(node)?.value;
        if words.contains(&word.as_str()) {
            return Some(word);
        }
        let error = Diagnostic::new(Code::UnknownValue, format!("unknown {what} `{word}`"));
        self.report(error.at(node.span).help(suggest(&word, words)));
        None
    }

    pub fn boolean(&mut self, node: &Node) -> Option<bool> {
        match node.content {
            Content::Scalar(Scalar::Boolean(value)) => Some(value),
            _ => self.wrong_type(node, "`true` or `false`"),
        }
    }

    /// Any scalar as GitHub turns it into text, so `3.10` gives `3.1`.
    pub fn scalar_text(&mut self, node: &Node) -> Option<String> {
        match &node.content {
            Content::Scalar(scalar) => Some(value_of(scalar).into_text()),
            _ => self.wrong_type(node, "text"),
        }
    }

    pub fn wrong_type<T>(&mut self, node: &Node, expected: &str) -> Option<T> {
        let look_above = "check the indentation, and which key this belongs to";
        let (found, help) = match &node.content {
            Content::Sequence(_) => ("a list".to_owned(), look_above),
            Content::Mapping(_) => ("a mapping".to_owned(), look_above),
            Content::Scalar(scalar) => match value_of(scalar).to_text() {
                text if text.is_empty() => ("nothing".to_owned(), "fill it in, or remove it"),
                text if matches!(scalar, Scalar::String(_)) => (
                    format!("the text `{}`", excerpt(&text)),
                    "change the value; anything in quotes is text, and so are `yes` and `no`",
                ),
                text => (format!("`{text}`"), "change the value"),
            },
        };
        let message = format!("expected {expected}, found {found}");
        let error = Diagnostic::new(Code::WrongType, message);
        self.report(error.at(head(node)).help(help));
        None
    }
}

pub fn value_of(scalar: &Scalar) -> Value {
    match scalar {
        Scalar::Null => Value::Null,
        Scalar::Boolean(value) => Value::Bool(*value),
        Scalar::Number(value) => Value::Number(*value),
        Scalar::String(text) => Value::String(text.as_ref().into()),
    }
}

/// A short span for a node that may run over many lines.
pub fn head(node: &Node) -> Span {
    match &node.content {
        Content::Mapping(pairs) => pairs.first().map_or(node.span, |(key, _)| key.span),
        _ => node.span,
    }
}

/// Help for a name that is not among the `candidates`.
pub fn suggest(name: &str, candidates: &[&str]) -> String {
    const MAX_LISTED: usize = 20;
    if let Some(candidate) = closest(&excerpt(name), candidates.iter().copied()) {
        return format!("did you mean `{candidate}`?");
    }
    let listed = candidates.iter().take(MAX_LISTED);
    let listed: Vec<_> = listed.map(|name| format!("`{name}`")).collect();
    match candidates.len() {
        0 => "remove it".to_owned(),
        1..=MAX_LISTED => format!("the choices are {}", listed.join(", ")),
        _ => format!("the choices include {}", listed.join(", ")),
    }
}

fn excerpt(text: &str) -> String {
    text.chars().take_while(|c| *c != '\n').take(100).collect()
}
