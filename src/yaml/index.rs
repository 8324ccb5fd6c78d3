//! Where each node was written. Building the index also enforces the limits, before any alias is
//! expanded.

use std::collections::HashMap;

use super::Source;
use super::events::{Event, EventKind, Parser};
use super::position::is_line_break;
use super::scalar::Typing;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::source::Span;

const MAX_DEPTH: usize = 64;
const MAX_EXPANDED_NODES: usize = 200_000;
const MAX_EXPANDED_BYTES: usize = 4 << 20;

/// One node. The index lists them in the order written, each before its children.
pub struct Entry {
    pub span: Span,
    pub kind: EntryKind,
    size: Size,
}

#[derive(Clone, Copy)]
pub enum EntryKind {
    Scalar(Typing),
    Sequence,
    Mapping,
    /// Holds the position of its anchor's entry.
    Alias(usize),
}

/// What a node amounts to with its aliases expanded.
#[derive(Clone, Copy, Default)]
struct Size {
    nodes: usize,
    bytes: usize,
    depth: usize,
}

pub fn build(source: &Source, diagnostics: &mut Diagnostics) -> Result<Vec<Entry>, Diagnostic> {
    let mut parser = Parser::new(&source.text);
    let mut index = Index::default();
    loop {
        let event = parser
            .next_event()
            .map_err(|error| source.syntax_error(&error.problem, error.offset))?;
        let span = content_span(source, &event);
        let kind = match event.kind {
            EventKind::StreamEnd => return Ok(index.entries),
            EventKind::DocumentStart if !index.entries.is_empty() => {
                return Err(invalid("the file holds a second YAML document", span)
                    .help("remove this `---`, or move what follows it to a file of its own"));
            }
            EventKind::StreamStart | EventKind::DocumentStart | EventKind::DocumentEnd => continue,
            EventKind::CollectionEnd => {
                index.close(source, &event);
                continue;
            }
            EventKind::Alias => EntryKind::Alias(index.resolve(&event, span)?),
            EventKind::SequenceStart => EntryKind::Sequence,
            EventKind::MappingStart => EntryKind::Mapping,
            EventKind::Scalar { plain } => {
                let written = source.span(event.range.start, event.range.end);
                let typing = Typing::of(plain, event.tag.as_deref(), written, diagnostics)?;
                EntryKind::Scalar(typing)
            }
        };
        index.add(kind, span, event.anchor)?;
    }
}

#[derive(Default)]
struct Index {
    entries: Vec<Entry>,
    /// The collections that have begun and not ended, outermost first.
    open: Vec<usize>,
    anchors: HashMap<String, usize>,
    total: Size,
}

impl Index {
    fn add(
        &mut self,
        kind: EntryKind,
        span: Span,
        anchor: Option<String>,
    ) -> Result<(), Diagnostic> {
        let position = self.entries.len();
        let is_collection = matches!(kind, EntryKind::Sequence | EntryKind::Mapping);
        let size = if let EntryKind::Alias(target) = kind {
            self.entries[target].size
        } else {
            self.anchors.extend(anchor.map(|name| (name, position)));
            Size {
                nodes: 1,
                bytes: span.end - span.start,
                depth: usize::from(is_collection),
            }
        };
        self.count(size, span)?;
        self.entries.push(Entry { span, kind, size });
        if is_collection {
            self.open.push(position);
        } else {
            self.add_to_parent(size);
        }
        Ok(())
    }

    fn close(&mut self, source: &Source, end: &Event) {
        if let Some(position) = self.open.pop() {
            // Only a closing bracket has a width. A block ends wherever the next thing starts.
            if matches!(source.text.get(end.range.clone()), Some("]" | "}")) {
                let span = &mut self.entries[position].span;
                *span = source.span(span.start, end.range.end);
            }
            self.add_to_parent(self.entries[position].size);
        }
    }

    fn add_to_parent(&mut self, child: Size) {
        if let Some(&parent) = self.open.last() {
            let size = &mut self.entries[parent].size;
            size.nodes += child.nodes;
            size.bytes += child.bytes;
            size.depth = size.depth.max(child.depth + 1);
        }
    }

    fn count(&mut self, size: Size, span: Span) -> Result<(), Diagnostic> {
        if self.open.len() + size.depth > MAX_DEPTH {
            let message = format!("the YAML is nested more than {MAX_DEPTH} levels deep");
            return Err(Diagnostic::new(Code::YamlTooDeep, message)
                .at(span)
                .help("look for a bracket that is not closed, or flatten this value"));
        }
        self.total.nodes += size.nodes;
        self.total.bytes += size.bytes;
        let excess = if self.total.nodes > MAX_EXPANDED_NODES {
            format!("{MAX_EXPANDED_NODES} values")
        } else if self.total.bytes > MAX_EXPANDED_BYTES {
            format!("{} MiB", MAX_EXPANDED_BYTES >> 20)
        } else {
            return Ok(());
        };
        let message = format!("the file holds more than {excess}, counting each use of an alias");
        Err(Diagnostic::new(Code::YamlTooLarge, message)
            .at(span)
            .help("split it into several workflows, or repeat less through aliases"))
    }

    fn resolve(&self, alias: &Event, span: Span) -> Result<usize, Diagnostic> {
        let name = alias.anchor.as_deref().unwrap_or_default();
        match self.anchors.get(name) {
            None => Err(
                invalid(&format!("unknown anchor `{name}`"), span).help(format!(
                    "define `&{name}` above this line, or quote the value if its `*` is a wildcard"
                )),
            ),
            Some(target) if self.open.contains(target) => Err(invalid(
                &format!("`*{name}` is inside its own anchor"),
                span,
            )
            .help("move the alias out of the value that it refers to")),
            Some(&target) => Ok(target),
        }
    }
}

fn invalid(message: &str, span: Span) -> Diagnostic {
    Diagnostic::new(Code::InvalidYaml, message).at(span)
}

/// A node's span without its anchor and tag, or the line ends after a block scalar.
fn content_span(source: &Source, event: &Event) -> Span {
    let mut text = source.text.get(event.range.clone()).unwrap_or_default();
    // No value starts with one of these characters.
    while let Some(first @ ('&' | '!' | '#')) = text.chars().next() {
        let length = match first {
            '&' => event.anchor.as_ref().map(|name| 1 + name.len()),
            '!' => text.find(char::is_whitespace),
            _ => text.find(is_line_break),
        };
        let rest = length.and_then(|length| text.get(length..));
        text = skip_blanks(rest.unwrap_or_default());
    }
    let start = event.range.end - text.len();
    source.span(start, start + text.trim_ascii_end().len())
}

/// To libyaml, a byte order mark that starts a line is a blank too.
fn skip_blanks(text: &str) -> &str {
    let mut previous = ' ';
    text.trim_start_matches(|character| {
        let starts_line = is_line_break(std::mem::replace(&mut previous, character));
        matches!(character, ' ' | '\t')
            || is_line_break(character)
            || (character == '\u{feff}' && starts_line)
    })
}
