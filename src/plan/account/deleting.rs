//! Deleting under the home.

use super::command::{Command, is_in_home, is_relative};
use super::{Conduct, Visit};
use crate::diagnostic::{Code, Diagnostic};
use crate::launch::Value;

pub fn warning(conduct: &Conduct) -> Option<Diagnostic> {
    let visits = conduct.steps.iter();
    let mut at_home = visits.filter(|visit| conduct.has_users_home(visit.step));
    Some(at_home.find_map(first_deletion)?.warning(
        Code::DeletesInHome,
        "a step deletes files in your own home",
        "set `home = \"private\"` under `[defaults]` in wf2slurm.toml",
    ))
}

fn first_deletion<'a>(visit: &'a Visit) -> Option<&'a Command<'a>> {
    // A `cd` is taken to last until the next, within its own file.
    let mut files = visit
        .commands
        .chunk_by(|one, next| one.seen.file == next.seen.file);
    files.find_map(|commands| {
        let mut is_home = false;
        commands.iter().find(|command| {
            let leads_home = |path: &Value| is_in_home(path) || (is_home && is_relative(path));
            let mut paths = command.operands();
            match command.program {
                "cd" | "pushd" | "popd" => {
                    let goes_home = command.program == "cd" && command.arguments.is_empty();
                    is_home = goes_home || paths.any(leads_home);
                    false
                }
                "rm" | "shred" | "unlink" => paths.any(leads_home),
                "find" => command.has(&["-delete", "rm"]) && paths.take(1).any(leads_home),
                _ => false,
            }
        })
    })
}
