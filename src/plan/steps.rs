//! A leg's steps as runtime calls, with what their launchers ask for.

use std::ops::Range;

use super::call::push_paragraph;
use super::{Call, Function, Planner, Stdin};
use crate::diagnostic::Diagnostics;
use crate::expand::{
    JavaScript, LocalAction, Outputs, Run, Runner, Step, StepBody, Variables, normalise,
};
use crate::expr::Template;
use crate::launch::{self, Demand, Need, Seen, StepScript};
use crate::shell::Place;

#[derive(Default)]
pub struct Steps {
    pub calls: Vec<Call>,
    pub demands: Vec<Demand>,
    /// What the `run` steps may run, also through the repository's scripts and make targets.
    pub commands: Vec<Seen>,
    /// Which of them each `run` step has.
    pub commands_of_steps: Vec<Range<usize>>,
    /// Those of built-in actions and of flags. The others follow from the functions that are called.
    pub features: Vec<&'static str>,
    pub uses_conda: bool,
    /// The steps that are left out, and that are checks or run tests.
    pub checks_left_out: u64,
}

struct Walk<'a, 'p> {
    planner: &'a mut Planner<'p>,
    /// The inputs of each composite action that is open.
    inputs: Vec<Variables>,
    /// The folders of the same actions.
    action_folders: Vec<String>,
    /// Where the repository has been checked out, other than at the workspace's top.
    checkouts: Vec<String>,
    job: &'a str,
    found: Steps,
}

impl Steps {
    pub(super) fn plan(runner: &Runner, job: &str, planner: &mut Planner) -> Self {
        let mut walk = Walk {
            planner,
            inputs: Vec::new(),
            action_folders: Vec::new(),
            checkouts: Vec::new(),
            job,
            found: Self::default(),
        };
        walk.steps(&runner.steps, &runner.env);
        walk.found
    }
}

impl Walk<'_, '_> {
    fn steps(&mut self, steps: &[Step], outer_env: &Variables) {
        for step in steps {
            if step.env.is_empty() {
                self.step(step, outer_env);
            } else {
                let mut env = outer_env.clone();
                env.extend(step.env.clone());
                self.step(step, &env);
            }
        }
    }

    fn step(&mut self, step: &Step, env: &Variables) {
        let start = |function| Call::new(function).word(&step.name);
        match &step.body {
            StepBody::Run(run) => self.run(step, run, env),
            StepBody::BuiltIn {
                action,
                with,
                features,
            } => {
                self.found.features.extend(features);
                if action.runtime_name == "checkout" {
                    self.checkouts.extend(own_checkout(with));
                }
                if let ("retry", Some(command)) = (action.runtime_name, with.get("command")) {
                    let hints = self.hints(step, command, env);
                    self.found.demands.extend(hints);
                }
                let call = start(Function::Uses).word(action.runtime_name);
                self.push(common(call, step).options("--with", with));
            }
            StepBody::Composite {
                action,
                steps,
                outputs,
            } => {
                let call = self.local_action(start(Function::Composite), action, step);
                self.push(call);
                self.inputs.push(action.inputs());
                self.action_folders.push(action.path.clone());
                self.steps(steps, env);
                self.action_folders.pop();
                push_paragraph(
                    &mut self.found.calls,
                    output_calls(outputs, self.inputs.len()),
                );
                self.inputs.pop();
                self.found.calls.push(Call {
                    depth: self.inputs.len(),
                    ..Call::new(Function::EndComposite)
                });
            }
            StepBody::JavaScript(script) => {
                let call = self.local_action(start(Function::Node), &script.action, step);
                self.push(hooks(call, script));
            }
            StepBody::LeftOut {
                reason,
                is_check,
                script,
                ..
            } => {
                let mut hints = script.iter().flat_map(|it| self.hints(step, it, env));
                let runs_tests = hints.any(|hint| hint.need == Need::Tests);
                self.found.checks_left_out += u64::from(*is_check || runs_tests);
                self.push(
                    start(Function::LeftOut)
                        .word(reason)
                        .options("--id", &step.id),
                );
            }
            StepBody::Never => self.push(Call {
                stdin: Some(Stdin::Empty),
                ..common(start(Function::Step), step)
            }),
        }
    }

