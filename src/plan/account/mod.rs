//! Steps are written for a runner's account and machine, and here run in a person's, beside other jobs.
//!
//! What they would set for the user is kept to the job. The rest gets one warning for each kind.

mod command;
mod deleting;
mod installing;
mod killing;
mod outside;
mod settings;
mod system;
mod workspace;

use std::borrow::Cow;

use self::command::Command;
pub use self::settings::{changes_conda, own_settings};
use super::steps::Steps;
use super::{Call, Function, Resources};
use crate::diagnostic::Diagnostics;
use crate::expand::{Job, Run, Runner, Step, StepBody};
use crate::launch::Seen;
use crate::site::Site;

/// What one leg does, and where.
pub struct Conduct<'a> {
    runner: &'a Runner,
    resources: &'a Resources,
    /// Every step in its order, also those in composite actions.
    steps: Vec<Visit<'a>>,
}

/// A step, with the commands that it may run.
struct Visit<'a> {
    step: &'a Step,
    commands: Vec<Command<'a>>,
}

impl<'a> Conduct<'a> {
    pub fn of(runner: &'a Runner, steps: &'a Steps, resources: &'a Resources) -> Self {
        let mut ranges = steps.commands_of_steps.iter().cloned();
        let visit = |step: &'a Step| {
            let range = matches!(step.body, StepBody::Run(_)).then(|| ranges.next());
            let seen: &[Seen] = &steps.commands[range.flatten().unwrap_or_default()];
            let commands = Command::all(seen);
            Visit { step, commands }
        };
        Self {
            runner,
            resources,
            steps: runner.all_steps().map(visit).collect(),
        }
    }

    pub fn report(&self, job: &Job, site: &Site, diagnostics: &mut Diagnostics) {
        let warnings = [
            installing::warning(self),
            system::warning(self, site),
            deleting::warning(self),
            killing::warning(self),
            outside::gh_warning(self),
            outside::ssh_warning(self),
            workspace::warning(self, job),
        ];
        for warning in warnings.into_iter().flatten() {
            diagnostics.push_once(warning);
        }
    }

    /// Only the job can tell whether pip will turn to its private home.
    pub fn python_check(&self) -> Option<Call> {
        let is_needed = self.resources.has_private_home && installing::leaves_it_to_pip(self);
        is_needed.then(|| Call::new(Function::CheckPython))
    }

    fn commands(&self) -> impl Iterator<Item = &Command<'a>> {
        self.steps.iter().flat_map(|visit| &visit.commands)
    }

    fn is_on_host(&self) -> bool {
        self.runner.container.is_none()
    }

    /// Whether the workflow or the config gives the step this variable.
    fn declares(&self, step: &Step, name: &str) -> bool {
        step.env.contains_key(name)
            || self.runner.env.contains_key(name)
            || self.resources.env.contains_key(name)
    }

    fn has_users_home(&self, step: &Step) -> bool {
        self.is_on_host() && !self.resources.has_private_home && !self.declares(step, "HOME")
    }
}

impl Visit<'_> {
    fn run(&self) -> Option<&Run> {
        match &self.step.body {
            StepBody::Run(run) => Some(run),
            _ => None,
        }
    }

    /// For what commands do not show, such as redirections.
    fn script(&self) -> Cow<'_, str> {
        let script = self.run().map(|run| run.script.value.printed());
        script.unwrap_or_default()
    }
}
