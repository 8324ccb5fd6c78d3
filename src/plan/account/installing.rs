//! Installing where it outlasts the job: into the home, or into an installation of the host's.

use super::command::Command;
use super::{Conduct, Visit};
use crate::diagnostic::{Code, Diagnostic};
use crate::expand::{Step, StepBody};

struct Install<'a> {
    step: &'a Step,
    command: &'a Command<'a>,
    target: Target,
}

/// Where an installer writes.
#[derive(Clone, Copy, PartialEq)]
enum Target {
    Home,
    /// The host's Python if pip can write there, and else the home.
    PythonOrHome,
    /// An installation of the host's, such as conda's `base`.
    Host,
}

pub fn warning(conduct: &Conduct) -> Option<Diagnostic> {
    let lasts = |it: &Install| it.target == Target::Host || conduct.has_users_home(it.step);
    let install = installs(conduct).into_iter().find(lasts)?;
    let help = match install.target {
        Target::Host => "install into an environment that the job makes",
        _ => "set `home = \"private\"` under `[defaults]` in wf2slurm.toml, or use an environment",
    };
    let message = "a step installs outside any environment, which changes your account for good";
    Some(install.command.warning(Code::InstallsOnHost, message, help))
}

pub fn leaves_it_to_pip(conduct: &Conduct) -> bool {
    let mut installs = installs(conduct).into_iter();
    installs.any(|it| it.target == Target::PythonOrHome)
}

fn installs<'a>(conduct: &'a Conduct) -> Vec<Install<'a>> {
    let mut found = Vec::new();
    if !conduct.is_on_host() {
        return found;
    }
    let resources = conduct.resources;
    let mut in_every_step =
        resources.conda.is_some() || resources.setup.iter().any(|it| it.contains("activate"));
    let mut in_login_shells = false;
    for visit in &conduct.steps {
        let declares = |name: &&str| conduct.declares(visit.step, name);
        let mut is_active = in_every_step
            || (in_login_shells && has_login_shell(visit))
            || ["BASH_ENV", "PIP_PREFIX", "PIP_TARGET", "VIRTUAL_ENV"]
                .iter()
                .any(declares);
        for command in &visit.commands {
            is_active |= activates(command);
            found.extend(target(command, is_active).map(|target| Install {
                step: visit.step,
                command,
                target,
            }));
        }
        in_every_step |= leaves_environment_active(visit);
        in_login_shells |= matches!(built_in(visit), "setup-miniconda" | "setup-micromamba");
    }
    found
}

fn target(command: &Command, is_active: bool) -> Option<Target> {
    let is_elsewhere = command.has(&[
        "--target",
        "-t",
        "--prefix",
        "--root",
        "--python",
        "-p",
        "--dry-run",
    ]);
    let changes = |operand| matches!(command.operand(operand), "install" | "uninstall");
    let is_hosts = !is_active && !names_its_environment(command);
    let target = match (command.program, command.operand(0)) {
        ("uv", "tool") if changes(1) => Target::Home,
        ("pipx", "install") => Target::Home,
        _ if is_elsewhere => return None,
        ("pip", _) if changes(0) && command.has(&["--user"]) => Target::Home,
        ("pip", _) if changes(0) && is_hosts => Target::PythonOrHome,
        ("python", "setup.py") if is_hosts && command.has(&["install", "develop"]) => {
            if command.has(&["--user"]) {
                Target::Home
            } else {
                Target::Host
            }
        }
        ("uv", "pip") if changes(1) && is_hosts && command.has(&["--system"]) => Target::Host,
        ("cargo" | "go" | "gem", "install") => Target::Home,
        ("conda" | "mamba" | "micromamba", "install" | "update") if is_hosts => {
            let is_named = command.has(&["-n", "--name"]) && !command.has(&["base"]);
            (!is_named).then_some(Target::Host)?
        }
        ("npm", "install" | "i") if command.has(&["-g", "--global"]) => Target::Host,
        _ => return None,
    };
    Some(target)
}

/// As in `.venv/bin/pip` or `conda run -n test pip`.
fn names_its_environment(command: &Command) -> bool {
    let path = &command.seen.words[0];
    let is_hosts = |path: &str| !path.contains('/') || path.starts_with("/usr/");
    let runners = [
        "conda",
        "mamba",
        "micromamba",
        "uv",
        "poetry",
        "pixi",
        "pdm",
        "pipenv",
    ];
    !path.text().is_some_and(is_hosts) || command.prefix.is_some_and(|it| runners.contains(&it))
}

fn activates(command: &Command) -> bool {
    let mut operands = command.operands().map(|it| it.template("_").to_string());
    match command.program {
        // A file that cannot be read here may activate anything, unless it only defines `conda`.
        "source" | "." => operands.next().is_some_and(|it| !it.ends_with("conda.sh")),
        "conda" | "mamba" | "micromamba" => command.has(&["activate"]) && !command.has(&["base"]),
        "pyenv" | "spack" | "poetry" => command.has(&["activate"]),
        "pixi" => command.has(&["shell-hook"]),
        "workon" => true,
        "export" => operands.any(|it| it.starts_with("PATH=") && names_environment(&it)),
        _ => false,
    }
}

fn leaves_environment_active(visit: &Visit) -> bool {
    if let StepBody::BuiltIn { with, .. } = &visit.step.body {
        let activates = with.get("activate-environment");
        return match built_in(visit) {
            "setup-uv" => activates.is_some_and(|it| it.printed() != "false"),
            name => matches!(name, "setup-python" | "setup-conda-run"),
        };
    }
    let script = visit.script();
    let hands_on = |line: &str| {
        let sets_path =
            line.contains("GITHUB_PATH") || (line.contains("GITHUB_ENV") && line.contains("PATH="));
        let line = line.replace("GITHUB_ENV", "");
        sets_path && (names_environment(&line) || visit.commands.iter().any(activates))
    };
    script.lines().any(hands_on)
}

fn names_environment(text: &str) -> bool {
    let text = text.to_lowercase();
    text.contains("env") || text.contains("conda")
}

fn built_in(visit: &Visit) -> &'static str {
    match &visit.step.body {
        StepBody::BuiltIn { action, .. } => action.runtime_name,
        _ => "",
    }
}

fn has_login_shell(visit: &Visit) -> bool {
    let shell = visit.run().and_then(|run| run.shell.as_ref());
    let is_short_flag = |word: &str| word.starts_with('-') && !word.starts_with("--");
    let logs_in = |word: &str| {
        matches!(word, "--login" | "micromamba-shell")
            || (is_short_flag(word) && word.contains('l'))
    };
    shell.is_some_and(|shell| shell.printed().split_whitespace().any(logs_in))
}
