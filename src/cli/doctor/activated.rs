//! The conda environments that a leg's steps expect the cluster to have.

use std::collections::HashMap;

use crate::actions::makes_conda_environments;
use crate::expand::{Runner, StepBody};
use crate::shell::{self, Command, Part, Script};

const CONDAS: [&str; 3] = ["conda", "mamba", "micromamba"];

/// Those that are activated by a known name, and not created. In doubt, a name is left out.
pub fn environments(runner: &Runner) -> Vec<String> {
    let (mut activated, mut created) = (Vec::new(), Vec::new());
    for step in runner.all_steps() {
        let script = match &step.body {
            StepBody::Run(run) => Script::parse(&run.script.value),
            StepBody::BuiltIn { action, .. } if makes_conda_environments(action) => break,
            _ => continue,
        };
        let declared = runner.env.iter().chain(&step.env);
        let mut variables: Variables = declared
            .map(|(name, value)| (name.as_str(), value.as_text()))
            .collect();
        // What a script assigns may be anything.
        variables.retain(|name, _| !script.text().contains(&format!("{name}=")));
        for command in script.commands() {
            match action_of(command, &variables) {
                Some(Action::Activates(name)) => activated.push(name),
                Some(Action::Creates(name)) => created.push(name),
                Some(Action::MayCreateAny) => return without(activated, &created),
                None => {}
            }
        }
    }
    without(activated, &created)
}

enum Action {
    Activates(String),
    Creates(String),
    /// It creates one whose name is in a file, or it turns to another installation of conda.
    MayCreateAny,
}

type Variables<'a> = HashMap<&'a str, Option<String>>;

fn action_of(command: &Command, variables: &Variables) -> Option<Action> {
    let values: Vec<_> = command
        .words
        .iter()
        .map(|it| value_of(it, variables))
        .collect();
    let words: Vec<&str> = values
        .iter()
        .map(|it| it.as_deref().unwrap_or(""))
        .collect();
    let activates = |name: &str| {
        let is_relative = name.contains('/') && !name.starts_with('/');
        let is_name = !name.is_empty() && !name.starts_with(['-', '~']) && !is_relative;
        is_name.then(|| Action::Activates(name.to_owned()))
    };
    match words[..] {
        ["source" | ".", "activate", name, ..] => activates(name),
        ["source" | ".", file, ..] if file.ends_with("/conda.sh") => Some(Action::MayCreateAny),
        _ if !CONDAS.contains(&command.program()?) => None,
        [_, "activate", name] => activates(name),
        [_, "run", ref rest @ ..] => activates(named(rest.get(..2)?)?),
        [_, "create", ref rest @ ..] | [_, "env", "create" | "update", ref rest @ ..] => {
            Some(named(rest).map_or(Action::MayCreateAny, |it| Action::Creates(it.to_owned())))
        }
        _ => None,
    }
}

/// The environment that conda's flags name.
fn named<'a>(words: &[&'a str]) -> Option<&'a str> {
    let is_flag = |word: &str| matches!(word, "-n" | "--name" | "-p" | "--prefix");
    let pair = words.windows(2).find(|pair| is_flag(pair[0]))?;
    Some(pair[1]).filter(|name| !name.is_empty())
}

fn value_of(word: &shell::Word, variables: &Variables) -> Option<String> {
    let value = |part: &Part| match part {
        Part::Text(text) => Some(text.clone()),
        Part::Variable { name, .. } => variables.get(name.as_str())?.clone(),
        Part::Expression { expr, .. } => match expr.as_path()?[..] {
            ["env", name] => variables.get(name)?.clone(),
            _ => None,
        },
        _ => None,
    };
    word.parts.iter().map(value).collect()
}

fn without(mut names: Vec<String>, created: &[String]) -> Vec<String> {
    names.retain(|name| !created.contains(name));
    names
}
