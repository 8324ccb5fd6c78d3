//! Follows `make` into the recipes of its goals, and of what they depend on.

use std::collections::HashMap;

use indexmap::IndexSet;

use super::call::Call;
use super::files;
use super::findings::Findings;
use super::folder::{Folder, in_repository};
use super::follow::{self, MOST_VISITS, Visit};
use super::makefile::{Given, Makefile, UNKNOWN};
use super::value::{Piece, Value};

const USUAL_NAMES: &[&str] = &["GNUmakefile", "makefile", "Makefile"];

/// What make's arguments say.
struct Request {
    folder: Folder,
    file: Option<Value>,
    goals: Vec<String>,
    variables: HashMap<String, String>,
}

pub fn inspect(call: &Call, findings: &mut Findings) {
    let Some(request) = read(call, findings.folder.clone()) else {
        return;
    };
    let names = match &request.file {
        Some(file) => vec![file.clone()],
        None => USUAL_NAMES.iter().copied().map(Value::from).collect(),
    };
    let step = findings.step;
    // In a folder that is not known, the Makefile is likely one that the step has generated.
    let mut paths = names.iter().filter_map(|name| request.folder.surely(name));
    let found = paths.find_map(|path| {
        let makefile = step.files.makefile(in_repository(&path, step.checkouts))?;
        Some((path, makefile))
    });
    let Some((path, makefile)) = found else {
        return;
    };

    let given = Given {
        arguments: &request.variables,
        environment: &|name| call.variables.get(name).as_ref().map(for_shell),
    };
    for line in recipes(&makefile, request.goals, &given) {
        let visit = Visit {
            path: &path,
            script: &files::parse(line),
            variables: call.variables.clone(),
            folder: request.folder.in_file(&path),
        };
        follow::enter(call, visit, &|_| true, findings);
    }
}

/// `None` if the call runs no recipe.
fn read(call: &Call, folder: Folder) -> Option<Request> {
    let mut request = Request {
        folder,
        file: None,
        goals: Vec::new(),
        variables: HashMap::new(),
    };
    let mut args = call.after(1).iter().map(|arg| &arg.value).peekable();
    while let Some(arg) = args.next() {
        let text = arg.prefix();
        match (text, text.split_once('=')) {
            ("-n" | "--dry-run" | "-q" | "-v" | "--version" | "-h" | "--help", _) => return None,
            ("-C" | "--directory", _) => request.folder.enter(args.next()?),
            ("-f" | "--file", _) => request.file = args.next().cloned(),
            ("-j" | "--jobs" | "-l", _) => {
                args.next_if(|next| next.text().is_none() || next.size().is_some());
            }
            (_, Some((flag @ "--directory", _))) => {
                request.folder.enter(&arg.after(flag.len() + 1));
            }
            (_, Some((flag @ "--file", _))) => request.file = Some(arg.after(flag.len() + 1)),
            _ if text.starts_with("-C") => request.folder.enter(&arg.after(2)),
            _ if text.starts_with('-') => {}
            (_, Some((name, _))) => {
                let value = for_shell(&arg.after(name.len() + 1));
                request.variables.insert(name.to_owned(), value);
            }
            _ => request.goals.push(for_shell(arg)),
        }
    }
    Some(request)
}

fn recipes(makefile: &Makefile, goals: Vec<String>, given: &Given) -> Vec<String> {
    let mut targets: IndexSet<String> = goals.into_iter().collect();
    if targets.is_empty() {
        targets.extend(makefile.default_goal(given));
    }
    let mut lines = Vec::new();
    for index in 0..MOST_VISITS {
        let Some(target) = targets.get_index(index) else {
            break;
        };
        for rule in makefile.rules_for(target, given) {
            let needed = makefile.expand(&rule.prerequisites, given);
            targets.extend(needed.split_whitespace().map(str::to_owned));
            let recipe = rule.recipe.iter().filter(|line| !line.is_empty());
            lines.extend(recipe.map(|line| makefile.expand(line, given)));
        }
    }
    lines
}

fn for_shell(value: &Value) -> String {
    let pieces = value.pieces().iter().map(|piece| match piece {
        Piece::Text(text) => text,
        _ => UNKNOWN,
    });
    pieces.collect()
}