    fn run(&mut self, step: &Step, run: &Run, env: &Variables) {
        let is_shell = is_shell(run.shell.as_ref());
        let script = StepScript {
            name: &step.name.printed(),
            span: run.script.span,
            written: self.planner.files.text_of(run.script.span),
            script: &run.script.value,
            is_shell,
            directory: run.directory.as_ref(),
            env,
            composite_inputs: &self.inputs,
            each_node: run.each_node,
            job: self.job,
            files: self.planner.scripts,
            action_folder: self.action_folders.last().map(String::as_str),
            checkouts: &self.checkouts,
        };
        let launches = launch::analyse(&script, self.planner.site, self.planner.diagnostics);
        self.found.demands.extend(launches.demands);
        let first = self.found.commands.len();
        self.found.commands.extend(launches.commands);
        self.found
            .commands_of_steps
            .push(first..self.found.commands.len());

        let reading = self
            .planner
            .memo
            .read(&launches.script, self.planner.scripts);
        self.found.uses_conda |= reading.uses_conda;
        // Only a shell can be handed a value through a variable.
        let place = |place: Place| if is_shell { place } else { Place::Plain };
        let places: Vec<_> = reading
            .places
            .iter()
            .map(|it| place(*it).as_str())
            .collect();
        if !places.is_empty() {
            self.found.features.push("runtime/paste");
        }

        let call = common(Call::new(Function::Step).word(&step.name), step)
            .options("--shell", &run.shell)
            .options("--dir", &run.directory)
            .options("--quoting", (!places.is_empty()).then(|| places.join(" ")))
            .flag_if(run.each_node, "--each-node")
            .document("STEP", launches.script);
        self.push(Call {
            notes: launches.notes,
            ..call
        });
    }

    /// What a script suggests that is no step's own, and so is never edited.
    fn hints(&self, step: &Step, script: &Template, env: &Variables) -> Vec<Demand> {
        let script = StepScript {
            name: &step.name.printed(),
            span: step.span,
            written: self.planner.files.text_of(step.span),
            script,
            is_shell: true,
            directory: None,
            env,
            composite_inputs: &self.inputs,
            each_node: false,
            job: self.job,
            files: self.planner.scripts,
            action_folder: self.action_folders.last().map(String::as_str),
            checkouts: &self.checkouts,
        };
        let found = launch::analyse(&script, self.planner.site, &mut Diagnostics::default());
        found
            .demands
            .into_iter()
            .filter_map(Demand::into_hint)
            .collect()
    }

    fn local_action(&mut self, call: Call, action: &LocalAction, step: &Step) -> Call {
        if action.is_copy {
            self.found.features.push("runtime/copy");
        }
        let call = call.word(&action.path).flag_if(action.is_copy, "--copy");
        let call = call.options("--from", &action.origin);
        common(call.options("--root", &action.root), step)
            .options("--with", &action.with)
            .options("--default", &action.defaults)
    }

    fn push(&mut self, call: Call) {
        self.found.calls.push(Call {
            depth: self.inputs.len(),
            starts_paragraph: true,
            ..call
        });
    }
}

pub fn output_calls(outputs: &Outputs, depth: usize) -> impl Iterator<Item = Call> {
    outputs.iter().map(move |(name, value)| Call {
        depth,
        ..Call::new(Function::Output).word(name).word(&value.value)
    })
}

/// The `path` of a checkout, unless that names another repository.
fn own_checkout(with: &Variables) -> Option<String> {
    let names_one = |it: &Template| it.as_text().is_some_and(|name| !name.is_empty());
    let path = normalise(&with.get("path")?.as_text()?)?;
    (!with.get("repository").is_some_and(names_one)).then_some(path)
}

/// Adds the options that every kind of step takes.
fn common(call: Call, step: &Step) -> Call {
    call.options("--id", &step.id)
        .options("--if", &step.condition)
        .options("--env", &step.env)
        .options("--timeout", &step.timeout)
        .options("--continue-on-error", &step.continue_on_error)
}

fn hooks(call: Call, script: &JavaScript) -> Call {
    let post = script.post.as_ref();
    call.option("--main", &script.main)
        .options("--post", post.map(|hook| &hook.script))
        .options("--post-if", post.map(|hook| &hook.condition))
        .options("--state", &script.state)
}

/// Whether bash or sh runs a script with this `shell`.
fn is_shell(shell: Option<&Template>) -> bool {
    let Some(shell) = shell else {
        return true;
    };
    let command = shell.as_text().unwrap_or_default().to_lowercase();
    let mut programs = command
        .split_whitespace()
        .filter_map(|word| word.rsplit('/').next());
    programs.any(|program| matches!(program, "bash" | "sh" | "dash"))
}
