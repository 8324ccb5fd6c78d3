//! A site's submit wrapper: a program outside the repository that is handed a torchrun command.

use super::call::{Arg, Call};
use super::findings::Findings;
use super::value::{Piece, Value};
use super::{Helper, Need, Size, StepScript, each_node, search};
use crate::diagnostic::{Code, Diagnostic};

pub fn inspect(call: &Call, findings: &mut Findings) {
    let interpreted = call
        .program()
        .is_some_and(|name| matches!(name, "bash" | "sh") || name.starts_with("python"));
    let is_flag = |arg: &&Arg| arg.value.prefix().starts_with('-');
    let start = if interpreted {
        1 + call.after(1).iter().take_while(is_flag).count()
    } else {
        0
    };
    let Some((wrapper, args)) = call.after(start).split_first() else {
        return;
    };
    let is_nested = call.within.srun.is_some() || call.within.wrapper || findings.file.is_some();
    if findings.site.keep_wrappers || is_nested || !is_wrapper(&wrapper.value, &findings.directory)
    {
        return;
    }
    if let Some(string) = args.iter().find(|arg| names_torchrun(&arg.value)) {
        replace(call, wrapper, string, findings);
    }
}

fn replace(call: &Call, wrapper: &Arg, string: &Arg, findings: &mut Findings) {
    let last = call.args.last().and_then(|last| last.word.as_ref());
    let (Some(first), Some(word), Some(last)) = (&call.args[0].word, &string.word, last) else {
        return;
    };
    let mut inside = Findings::new(findings.step, findings.site, findings.script);
    let mut wrapped = call.clone();
    wrapped.within.wrapper = true;
    search::search_string(&wrapped, string, &mut inside);
    let counts = inside
        .demands
        .iter()
        .filter_map(|demand| match &demand.need {
            Need::Nodes(count) if !demand.through_srun => Some(count.known()),
            Need::UnknownNodes => Some(None),
            _ => None,
        });
    let counts: Vec<_> = counts.collect();
    // The string's flags say how many nodes it needs. If they cannot, it gets all of the job's.
    let nodes = match counts.as_slice() {
        [] => return,
        [Some(count), ..] if counts.iter().all(|other| *other == Some(*count)) => {
            format!(" --nodes={}", Size::Known(*count).max(&Size::ONE))
        }
        _ => String::new(),
    };

    findings.demands.append(&mut inside.demands);
    findings.commands.append(&mut inside.commands);
    findings.diagnostics.append(&mut inside.diagnostics);
    let name = wrapper
        .value
        .file_name()
        .unwrap_or("the wrapper")
        .replace(char::is_control, " ");
    findings.ask(call, &name, Need::Helper(Helper::EachNode));
    findings.replace(
        first.start..word.start,
        format!("{}{nodes} --shell ", each_node::PROGRAM),
    );
    findings.replace(word.end..last.end, "");
    findings.note(format!(
        "{} runs the command on each node, in place of {name}.",
        each_node::PROGRAM
    ));
    let message = format!(
        "`{name}` is taken for a site's submit wrapper, and its command runs in this job instead"
    );
    findings.report(
        Diagnostic::new(Code::WrapperReplaced, message)
            .help("to call it as written, set `keep-wrappers = true` in wf2slurm.toml"),
    );
}

fn names_torchrun(value: &Value) -> bool {
    let names_it = |piece: &Piece| matches!(piece, Piece::Text(text) if ["torchrun ", "torch.distributed."].iter().any(|name| text.contains(name)));
    value.pieces().iter().any(names_it)
}

fn is_wrapper(path: &Value, directory: &Directory) -> bool {
    // These hold programs such as ssh and grep, which are handed commands for other reasons.
    const SYSTEM: &[&str] = &[
        "/bin/",
        "/usr/bin/",
        "/sbin/",
        "/usr/sbin/",
        "/tmp/",
        "/__w/",
    ];
    let written = path.prefix();
    if written.starts_with(['/', '~']) {
        return !SYSTEM.iter().any(|folder| written.starts_with(folder));
    }
    written.contains('/') && directory.depth_at(written).is_some_and(|depth| depth < 0)
}

/// How far below the workspace the script is, which tells where `../` leads.
pub struct Directory {
    depth: Option<i32>,
}

impl Directory {
    pub fn of(step: &StepScript) -> Self {
        let workspace = Self { depth: Some(0) };
        let depth = match step.directory {
            Some(directory) => directory
                .as_text()
                .and_then(|path| workspace.depth_at(&path)),
            None => Some(0),
        };
        Self { depth }
    }

    /// Follows a `cd`.
    pub fn follow(&mut self, call: &Call) {
        self.depth = call.text(1).and_then(|path| self.depth_at(path));
    }

    /// Negative once the path has left the workspace.
    fn depth_at(&self, path: &str) -> Option<i32> {
        let start = self.depth.filter(|_| !path.starts_with(['/', '~', '-']))?;
        Some(path.split('/').fold(start, |depth, name| match name {
            _ if depth < 0 => depth,
            "" | "." => depth,
            ".." => depth - 1,
            _ => depth + 1,
        }))
    }
}
