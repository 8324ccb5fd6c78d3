//! `action.yml`. Like GitHub's runner, this ignores the keys that only describe an action.

use super::events::present;
use super::model::{Action, ActionRuns, Hook, Text};
use super::reader::{Reader, Record};
use super::scope::Scope;
use super::steps::StepOwner;
use crate::diagnostic::Diagnostics;
use crate::source::{FileId, SourceMap, Spanned};
use crate::yaml::{self, Node};

const JAVASCRIPT_KEYS: &[&str] = &["using", "main", "pre", "pre-if", "post", "post-if"];

/// Reports every problem in the file, and gives `None` if one is an error.
pub fn read_action(
    file: FileId,
    sources: &SourceMap,
    diagnostics: &mut Diagnostics,
) -> Option<Action> {
    let source = &sources.get(file).text;
    let root = yaml::parse(file, source, diagnostics)?;
    let mut reader = Reader::new(source, diagnostics);
    let errors_before = reader.errors();
    let action = reader.action(&root);
    action.filter(|_| reader.errors() == errors_before)
}

impl Reader<'_> {
    fn action(&mut self, root: &Node) -> Option<Action> {
        let record = self.open_record(root, "an action")?;
        let inputs = self.declarations(&record, "inputs", |reader, name, node| {
            let input = present(node).and_then(|node| reader.open_record(node, "an input"));
            let default = input
                .and_then(|input| reader.optional_text(&input, "default", Scope::ACTION_DEFAULT));
            Some((name.value, default))
        });
        let runs = self.required(&record, "runs", |reader, node| reader.runs(node, &record))?;
        Some(Action { inputs, runs })
    }

    fn runs(&mut self, node: &Node, action: &Record) -> Option<ActionRuns> {
        let mut runs = self.open_record(node, "`runs`")?;
        let using = self.required(&runs, "using", Self::name)?;
        match using.value.to_lowercase().as_str() {
            "docker" => Some(ActionRuns::Docker),
            "composite" => {
                self.restrict(&mut runs, "a composite action", &["using", "steps"]);
                let outputs = self.declarations(action, "outputs", Self::action_output);
                let steps = self.required(&runs, "steps", |reader, node| {
                    reader.steps(node, StepOwner::Action)
                })?;
                Some(ActionRuns::Composite { steps, outputs })
            }
            name if is_node_version(name) => {
                self.restrict(&mut runs, "a JavaScript action", JAVASCRIPT_KEYS);
                Some(ActionRuns::JavaScript {
                    pre: self.hook(&runs, "pre", "pre-if"),
                    post: self.hook(&runs, "post", "post-if"),
                    main: self.required(&runs, "main", Self::name)?.value,
                })
            }
            _ => {
                let expected = "`composite`, `docker` or a version of Node such as `node24`";
                self.wrong_type(runs.get("using")?, expected)
            }
        }
    }

    fn action_output(&mut self, name: Spanned<String>, node: &Node) -> Option<(String, Text)> {
        let record = self.record(present(node)?, "an output", &["description", "value"])?;
        let value = self.optional_text(&record, "value", Scope::ACTION_OUTPUT)?;
        Some((name.value, value))
    }

    fn hook(&mut self, runs: &Record, key: &str, condition_key: &str) -> Option<Hook> {
        Some(Hook {
            script: self.optional(runs, key, Self::name)?.value,
            condition: self.optional_condition(runs, condition_key, Scope::ACTION_IF),
        })
    }
}

fn is_node_version(using: &str) -> bool {
    let version = using.strip_prefix("node");
    version.is_some_and(|version| version.parse::<u32>().is_ok())
}
