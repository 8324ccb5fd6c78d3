//! Killing processes that were picked by their name, their port or their GPU.

use super::command::Command;
use super::{Conduct, Visit};
use crate::diagnostic::{Code, Diagnostic};

/// A container shares its node's processes, so this holds there too.
pub fn warning(conduct: &Conduct) -> Option<Diagnostic> {
    Some(conduct.steps.iter().find_map(first_kill)?.warning(
        Code::KillsByName,
        "a step kills processes by name, which also hits your other jobs on its node",
        "kill by process id, or set `sbatch = [\"--exclusive\"]` for the job",
    ))
}

fn first_kill<'a>(visit: &'a Visit) -> Option<&'a Command<'a>> {
    let is_fed = |kill: &Command| {
        let mut commands = visit.commands.iter();
        commands.any(|it| it.seen.file == kill.seen.file && lists_processes(it))
    };
    visit.commands.iter().find(|command| match command.program {
        "pkill" => !is_narrowed(command),
        "killall" => true,
        "ray" => command.operand(0) == "stop",
        "fuser" => command.has(&["-k", "-kv", "-vk", "-km", "--kill"]),
        "kill" => !command.has(&["-0", "-l"]) && is_fed(command),
        "xargs" => command.has(&["kill"]) && is_fed(command),
        _ => false,
    })
}

fn lists_processes(command: &Command) -> bool {
    match command.program {
        "pgrep" => !is_narrowed(command),
        "ps" => !command.has(&["-p", "--pid", "--ppid"]),
        "pidof" | "lsof" | "fuser" => true,
        "nvidia-smi" => command.has(&["--query-compute-apps"]),
        _ => false,
    }
}

/// To a parent, a group, a session or a file of ids. The signal 0 only asks.
fn is_narrowed(command: &Command) -> bool {
    command.has(&[
        "-P",
        "--parent",
        "-g",
        "--pgroup",
        "-s",
        "--session",
        "-F",
        "--pidfile",
        "-0",
    ])
}
