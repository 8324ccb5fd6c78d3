//! What the launchers that start once on each node have in common.

use super::call::Call;
use super::findings::Findings;
use super::flags::Flag;
use super::value::Value;
use super::{Helper, Need, Size};
use crate::diagnostic::{Code, Diagnostic};
use crate::site::heading;

pub const PROGRAM: &str = "wf-each-node";

/// Asks for a launcher's nodes, and has it started on each. `None` is a count that is not known.
///
/// `placing` are its flags that say which node is which. The runtime replaces them.
pub fn start(
    call: &Call,
    launcher: &str,
    (source, nodes): (String, Option<Size>),
    placing: &[&Flag],
    findings: &mut Findings,
) {
    if findings.file.is_some() {
        return start_from_file(call, launcher, (source, nodes), findings);
    }
    match &nodes {
        Some(count) => findings.ask(call, source, Need::Nodes(count.clone())),
        None if call.within.srun.is_none() => findings.ask(call, source, Need::UnknownNodes),
        None => {}
    }
    if matches!(nodes, Some(Size::Known(0 | 1))) || call.within.wrapper {
        return;
    }

    let front = call.args[0].front;
    if let Some(srun) = call.within.srun {
        // Where the launcher is out of reach, the line works as it did on a login node.
        let Some(front) = front.filter(|_| front != srun.program.front && !srun.in_container)
        else {
            return;
        };
        if let (false, Some(word), Some(Size::Known(count))) =
            (srun.states_tasks, &srun.program.word, nodes)
        {
            findings.replace(word.end..word.end, format!(" --nodes={count}"));
            findings.note(format!(
                "srun is given the nodes that {launcher} waits for."
            ));
        }
        findings.edit(front.insert(PROGRAM));
        findings.note(format!(
            "{PROGRAM} gives each {launcher} its rank, and the address and port to meet at."
        ));
    } else if let Some(front) = front {
        findings.edit(front.insert(PROGRAM));
        findings.note(format!(
            "{PROGRAM} starts {launcher} on each node, and replaces its rank, address and port."
        ));
    } else {
        if !findings.step.each_node {
            findings.report(out_of_reach(launcher, findings.step.name));
        }
        return;
    }
    findings.ask(call, launcher, Need::Helper(Helper::EachNode));
    for flag in placing {
        remove_if_unknown(flag, findings);
    }
}

/// A file cannot be edited, so the config must have the whole step run on each node.
fn start_from_file(
    call: &Call,
    launcher: &str,
    (source, nodes): (String, Option<Size>),
    findings: &mut Findings,
) {
    let is_on_each = findings.step.each_node || call.within.wrapper || call.within.srun.is_some();
    let (message, more) = match nodes {
        Some(Size::Known(0 | 1)) => return,
        Some(count) if is_on_each => return findings.ask(call, source, Need::Nodes(count)),
        None if is_on_each => return,
        Some(Size::Known(count)) => (format!("waits for {count} nodes"), ""),
        Some(_) => ("may wait for several nodes".to_owned(), ""),
        None => ("may wait for several nodes".to_owned(), "\nnodes = 2"),
    };
    let message = format!("`{launcher}` {message}, but is started on one");
    let help = format!(
        "to run the whole step on each node, add to wf2slurm.toml:\n\n{}\neach-node = [{:?}]{more}",
        heading("jobs", findings.step.job),
        findings.step.name
    );
    findings.report(Diagnostic::new(Code::LauncherInScript, message).help(help));
}

/// A runner's own variables, such as `$RANK`, are not set here, and `set -u` would stop at them.
fn remove_if_unknown(flag: &Flag, findings: &mut Findings) {
    let words: Option<Vec<_>> = flag.args.iter().map(|arg| arg.word.clone()).collect();
    if !flag.value.as_ref().is_some_and(Value::has_unknown) {
        return;
    }
    for word in words.unwrap_or_default() {
        let before = &findings.script.text()[..word.start];
        let before = before.trim_end_matches([' ', '\t']);
        let before = before.strip_suffix("\\\n").unwrap_or(before);
        findings.replace(before.trim_end_matches([' ', '\t']).len()..word.end, "");
    }
}

fn out_of_reach(launcher: &str, step: &str) -> Diagnostic {
    let message =
        format!("`{launcher}` needs several nodes, but is inside a string that cannot be edited");
    Diagnostic::new(Code::LauncherOutOfReach, message).help(format!(
        "write it as a command of its own, or run the whole step on each node with \
         `each-node = [{step:?}]` for the job in wf2slurm.toml"
    ))
}

/// The error for a launcher that can reach other nodes only by logging in to them.
pub fn needs_ssh(launcher: &str, instead: &str) -> Diagnostic {
    let message = format!(
        "`{launcher}` would reach the runner's own hosts through ssh, which a job cannot do"
    );
    Diagnostic::new(Code::LauncherNeedsSsh, message).help(instead)
}

/// Whether a list such as `a:4,b:4` names a machine other than this one.
pub fn names_other_hosts(hosts: &Value) -> bool {
    let is_local = |host: &Value| {
        let name = &host.split(&[':'])[0];
        name.text()
            .is_none_or(|name| matches!(name, "localhost" | "127.0.0.1"))
    };
    !hosts.split(&[',']).iter().all(is_local)
}
