//! The steps of a job or of a composite action.

use indexmap::IndexSet;

use super::model::{JavaScript, Outputs, Run, Step, StepBody};
use super::scope::Scope;
use super::uses::Checkout;
use super::values::{as_string, is_never};
use super::{Expander, LeftOut};
use crate::diagnostic::{Code, Diagnostic};
use crate::expr::{Part, Template};
use crate::site::JobSettings;
use crate::source::{Span, Spanned};
use crate::workflow::{self, RunDefaults, Text};

const MAX_DEFAULT_NAME: usize = 60;

/// What a leg's steps have in common, however deep in composite actions.
pub struct Surroundings<'a> {
    pub folder: &'a str,
    /// The names in the config's `each-node` and `skip-steps`.
    pub each_node: &'a [Spanned<String>],
    pub skip_steps: &'a [Spanned<String>],
    /// The names and ids of the steps so far, if the config names any.
    pub all_steps: IndexSet<String>,
    pub run_steps: IndexSet<String>,
    pub checkouts: Vec<Checkout>,
    /// The folders of the composite actions that are open.
    pub actions: Vec<String>,
    /// The `uses` that named the file of the steps in hand, if that is another repository's.
    pub origin: Option<String>,
    pub pre_steps: usize,
}

impl<'a> Surroundings<'a> {
    pub fn new(folder: &'a str, settings: Option<&'a JobSettings>) -> Self {
        Self {
            folder,
            each_node: settings.map_or(&[], |settings| &settings.each_node),
            skip_steps: settings.map_or(&[], |settings| &settings.skip_steps),
            all_steps: IndexSet::new(),
            run_steps: IndexSet::new(),
            checkouts: Vec::new(),
            actions: Vec::new(),
            origin: None,
            pre_steps: 0,
        }
    }

    /// Notes a step, and returns the names by which the config may know it.
    fn note_step(&mut self, step: &Step, written: &workflow::Step) -> Vec<String> {
        if self.each_node.is_empty() && self.skip_steps.is_empty() {
            return Vec::new();
        }
        let written_name = written.name.as_ref().map(|name| name.value.to_string());
        let names = [Some(step.name.to_string()), written_name, step.id.clone()];
        let names: Vec<String> = names.into_iter().flatten().collect();
        if matches!(written.body, workflow::StepBody::Run { .. }) {
            self.run_steps.extend(names.clone());
        }
        self.all_steps.extend(names.clone());
        names
    }
}

impl Expander<'_, '_> {
    pub(super) fn steps(
        &mut self,
        written: &[workflow::Step],
        defaults: &RunDefaults,
        scope: &Scope,
        around: &mut Surroundings,
    ) -> Vec<Step> {
        let mut steps = Vec::with_capacity(written.len());
        for step in written {
            steps.extend(self.step(step, defaults, scope, around));
        }
        steps
    }

    fn step(
        &mut self,
        written: &workflow::Step,
        defaults: &RunDefaults,
        scope: &Scope,
        around: &mut Surroundings,
    ) -> Option<Step> {
        self.count_step(written.span)?;
        let condition = self.optional_condition(written.condition.as_ref(), scope);
        let mut scope = scope.clone();
        scope.is_conditional |= condition.is_some();
        let scope = &scope;

        let name = self.optional_text(written.name.as_ref(), scope);
        let mut step = Step {
            span: written.span,
            name: name.map_or_else(|| default_name(written, scope), as_string),
            id: written.id.clone(),
            condition,
            ..Step::default()
        };
        let names = around.note_step(&step, written);
        let is_in = |list: &[Spanned<String>]| list.iter().any(|it| names.contains(&it.value));
        if is_never(step.condition.as_ref()) {
            return Some(step);
        }
        if is_in(around.skip_steps) {
            step.body = StepBody::LeftOut {
                is_check: false,
                script: match &written.body {
                    workflow::StepBody::Run { script, .. } => scope.fold(&script.value).ok(),
                    workflow::StepBody::Uses { .. } => None,
                },
                uses: step.name.to_string(),
                reason: LeftOut::StepByConfig,
            };
            return Some(step);
        }

        step.env = self.variables(written.env.as_ref(), scope);
        step.timeout = self.timeout(written.timeout_minutes.as_ref(), scope);
        step.continue_on_error = self.continue_on_error(written.continue_on_error.as_ref(), scope);
        step.body = match &written.body {
            workflow::StepBody::Run {
                script,
                shell,
                working_directory,
            } => {
                let directory = working_directory.as_ref();
                let directory = directory.or(defaults.working_directory.as_ref());
                StepBody::Run(Run {
                    shell: self.shell(shell.as_ref().or(defaults.shell.as_ref()), scope),
                    directory: self.optional_text(directory, scope).map(as_string),
                    script: Spanned::new(as_string(self.text(script, scope)?), script.span),
                    each_node: is_in(around.each_node),
                })
            }
            workflow::StepBody::Uses { uses, with } => {
                self.uses(uses, with.as_ref(), &mut step.env, scope, around)?
            }
        };
        Some(step)
    }

