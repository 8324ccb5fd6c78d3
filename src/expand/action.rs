//! An action whose files are in the repository: composite, or JavaScript.

use super::Expander;
use super::library::Loaded;
use super::limits::MAX_DEPTH;
use super::model::{Hook, JavaScript, LocalAction, StepBody};
use super::scope::{Binding, Scope};
use super::steps::Surroundings;
use super::values::as_string;
use crate::diagnostic::{Code, Diagnostic};
use crate::expr::{Expr, Function, Template};
use crate::source::Span;
use crate::workflow::{self, Action, ActionRuns, RunDefaults};

impl Expander<'_, '_> {
    /// `folder` is where the repository has it, which a checkout may not be where the job does.
    pub(super) fn action(
        &mut self,
        mut action: LocalAction,
        folder: &str,
        span: Span,
        scope: &Scope,
        around: &mut Surroundings,
    ) -> Option<StepBody> {
        let written = match self.library.action(folder, self.diagnostics) {
            Loaded::Parsed(_, written) => written,
            Loaded::Broken => return self.fail_as_reported(),
            Loaded::Missing => {
                let message = format!("there is no `action.yml` in `{folder}`");
                let error = Diagnostic::new(Code::UnknownAction, message).at(span);
                return self.fail(error.help("the path is taken from the repository's root"));
            }
        };
        self.add_defaults(&mut action, &written, scope);
        let origin = if folder.is_empty() { "." } else { folder };
        action.origin = (!action.is_copy && origin != action.path).then(|| origin.to_owned());
        if action.is_copy || matches!(written.runs, ActionRuns::JavaScript { .. }) {
            self.warn_of_tokens(&action, span);
        }

        match &written.runs {
            ActionRuns::Docker => {
                let error = self.needs_docker(&format!("./{}", action.path), around);
                self.fail(error.at(span))
            }
            ActionRuns::Composite { steps, outputs } => {
                self.check_nesting(folder, &around.actions, span)?;
                let inside = scope_inside(&action, &written, scope);
                around.actions.push(folder.to_owned());
                let steps = self.steps(steps, &RunDefaults::default(), &inside, around);
                around.actions.pop();
                Some(StepBody::Composite {
                    action,
                    steps,
                    outputs: self.outputs(outputs, &inside),
                })
            }
            ActionRuns::JavaScript { main, pre, post } => {
                // GitHub runs no `pre` of a local action, which is not checked out by then.
                let pre = pre.as_ref().filter(|_| action.is_copy);
                around.pre_steps += usize::from(pre.is_some());
                Some(StepBody::JavaScript(JavaScript {
                    action,
                    main: main.clone(),
                    state: pre.map(|_| format!("action-{}", around.pre_steps)),
                    pre: pre.map(|hook| self.hook(hook, scope)),
                    post: post.as_ref().map(|hook| self.hook(hook, scope)),
                }))
            }
        }
    }

    fn add_defaults(&mut self, action: &mut LocalAction, written: &Action, scope: &Scope) {
        let spelt_as_declared = |(name, value): (String, Template)| {
            let mut declared = written.inputs.keys();
            let declared = declared.find(|it| it.eq_ignore_ascii_case(&name));
            (declared.cloned().unwrap_or(name), value)
        };
        action.with = action.with.drain(..).map(spelt_as_declared).collect();
        for (name, default) in &written.inputs {
            let is_given = action.with.keys().any(|it| it.eq_ignore_ascii_case(name));
            if !is_given && let Some(value) = self.optional_text(default.as_ref(), scope) {
                action.defaults.insert(name.clone(), as_string(value));
            }
        }
    }

    /// Nothing in the workflow shows that such a step relies on GitHub.
    fn warn_of_tokens(&mut self, action: &LocalAction, span: Span) {
        for (name, _) in action.defaults.iter().filter(|(_, it)| is_token(it)) {
            let message =
                format!("the input `{name}` defaults to GitHub's token, which a run lacks");
            let help = "if the action needs it, give the secret `GITHUB_TOKEN`, and nodes that reach GitHub";
            let warning = Diagnostic::new(Code::TokenByDefault, message);
            self.report(warning.at(span).help(help));
        }
    }

    fn hook(&mut self, hook: &workflow::Hook, scope: &Scope) -> Hook {
        let condition = hook.condition.as_ref();
        Hook {
            script: hook.script.clone(),
            condition: condition.map_or_else(always, |it| self.condition(it, scope)),
        }
    }

    fn check_nesting(&mut self, folder: &str, open: &[String], span: Span) -> Option<()> {
        let error = if let Some(start) = open.iter().position(|outer| outer == folder) {
            let cycle = open[start..].join("` uses `");
            let message = format!("these actions form a cycle: `{cycle}` uses `{folder}`");
            Diagnostic::new(Code::ActionCycle, message).help("remove one of these steps")
        } else if open.len() >= MAX_DEPTH {
            let message = format!("composite actions are nested more than {MAX_DEPTH} deep");
            Diagnostic::new(Code::TooDeep, message).help("use this one from further out")
        } else {
            return Some(());
        };
        self.fail(error.at(span))
    }
}

pub fn always() -> Expr {
    Expr::Call(Function::Always, Vec::new())
}

fn is_token(value: &Template) -> bool {
    let mut paths = value.expressions().flat_map(|(expr, _)| expr.paths());
    paths.any(|path| path.join(".").eq_ignore_ascii_case("github.token"))
}

fn scope_inside(action: &LocalAction, written: &Action, outside: &Scope) -> Scope {
    let declared = written.inputs.keys();
    let empty = declared.map(|name| (name.clone(), Binding::Known("".into())));
    let given = action.with.iter().chain(&action.defaults);
    let given = given.map(|(name, value)| (name.clone(), Binding::input(value, is_same_inside)));
    let scope = outside.clone().without_outer_inputs();
    scope.with_members("inputs", empty.chain(given))
}

fn is_same_inside(path: &[&str]) -> bool {
    match path {
        ["github", key, ..] => !key.to_lowercase().starts_with("action"),
        _ => matches!(path[0], "vars" | "needs" | "secrets" | "runner"),
    }
}
