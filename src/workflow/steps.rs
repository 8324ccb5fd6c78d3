//! The steps of a job or of a composite action.

use std::collections::HashSet;

use super::model::{Step, StepBody};
use super::reader::{Reader, Record};
use super::scope::Scope;
use super::shape::{self, Shape};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Spanned;
use crate::yaml::{Content, Node, Scalar};

const COMMON_KEYS: &[&str] = &["name", "id", "if", "env", "continue-on-error"];
const RUN_KEYS: &[&str] = &["run", "shell", "working-directory"];
const USES_KEYS: &[&str] = &["uses", "with"];
const CONCURRENT_KEYS: &[&str] = &["background", "parallel", "wait", "wait-all", "cancel"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StepOwner {
    Job,
    Action,
}

impl StepOwner {
    fn scope(self) -> Scope {
        match self {
            Self::Job => Scope::STEP,
            Self::Action => Scope::ACTION_STEP,
        }
    }

    fn condition_scope(self) -> Scope {
        match self {
            Self::Job => Scope::STEP_IF,
            Self::Action => Scope::ACTION_IF,
        }
    }

    fn extra_keys(self) -> &'static [&'static str] {
        match self {
            Self::Job => &["timeout-minutes", "background"],
            Self::Action => &[],
        }
    }
}

impl Reader<'_> {
    pub fn steps(&mut self, node: &Node, owner: StepOwner) -> Option<Vec<Step>> {
        let mut ids = HashSet::new();
        let items = self.items(node)?.iter();
        let steps = items.filter_map(|item| self.step(item, owner, &mut ids));
        Some(steps.collect())
    }

    fn step(&mut self, node: &Node, owner: StepOwner, ids: &mut HashSet<String>) -> Option<Step> {
        let mut record = self.open_record(node, "a step")?;
        self.refuse_concurrent_step(&record)?;

        let has = |key: &&str| record.get(key).is_some();
        let is_run = has(&"run") || (RUN_KEYS.iter().any(has) && !has(&"uses"));
        let is_uses = !is_run && USES_KEYS.iter().any(has);
        let (what, own_keys) = match (is_run, is_uses) {
            (true, _) => ("a step that runs a script", RUN_KEYS.to_vec()),
            (_, true) => ("a step that uses an action", USES_KEYS.to_vec()),
            _ => ("a step", [RUN_KEYS, USES_KEYS].concat()),
        };
        let keys = [COMMON_KEYS, &own_keys, owner.extra_keys()].concat();
        self.restrict(&mut record, what, &keys);

        let scope = owner.scope();
        let id = self.optional(&record, "id", |reader, node| reader.step_id(node, ids));
        let name = self.optional_text(&record, "name", scope);
        let condition = self.optional_condition(&record, "if", owner.condition_scope());
        let mut field = |key, shape| self.optional_field(&record, key, shape, scope);
        Some(Step {
            span: record.span,
            id,
            name,
            condition,
            env: field("env", &shape::VARIABLES),
            continue_on_error: field("continue-on-error", &Shape::Boolean),
            timeout_minutes: field("timeout-minutes", &Shape::Number),
            body: if is_run {
                self.run_step(&record, owner)?
            } else if is_uses {
                self.uses_step(&record, scope)?
            } else {
                let error = Diagnostic::new(Code::MissingKey, "a step needs `run` or `uses`");
                let help = "add one, or remove the `-` that parts this from the step next to it";
                self.report(error.at(record.span).help(help));
                return None;
            },
        })
    }

    fn refuse_concurrent_step(&mut self, record: &Record) -> Option<()> {
        let off = Content::Scalar(Scalar::Boolean(false));
        let is_on = |key: &&&str| record.get(key).is_some_and(|node| node.content != off);
        let Some(key) = CONCURRENT_KEYS.iter().find(is_on) else {
            return Some(());
        };
        let message = format!("`{key}` is not supported: steps run one after another");
        let help = "start the command with `&` in an ordinary step, or give it a job of its own";
        let error = Diagnostic::new(Code::UnsupportedKey, message);
        self.report(error.at(record.key_span(key)?).help(help));
        None
    }

    fn step_id(&mut self, node: &Node, ids: &mut HashSet<String>) -> Option<String> {
        let id = self.name(node)?;
        self.check_id(&id);
        if !ids.insert(id.value.to_uppercase()) {
            let message = format!("an earlier step has the id `{}`", id.value);
            let error = Diagnostic::new(Code::DuplicateId, message).at(id.span);
            self.report(error.help("rename one; ids that differ only in letter case count as one"));
        }
        Some(id.value)
    }

    fn run_step(&mut self, record: &Record, owner: StepOwner) -> Option<StepBody> {
        let scope = owner.scope();
        let script = self.required(record, "run", |reader, node| reader.text(node, scope));
        let shell = match owner {
            StepOwner::Job => self.optional_text(record, "shell", Scope::NOTHING),
            // An action cannot know the `defaults` of the job that uses it.
            StepOwner::Action => {
                self.required(record, "shell", |reader, node| reader.text(node, scope))
            }
        };
        Some(StepBody::Run {
            shell,
            working_directory: self.optional_text(record, "working-directory", scope),
            script: script?,
        })
    }

    fn uses_step(&mut self, record: &Record, scope: Scope) -> Option<StepBody> {
        let uses = self.required(record, "uses", Self::action_reference);
        Some(StepBody::Uses {
            with: self.optional_field(record, "with", &shape::VARIABLES, scope),
            uses: uses?,
        })
    }

    fn action_reference(&mut self, node: &Node) -> Option<Spanned<String>> {
        let uses = self.name(node)?;
        if is_action_reference(&uses.value) {
            return Some(uses);
        }
        let message = format!("`{}` does not name an action", uses.value);
        let help = "write `owner/repository@ref`, `./folder`, `$/folder` or `docker://image`";
        let error = Diagnostic::new(Code::InvalidUses, message);
        self.report(error.at(uses.span).help(help));
        None
    }
}

fn is_action_reference(uses: &str) -> bool {
    if let Some(path) = uses.strip_prefix("$/") {
        return path.contains(|c| c != '/');
    }
    let prefixes = ["./", ".\\", "docker://"];
    if prefixes.iter().any(|prefix| uses.starts_with(prefix)) {
        return true;
    }
    uses.split_once('@').is_some_and(|(path, version)| {
        let parts = path.split(['/', '\\']).filter(|part| !part.is_empty());
        parts.count() >= 2 && !version.is_empty() && !version.contains('@')
    })
}