    fn shell(&mut self, written: Option<&Text>, scope: &Scope) -> Option<Template> {
        let shell = self.optional_text(written, scope)?;
        match shell.as_text() {
            Some(text) if !is_usable_shell(&text) => {
                self.fail(unusable_shell(&text, written?.span))
            }
            _ => Some(shell),
        }
    }
}

/// Puts the `pre` scripts of JavaScript actions in front, as steps of their own.
pub fn with_pre_steps(steps: Vec<Step>) -> Vec<Step> {
    let mut all = pre_steps(&steps);
    all.extend(steps);
    all
}

fn pre_steps(steps: &[Step]) -> Vec<Step> {
    steps.iter().filter_map(pre_step).collect()
}

fn pre_step(step: &Step) -> Option<Step> {
    let (condition, body) = match &step.body {
        StepBody::JavaScript(script) => {
            let pre = script.pre.as_ref()?;
            let script = JavaScript {
                main: pre.script.clone(),
                pre: None,
                ..script.clone()
            };
            (pre.condition.clone(), StepBody::JavaScript(script))
        }
        // The script may read the inputs of the composite action that uses it.
        StepBody::Composite { action, steps, .. } => {
            let steps = Some(pre_steps(steps)).filter(|steps| !steps.is_empty())?;
            let mut action = action.clone();
            action.is_copy = true;
            let body = StepBody::Composite {
                action,
                steps,
                outputs: Outputs::new(),
            };
            (super::action::always(), body)
        }
        _ => return None,
    };
    let prefix = [Part::Text("Pre ".to_owned())].into_iter();
    Some(Step {
        span: step.span,
        name: prefix.chain(step.name.parts().to_vec()).collect(),
        id: None,
        condition: Some(condition),
        env: step.env.clone(),
        timeout: step.timeout.clone(),
        continue_on_error: step.continue_on_error.clone(),
        body,
    })
}

/// As on GitHub: the action, or the start of the script.
fn default_name(step: &workflow::Step, scope: &Scope) -> Template {
    let script = match &step.body {
        workflow::StepBody::Uses { uses, .. } => {
            return Template::literal(format!("Run {}", uses.value));
        }
        workflow::StepBody::Run { script, .. } => &script.value,
    };
    let script = scope.fold(script).map(as_string).unwrap_or_default();
    let script = script.to_string();
    let line = script.trim_start().lines().next().unwrap_or_default();
    let plain = line.split("${{").next().unwrap_or_default();
    let start: String = plain.chars().take(MAX_DEFAULT_NAME).collect();
    let ellipsis = if start.len() < line.len() { "..." } else { "" };
    Template::literal(format!("Run {start}{ellipsis}").trim_end())
}

fn is_usable_shell(shell: &str) -> bool {
    let shell = shell.to_lowercase();
    match shell.split_whitespace().next() {
        Some("cmd" | "powershell") => false,
        _ => matches!(shell.as_str(), "bash" | "sh" | "python") || shell.contains("{0}"),
    }
}

fn unusable_shell(shell: &str, span: Span) -> Diagnostic {
    let message = format!("the shell `{shell}` cannot be used on a cluster");
    Diagnostic::new(Code::UnsupportedShell, message)
        .at(span)
        .help("use `bash`, `sh`, `python`, or a command in which `{0}` stands for the script")
}
