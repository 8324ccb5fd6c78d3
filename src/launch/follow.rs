//! Follows a call into a shell script of the repository.
//!
//! Such a file is never edited, and gives warnings at most: the step may not reach what is in it.

use super::call::{Arg, Call, Within};
use super::files::is_shell;
use super::findings::Findings;
use super::folder::{Folder, in_repository};
use super::search;
use super::variables::Variables;
use crate::shell::{Command, Script};

/// How many files deep a step is followed.
const DEEPEST: usize = 4;
/// Scripts may call each other in loops, so a step also has a limit on them all.
pub const MOST_VISITS: usize = 256;

/// A piece of shell from a file: a script, or a line of a recipe.
pub struct Visit<'a> {
    pub path: &'a str,
    pub script: &'a Script,
    pub variables: Variables<'a>,
    pub folder: Folder,
}

/// Searches the script that a call runs, and says whether the repository has one.
pub fn inspect(call: &Call, findings: &mut Findings) -> bool {
    let Some((name, args, by_shell)) = script_of(call) else {
        return false;
    };
    let step = findings.step;
    let meanings = findings.folder.meanings(&name.value);
    let found = meanings.iter().find_map(|path| {
        let file = step.files.script(in_repository(path, step.checkouts))?;
        (by_shell || file.is_shell).then_some((path, file))
    });
    let Some((path, file)) = found else {
        return false;
    };

    let mut variables = call.variables.clone();
    variables.set_arguments(args.iter().map(|arg| arg.value.clone()).collect());
    let caller = findings.script.text();
    let is_used = |function: &str| {
        file.script.commands().iter().any(|it| names(it, function))
            || args.iter().any(|arg| arg.value.text() == Some(function))
            || (matches!(call.program(), Some("source" | ".")) && mentions(caller, function))
    };
    let visit = Visit {
        path,
        script: &file.script,
        variables,
        folder: findings.folder.in_file(path),
    };
    enter(call, visit, &is_used, findings);
    true
}

/// Searches all but the functions for which `is_used` is false.
pub fn enter(call: &Call, visit: Visit, is_used: &dyn Fn(&str) -> bool, findings: &mut Findings) {
    if call.within.files >= DEEPEST || findings.visits_left == 0 {
        return;
    }
    let within = Within {
        depth: 0,
        files: call.within.files + 1,
        ..call.within
    };
    let commands = visit.script.commands();
    let functions = commands.chunk_by(|one, next| one.function == next.function);
    let used = functions.filter(|body| body[0].function.as_deref().is_none_or(is_used));

    let path = in_repository(visit.path, findings.step.checkouts);
    let mut inside = findings.in_file(path, visit.script, visit.folder);
    search::search(
        visit.script,
        used.flatten(),
        None,
        visit.variables,
        within,
        &mut inside,
    );
    findings.take_from(inside);
}

/// The word that names a script, its arguments, and whether a shell is told to read it.
fn script_of<'a>(call: &Call<'a>) -> Option<(&'a Arg, &'a [Arg], bool)> {
    let program = call.program()?;
    if !is_shell(program) && !matches!(program, "source" | ".") {
        let is_path = call.text(0) != Some(program);
        let may_be_shell = !program.contains('.') || program.ends_with("sh");
        return (is_path && may_be_shell).then(|| (&call.args[0], call.after(1), false));
    }
    let mut index = 1;
    while let Some(flag) = call.text(index).filter(|text| text.starts_with(['-', '+'])) {
        match flag {
            "-n" => return None,
            _ if !flag.starts_with("--") && flag.ends_with('o') => index += 2,
            _ => index += 1,
        }
    }
    Some((call.args.get(index)?, call.after(index + 1), true))
}

/// As its program, or as an argument of `trap`, `retry` and the like.
fn names(command: &Command, function: &str) -> bool {
    let mut words = command.words.iter();
    words.any(|word| word.literal() == Some(function))
}

fn mentions(text: &str, function: &str) -> bool {
    let mut words = text.split(|it: char| it.is_whitespace() || "();&|`\"'".contains(it));
    words.any(|word| word == function)
}
