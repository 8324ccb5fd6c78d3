//! Named lists of patterns, which `dorny/paths-filter` and `tj-actions/changed-files` take as YAML.
//!
//! A job has no YAML parser. So any YAML that is known at build time is written again in the plain
//! form that `templates/runtime/actions/changes/groups.sh` reads.

mod plain;
#[cfg(test)]
mod tests;

use indexmap::IndexMap;

pub use plain::is_plain;

use crate::diagnostic::Diagnostics;
use crate::source::FileId;
use crate::yaml::{self, Content, Node, Scalar};

/// Whose rules the YAML follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    PathsFilter,
    ChangedFiles,
}

const KINDS_OF_CHANGE: [&str; 4] = ["added", "deleted", "modified", "unmerged"];

/// The error is a clause that says why the real action would fail.
pub fn to_plain_form(text: &str, dialect: Dialect) -> Result<String, String> {
    let mut diagnostics = Diagnostics::default();
    let Some(root) = yaml::parse(FileId::default(), text, &mut diagnostics) else {
        let problem = diagnostics.iter().last().map(|it| it.message.clone());
        return Err(problem.unwrap_or_default());
    };
    let mut lines = Vec::new();
    for (name, value) in entries(&root)? {
        let rules = match dialect {
            Dialect::PathsFilter => Some(filter_rules(value)?),
            Dialect::ChangedFiles => changed_files_rules(value)?,
        };
        if let Some(rules) = rules {
            lines.push(format!("{}:", quoted(&name)));
            lines.extend(rules.iter().map(|rule| format!("- {rule}")));
        }
    }
    Ok(lines.join("\n"))
}

fn filter_rules(node: &Node) -> Result<Vec<String>, String> {
    let mut rules = Vec::new();
    for item in flattened(node) {
        if !matches!(item.content, Content::Mapping(_)) {
            rules.push(filter_pattern(item)?);
            continue;
        }
        for (kinds, patterns) in entries(item)? {
            let patterns = flattened(patterns).into_iter().map(filter_pattern);
            let patterns = patterns.collect::<Result<Vec<_>, _>>()?;
            rules.push(format!("{}: [{}]", known(&kinds), patterns.join(", ")));
        }
    }
    Ok(rules)
}

fn filter_pattern(node: &Node) -> Result<String, String> {
    match &node.content {
        Content::Scalar(Scalar::String(text)) if !text.is_empty() => Ok(quoted(text)),
        _ => Err("a pattern is missing, or is not text".to_owned()),
    }
}

/// A word that is no kind of change matches no file.
fn known(kinds: &str) -> String {
    let kinds = kinds.to_lowercase();
    let words = kinds.split('|').map(str::trim);
    let known: Vec<_> = words.filter(|it| KINDS_OF_CHANGE.contains(it)).collect();
    match known.is_empty() {
        true => "none".to_owned(),
        false => known.join("|"),
    }
}

/// `None` for a value that makes no group.
fn changed_files_rules(node: &Node) -> Result<Option<Vec<String>>, String> {
    let patterns = match &node.content {
        Content::Mapping(_) => return Ok(None),
        Content::Sequence(_) => {
            let items = flattened(node).into_iter().map(text_of);
            items.collect::<Result<Vec<_>, _>>()?
        }
        Content::Scalar(_) => match text_of(node)? {
            text if text.contains('\n') => text.lines().map(str::to_owned).collect(),
            text if text.trim().is_empty() => return Ok(None),
            text => vec![text.trim().to_owned()],
        },
    };
    let patterns = patterns.iter().filter(|it| !it.trim().is_empty());
    Ok(Some(patterns.map(|it| quoted(it)).collect()))
}

/// The entries of a mapping, with those that `<<` brings in.
fn entries(node: &Node) -> Result<IndexMap<String, &Node>, String> {
    let Content::Mapping(pairs) = &node.content else {
        return Err("it does not map names to patterns".to_owned());
    };
    let mut found = IndexMap::new();
    let mut own_names = Vec::new();
    for (key, value) in pairs.iter() {
        let name = text_of(key)?;
        if name == "<<" {
            for merged in flattened(value) {
                for (name, value) in entries(merged)? {
                    found.entry(name).or_insert(value);
                }
            }
        } else if name.is_empty() || own_names.contains(&name) {
            return Err(format!("the name `{name}` is empty or used twice"));
        } else {
            own_names.push(name.clone());
            found.insert(name, value);
        }
    }
    Ok(found)
}

fn flattened(node: &Node) -> Vec<&Node> {
    match &node.content {
        Content::Sequence(items) => items.iter().flat_map(flattened).collect(),
        _ => vec![node],
    }
}

fn text_of(node: &Node) -> Result<String, String> {
    match &node.content {
        Content::Scalar(Scalar::String(text)) => Ok(text.to_string()),
        Content::Scalar(Scalar::Number(number)) => Ok(number.to_string()),
        Content::Scalar(Scalar::Boolean(value)) => Ok(value.to_string()),
        Content::Scalar(Scalar::Null) => Ok(String::new()),
        _ => Err("a list or a mapping stands where text must".to_owned()),
    }
}

/// A pattern with a line break matches no ordinary name, and neither does one with the sign for it.
fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''").replace('\n', "\u{240a}"))
}
