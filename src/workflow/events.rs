//! `on`: the events that start a workflow, and the inputs, secrets and outputs that they declare.

use indexmap::IndexMap;

use super::cron::Cron;
use super::data::Data;
use super::model::{Event, Field, Input, InputKind, SecretDeclaration, Text};
use super::reader::{Reader, Record};
use super::scope::Scope;
use super::shape::Shape;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Spanned;
use crate::yaml::{Content, Node, Scalar};

pub const EVENTS: &[&str] = &[
    "push",
    "pull_request",
    "workflow_dispatch",
    "workflow_call",
    "schedule",
    "merge_group",
    "release",
    "workflow_run",
    "repository_dispatch",
    "branch_protection_rule",
    "check_run",
    "check_suite",
    "create",
    "delete",
    "deployment",
    "deployment_status",
    "discussion",
    "discussion_comment",
    "fork",
    "gollum",
    "image_version",
    "issue_comment",
    "issues",
    "label",
    "milestone",
    "page_build",
    "project",
    "project_card",
    "project_column",
    "public",
    "pull_request_comment",
    "pull_request_review",
    "pull_request_review_comment",
    "pull_request_target",
    "registry_package",
    "status",
    "watch",
];

/// The filters never decide whether a run starts here, so any event may have any of them.
const FILTERS: &[&str] = &[
    "types",
    "branches",
    "branches-ignore",
    "tags",
    "tags-ignore",
    "paths",
    "paths-ignore",
    "workflows",
    "names",
    "versions",
];

/// `branches-ignore` for `branches`, and the other way round.
fn opposite(filter: &str) -> String {
    match filter.strip_suffix("-ignore") {
        Some(plain) => plain.to_owned(),
        None => format!("{filter}-ignore"),
    }
}

