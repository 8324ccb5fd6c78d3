//! A job that counts on the files that an earlier one left on their common runner.

use super::command::{Command, is_relative};
use super::{Conduct, Visit};
use crate::diagnostic::{Code, Diagnostic};
use crate::expand::{Job, StepBody};
use crate::launch::{Piece, Value};
use crate::source::Span;

/// These neither read the workspace nor put anything there.
const NEUTRAL: &[&str] = &[
    ":",
    "[",
    "[[",
    "chmod",
    "command",
    "conda",
    "date",
    "df",
    "echo",
    "env",
    "exit",
    "export",
    "false",
    "free",
    "hostname",
    "id",
    "ls",
    "module",
    "nproc",
    "nvidia-smi",
    "printenv",
    "printf",
    "pwd",
    "rm",
    "set",
    "sleep",
    "srun",
    "sudo",
    "time",
    "timeout",
    "test",
    "true",
    "ulimit",
    "uname",
    "unset",
    "which",
    "whoami",
];

/// What something does first with the workspace.
enum Use {
    Reads(Span),
    MayFill,
}

pub fn warning(conduct: &Conduct, job: &Job) -> Option<Diagnostic> {
    let labels = &conduct.runner.labels.known;
    let is_hosted = labels.iter().any(|label| label.starts_with("ubuntu-"));
    if job.needs.is_empty() || is_hosted {
        return None;
    }
    let Use::Reads(span) = conduct.steps.iter().find_map(use_by_step)? else {
        return None;
    };
    let message =
        "a job seems to expect an earlier job's files, but each starts in an empty workspace";
    let help = "check the repository out, and hand other files over as artifacts";
    Some(
        Diagnostic::new(Code::WorkspaceNotKept, message)
            .at(span)
            .help(help),
    )
}

fn use_by_step(visit: &Visit) -> Option<Use> {
    let reads = Use::Reads(visit.step.span);
    match &visit.step.body {
        StepBody::BuiltIn { action, with, .. } => match action.runtime_name {
            "checkout" if with.get("clean").is_some_and(|it| it.printed() == "false") => {
                Some(reads)
            }
            "checkout" | "download-artifact" | "cache" | "cache-restore" | "retry" => {
                Some(Use::MayFill)
            }
            _ => None,
        },
        StepBody::Composite { action, .. } => (!action.is_copy).then_some(reads),
        StepBody::JavaScript(script) if !script.action.is_copy => Some(reads),
        StepBody::JavaScript(_) => Some(Use::MayFill),
        StepBody::Run(run) => {
            let directory = run.directory.as_ref().map(|it| it.printed());
            match directory.as_deref().map(|it| it.trim_end_matches('/')) {
                None | Some("." | "${{ github.workspace }}") => use_by_script(visit),
                Some(path) if path.starts_with(['/', '$']) => Some(Use::MayFill),
                Some(_) => Some(reads),
            }
        }
        StepBody::LeftOut { .. } | StepBody::Never => None,
    }
}

fn use_by_script(visit: &Visit) -> Option<Use> {
    let script = visit.script();
    let writes_file = |rest: &str| {
        let target = rest.trim_start_matches([' ', '>', '"', '$', '{']);
        let is_runners = target.starts_with("GITHUB_") && !target.starts_with("GITHUB_WORKSPACE");
        !is_runners && !target.starts_with(['&', '/']) && !target.is_empty()
    };
    if script.split('>').skip(1).any(writes_file) || visit.commands.is_empty() {
        return Some(Use::MayFill);
    }
    let names_workspace = script.contains("GITHUB_WORKSPACE");
    visit
        .commands
        .iter()
        .find_map(|it| use_by_command(it, names_workspace))
}

fn use_by_command(command: &Command, names_workspace: bool) -> Option<Use> {
    let starts_at_workspace = |path: &Value| match path.pieces().first() {
        Some(Piece::Late(expr)) => expr.to_string() == "github.workspace",
        Some(Piece::Unknown) => names_workspace,
        _ => false,
    };
    let is_inside =
        |path: &Value| is_relative(path) || (starts_at_workspace(path) && path.pieces().len() > 1);
    let is_file =
        |path: &Value| is_inside(path) && path.file_name().is_some_and(|it| it.contains('.'));
    let first = command.operands().next();
    let program = &command.seen.words[0];
    let reads = match command.program {
        _ if is_inside(program) && program.file_name() != program.text() => true,
        name if NEUTRAL.contains(&name) => return None,
        "cd" if first.is_some_and(|it| starts_at_workspace(it) && !is_inside(it)) => return None,
        "source" | "." if !first.is_some_and(is_file) => return None,
        _ if command.seen.file.is_some() => true,
        "make" | "ctest" | "tox" | "pytest" => first.is_none_or(is_inside),
        "cd" | "pushd" | "cat" => first.is_some_and(is_inside),
        "bash" | "sh" | "python" | "source" | "." | "sbatch" => {
            !command.has(&["-c"]) && first.is_some_and(is_file)
        }
        "pip" if command.has(&[".", "-r"]) => command.operands().last().is_some_and(is_file),
        "pip" => return None,
        _ => false,
    };
    Some(if reads {
        Use::Reads(command.seen.span)
    } else {
        Use::MayFill
    })
}
