//! Commands that reach other machines, with the user's own credentials or with none.

use super::command::Command;
use super::{Conduct, Visit};
use crate::diagnostic::{Code, Diagnostic};
use crate::expand::StepBody;
use crate::expr::Template;

const TOKENS: [&str; 2] = ["GH_TOKEN", "GITHUB_TOKEN"];

pub fn gh_warning(conduct: &Conduct) -> Option<Diagnostic> {
    let asks_github = |command: &&Command| {
        command.program == "gh" && !matches!(command.operand(0), "" | "help" | "version" | "config")
    };
    let command = conduct.steps.iter().find_map(|visit| {
        let command = visit.commands.iter().find(asks_github)?;
        (!has_token(conduct, visit)).then_some(command)
    });
    Some(command?.warning(
        Code::GhWithoutToken,
        "`gh` gets no token from GitHub here, so it fails, or acts as you if you are signed in",
        "give `make` the secret `GITHUB_TOKEN`, and hand it to the step as `GH_TOKEN`",
    ))
}

/// A token from any other source than GitHub itself is one that the user knows to give.
fn has_token(conduct: &Conduct, visit: &Visit) -> bool {
    let is_given = |value: &Template| {
        let value = value.printed().to_lowercase();
        !value.contains("github.token") && !value.contains("secrets.github_token")
    };
    let steps = conduct.steps.iter().map(|it| it.step);
    let actions = steps.filter(|step| matches!(step.body, StepBody::Composite { .. }));
    let scopes = actions.map(|step| &step.env);
    let mut scopes = scopes.chain([&visit.step.env, &conduct.runner.env]);
    scopes.any(|env| {
        TOKENS
            .iter()
            .filter_map(|name| env.get(*name))
            .any(is_given)
    }) || TOKENS
        .iter()
        .any(|name| conduct.resources.env.contains_key(*name))
}

pub fn ssh_warning(conduct: &Conduct) -> Option<Diagnostic> {
    Some(conduct.commands().find(|it| logs_in(it))?.warning(
        Code::CallsSsh,
        "a step logs in to another machine with your keys; what it runs there is outside the job's allocation",
        "if that machine is the cluster, run the command directly",
    ))
}

fn logs_in(command: &Command) -> bool {
    let names_host = || {
        command.operands().any(|operand| {
            let text = operand.template("_").to_string();
            let host = text
                .split_once(':')
                .filter(|(_, path)| !path.starts_with("//"));
            host.is_some_and(|(host, _)| !host.contains('/'))
        })
    };
    match command.program {
        "ssh" => {
            !command.has(&["-V", "-G", "-Q"])
                && !command.operands().any(|it| it.prefix().starts_with("git@"))
        }
        "scp" | "sftp" | "sshpass" | "pdsh" | "clush" => true,
        "rsync" => names_host(),
        _ => false,
    }
}