impl Reader<'_> {
    pub fn events(&mut self, node: &Node) -> Option<Vec<Event>> {
        let written: Vec<(&Node, Option<&Node>)> = match &node.content {
            Content::Scalar(_) => vec![(node, None)],
            Content::Sequence(names) => names.iter().map(|name| (name, None)).collect(),
            Content::Mapping(_) => {
                let entries = self.entries(node)?.into_iter();
                entries.map(|(name, body)| (name, present(body))).collect()
            }
        };
        if written.is_empty() {
            return self.wrong_type(node, "at least one event");
        }
        let read = |(name, body)| self.event(name, body);
        Some(written.into_iter().filter_map(read).collect())
    }

    fn event(&mut self, name: &Node, body: Option<&Node>) -> Option<Event> {
        let mut event = Event {
            name: self.one_of(name, "event", EVENTS)?,
            ..Event::default()
        };
        let Some(body) = body else {
            return Some(event);
        };
        let what = format!("`{}`", event.name);
        match event.name.as_str() {
            "schedule" => event.schedules = self.schedule(body)?,
            "workflow_dispatch" => {
                let record = self.record(body, &what, &["inputs"])?;
                event.inputs = self.declarations(&record, "inputs", Self::dispatch_input);
            }
            "workflow_call" => {
                let record = self.record(body, &what, &["inputs", "secrets", "outputs"])?;
                event.inputs = self.declarations(&record, "inputs", Self::call_input);
                event.secrets = self.declarations(&record, "secrets", Self::secret);
                event.outputs = self.declarations(&record, "outputs", Self::call_output);
            }
            _ => event.filters = self.filters(body, &what)?,
        }
        Some(event)
    }

    fn filters(&mut self, node: &Node, what: &str) -> Option<IndexMap<String, Vec<String>>> {
        let mut filters = IndexMap::new();
        for (key, value) in self.named_entries(node)? {
            if !FILTERS.contains(&key.value.as_str()) {
                self.unknown_key(&key, what, FILTERS);
            } else if let Some(patterns) = present(value).and_then(|value| self.names(value)) {
                // GitHub's parser accepts this, and the run then fails to start.
                if filters.contains_key(&opposite(&key.value)) {
                    let message = format!(
                        "GitHub does not start on {what} with both `{}` and `{}`",
                        opposite(&key.value),
                        key.value
                    );
                    let help = "keep the one without `-ignore`, and start a pattern with `!` to leave it out";
                    self.report(
                        Diagnostic::new(Code::ConflictingFilters, message)
                            .at(key.span)
                            .help(help),
                    );
                }
                let patterns = patterns.into_iter().map(|pattern| pattern.value);
                filters.insert(key.value, patterns.collect());
            }
        }
        Some(filters)
    }

    fn schedule(&mut self, node: &Node) -> Option<Vec<Cron>> {
        let times = self.items(node)?.iter().filter_map(|item| {
            let record = self.record(item, "a schedule", &["cron", "timezone"])?;
            if let Some(zone) = self.optional(&record, "timezone", Self::name) {
                let message = "`timezone` is left out: scrontab uses the cluster's own";
                let warning = Diagnostic::new(Code::KeyLeftOut, message).at(zone.span);
                self.report(warning.help("shift the times in your scrontab if the two differ"));
            }
            let cron = self.required(&record, "cron", Self::name)?;
            let read = Cron::read(&cron.value);
            if read.is_none() {
                let error = Diagnostic::new(Code::InvalidCron, "this is not a cron schedule");
                let help = "give minute, hour, day, month and weekday, as in `30 3 * * 1-5`";
                self.report(error.at(cron.span).help(help));
            }
            read
        });
        Some(times.collect())
    }

    /// Reads each entry of the mapping under `key`, which may be missing or empty.
    pub fn declarations<T, C: FromIterator<T>>(
        &mut self,
        record: &Record,
        key: &str,
        read: impl Fn(&mut Self, Spanned<String>, &Node) -> Option<T>,
    ) -> C {
        let node = record.get(key).and_then(present);
        let entries = node.and_then(|node| self.named_entries(node));
        let entries = entries.into_iter().flatten();
        entries
            .filter_map(|(name, node)| read(self, name, node))
            .collect()
    }

    fn dispatch_input(&mut self, name: Spanned<String>, node: &Node) -> Option<Input> {
        if present(node).is_none() {
            return Some(Input {
                name,
                kind: InputKind::String,
                required: false,
                default: None,
            });
        }
        let keys = ["description", "type", "required", "default", "options"];
        let record = self.record(node, "an input", &keys)?;
        let types = ["string", "boolean", "number", "choice", "environment"];
        let type_name = self.optional(&record, "type", |reader, node| {
            reader.one_of(node, "input type", &types)
        });
        let kind = match type_name.as_deref() {
            Some("choice") => {
                InputKind::Choice(self.required(&record, "options", Self::options)?)
            }
            other => plain_kind(other),
        };
        Some(self.input(name, kind, &record, Scope::NOTHING))
    }

    fn options(&mut self, node: &Node) -> Option<Vec<String>> {
        let items = self.items(node)?;
        if items.is_empty() {
            return self.wrong_type(node, "at least one option");
        }
        let read = |item| Some(self.string(item)?.value);
        Some(items.iter().filter_map(read).collect())
    }

    fn call_input(&mut self, name: Spanned<String>, node: &Node) -> Option<Input> {
        let keys = ["description", "type", "required", "default"];
        let record = self.record(node, "an input", &keys)?;
        let type_name = self.required(&record, "type", |reader, node| {
            reader.one_of(node, "input type", &["string", "boolean", "number"])
        });
        Some(self.input(name, plain_kind(type_name.as_deref()), &record, Scope::RUN))
    }

    fn input(
        &mut self,
        name: Spanned<String>,
        kind: InputKind,
        record: &Record,
        scope: Scope,
    ) -> Input {
        self.optional(record, "description", Self::scalar_text);
        let default = record.get("default").and_then(present);
        Input {
            name,
            required: self.optional(record, "required", Self::boolean) == Some(true),
            default: default.and_then(|node| self.input_default(node, &kind, scope)),
            kind,
        }
    }

    fn input_default(&mut self, node: &Node, kind: &InputKind, scope: Scope) -> Option<Field> {
        let default = self.field(node, &Shape::Scalar, scope)?;
        let Data::Scalar(value) = &default.value else {
            return Some(default);
        };
        if let Some(value) = kind.convert(value) {
            return Some(Spanned::new(Data::Scalar(value), default.span));
        }
        let message = format!("the default `{}` is not a {}", value.to_text(), kind.name());
        let error = Diagnostic::new(Code::WrongType, message).at(node.span);
        self.report(error.help("change the default, or the input's `type`"));
        None
    }

    fn secret(&mut self, name: Spanned<String>, node: &Node) -> Option<SecretDeclaration> {
        let required = present(node).and_then(|node| {
            let record = self.record(node, "a secret", &["description", "required"])?;
            self.optional(&record, "required", Self::boolean)
        });
        Some(SecretDeclaration {
            name: name.value,
            required: required == Some(true),
        })
    }

    fn call_output(&mut self, name: Spanned<String>, node: &Node) -> Option<(String, Text)> {
        let record = self.record(node, "an output", &["description", "value"])?;
        let value = self.required(&record, "value", |reader, node| {
            reader.text(node, Scope::CALL_OUTPUT)
        });
        Some((name.value, value?))
    }
}

/// The node, unless it is a null.
pub fn present(node: &Node) -> Option<&Node> {
    (node.content != Content::Scalar(Scalar::Null)).then_some(node)
}

fn plain_kind(type_name: Option<&str>) -> InputKind {
    match type_name {
        Some("boolean") => InputKind::Boolean,
        Some("number") => InputKind::Number,
        _ => InputKind::String,
    }
}
