//! The keys that a workflow and its jobs share.

use super::model::{Field, RunDefaults};
use super::reader::{Reader, Record, head};
use super::scope::Scope;
use super::shape;
use crate::diagnostic::{Code, Diagnostic};
use crate::expr::Value;
use crate::yaml::{Content, Node};

impl Reader<'_> {
    pub fn run_defaults(&mut self, owner: &Record, scope: Scope) -> RunDefaults {
        let run = self.optional(owner, "defaults", |reader, node| {
            let defaults = reader.record(node, "`defaults`", &["run"])?;
            let keys = ["shell", "working-directory"];
            reader.record(defaults.get("run")?, "`defaults.run`", &keys)
        });
        run.map_or_else(RunDefaults::default, |run| RunDefaults {
            shell: self.optional_text(&run, "shell", scope),
            working_directory: self.optional_text(&run, "working-directory", scope),
        })
    }

    pub fn concurrency(&mut self, owner: &Record, scope: Scope) -> Option<Field> {
        let concurrency = self.optional_field(owner, "concurrency", &shape::CONCURRENCY, scope)?;
        if let Some(queue) = concurrency.value.get("queue")
            && queue.value.as_value().as_ref().map(Value::to_text) != Some("single".to_owned())
        {
            let message = "`queue` is left out: a group keeps only its newest waiting run";
            let help = "wait for one run of the group to start before submitting the next";
            let warning = Diagnostic::new(Code::KeyLeftOut, message);
            self.report(warning.at(queue.span).help(help));
        }
        Some(concurrency)
    }

    pub fn permissions(&mut self, node: &Node) -> Option<()> {
        let mut can_write = false;
        if matches!(node.content, Content::Mapping(_)) {
            // GitHub keeps adding scopes, and none matters here, so their names are not checked.
            for (_, level) in self.named_entries(node)? {
                let level = self.one_of(level, "level", &["read", "write", "none"]);
                can_write |= level.as_deref() == Some("write");
            }
        } else {
            let level = self.one_of(node, "permission", &["read-all", "write-all"])?;
            can_write = level == "write-all";
        }
        // Most workflows use the key only to take rights away.
        if !can_write {
            return Some(());
        }
        let message = "`permissions` is left out: a run on the cluster gets no token from GitHub";
        let help = "if a step needs a token, give one as the secret `GITHUB_TOKEN`";
        let warning = Diagnostic::new(Code::PermissionsLeftOut, message);
        self.warn_once(warning.at(head(node)).help(help));
        Some(())
    }
}
