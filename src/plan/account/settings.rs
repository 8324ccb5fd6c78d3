//! Settings that a step writes for the user, which are to last for its job only.

use super::Conduct;
use super::command::Command;
use crate::expand::StepBody;
use crate::plan::{Call, Function};

pub fn own_settings(conduct: &Conduct) -> Vec<Call> {
    let git = conduct.commands().any(writes_git) || mentions(conduct, "config --global");
    let pip = conduct.commands().any(writes_pip) || mentions(conduct, "pip config set");
    let functions = [
        git.then_some(Function::OwnGitSettings),
        pip.then_some(Function::OwnPipSettings),
    ];
    functions.into_iter().flatten().map(Call::new).collect()
}

/// The runtime's conda keeps these to the job.
pub fn changes_conda(conduct: &Conduct) -> bool {
    let is_conda = |command: &&Command| matches!(command.program, "conda" | "mamba" | "micromamba");
    conduct
        .commands()
        .filter(is_conda)
        .any(|it| it.operand(0) == "config")
}

fn writes_git(command: &Command) -> bool {
    match (command.program, command.operand(0)) {
        ("git", "lfs") | ("git-lfs", _) => {
            command.has(&["install", "uninstall"]) && !command.has(&["--local"])
        }
        ("git", _) => command.has(&["config"]) && command.has(&["--global"]),
        ("gh", "auth") => command.has(&["setup-git"]),
        _ => false,
    }
}

fn writes_pip(command: &Command) -> bool {
    command.program == "pip" && command.has(&["config"]) && command.has(&["set", "unset"])
}

/// Finds a command where the search for commands does not: in another language, or in an action's input.
fn mentions(conduct: &Conduct, words: &str) -> bool {
    conduct.steps.iter().any(|visit| match &visit.step.body {
        StepBody::BuiltIn { with, .. } => with.values().any(|it| it.printed().contains(words)),
        _ => visit.script().contains(words),
    })
}
