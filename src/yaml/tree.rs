//! Has `serde_yaml` read the document, and gives each node the span that the index found for it.

use std::fmt;

use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::index::{Entry, EntryKind};
use super::{Content, Node, Source};
use crate::diagnostic::{Code, Diagnostic};

pub fn build(source: &Source, entries: &[Entry]) -> Result<Node, Diagnostic> {
    let mut walk = Walk {
        entries,
        nodes: Vec::with_capacity(entries.len()),
    };
    if entries.is_empty() {
        return Err(Diagnostic::new(
            Code::InvalidYaml,
            "the file is empty, or holds only comments",
        )
        .at(source.span(0, 0))
        .help("GitHub refuses such a file too; remove it, or give it another extension"));
    }
    walk.deserialize(serde_yaml::Deserializer::from_str(&source.text))
        .map_err(|error| {
            let last_begun = &entries[walk.nodes.len().saturating_sub(1)];
            Diagnostic::new(Code::InvalidYaml, format!("invalid YAML: {error}"))
                .at(last_begun.span)
                .help("correct the value, or remove its tag")
        })
}

struct Walk<'a> {
    entries: &'a [Entry],
    /// One for each entry met so far; `None` until the node is complete.
    nodes: Vec<Option<Node>>,
}

impl<'de> DeserializeSeed<'de> for &mut Walk<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, yaml: D) -> Result<Node, D::Error> {
        let out_of_step = || de::Error::custom("the document and its index disagree");
        let position = self.nodes.len();
        let entry = self.entries.get(position).ok_or_else(out_of_step)?;
        self.nodes.push(None);
        let content = match entry.kind {
            EntryKind::Scalar(typing) => {
                let scalar = typing.apply(&String::deserialize(yaml)?);
                let mismatch = || de::Error::custom("the value does not fit its tag");
                Content::Scalar(scalar.ok_or_else(mismatch)?)
            }
            EntryKind::Sequence => yaml.deserialize_seq(&mut *self)?,
            EntryKind::Mapping => yaml.deserialize_map(&mut *self)?,
            // `serde_yaml` follows the wrong anchor once a name has been defined twice.
            EntryKind::Alias(target) => {
                IgnoredAny::deserialize(yaml)?;
                return self.nodes[target].clone().ok_or_else(out_of_step);
            }
        };
        let node = Node {
            span: entry.span,
            content,
        };
        self.nodes[position] = Some(node.clone());
        Ok(node)
    }
}

impl<'de> Visitor<'de> for &mut Walk<'_> {
    type Value = Content;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a sequence or a mapping")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<Content, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = sequence.next_element_seed(&mut *self)? {
            items.push(item);
        }
        Ok(Content::Sequence(items.into()))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut mapping: A) -> Result<Content, A::Error> {
        let mut pairs = Vec::new();
        while let Some(key) = mapping.next_key_seed(&mut *self)? {
            pairs.push((key, mapping.next_value_seed(&mut *self)?));
        }
        Ok(Content::Mapping(pairs.into()))
    }
}
