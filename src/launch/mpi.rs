//! `mpirun` and `mpiexec`. Open MPI, MPICH and Intel MPI all ask Slurm for the job's nodes and
//! start their ranks through it, so the line needs no edit.

use super::call::{Arg, Call};
use super::findings::Findings;
use super::value::Value;
use super::{Need, Place, Size, each_node};
use crate::diagnostic::{Code, Diagnostic};

pub fn inspect(call: &Call, launcher: &str, findings: &mut Findings) {
    let mut ranks: Option<Size> = None;
    let mut per_node = None;
    let mut oversubscribes = false;
    // Each part of `mpirun -n 1 a : -n 3 b` has its own count.
    for part in call.after(1).split(|arg| arg.value.text() == Some(":")) {
        for (name, value) in flags(part) {
            match name {
                "n" | "np" | "c" => ranks = add(ranks, value.size()),
                "N" | "npernode" | "ppn" | "perhost" => per_node = value.size(),
                "map-by" => per_node = ranks_per_node(&value).or(per_node),
                "oversubscribe" => oversubscribes = true,
                "H" | "host" | "hosts" if !each_node::names_other_hosts(&value) => {}
                "H" | "host" | "hosts" | "hostfile" | "machinefile" | "f" => {
                    let instead = format!(
                        "remove `-{name}`: with `-np` and `-npernode`, it finds the job's nodes itself"
                    );
                    return findings.report(each_node::needs_ssh(launcher, &instead));
                }
                _ => {}
            }
        }
    }

    let source = format!("{launcher} -np");
    if let (Some(ranks), Some(per_node)) = (&ranks, &per_node) {
        ask_for_nodes(call, &source, ranks.shared_by(per_node), findings);
    }
    let fewer = |per_node: &Size| {
        ranks
            .as_ref()
            .is_some_and(|all| all.max(per_node) == *per_node)
    };
    let per_node = per_node.filter(|per_node| !fewer(per_node));
    if let Some(count) = per_node.or(ranks).filter(|_| !oversubscribes) {
        findings.ask(call, source, Need::Ranks(count));
    }
}

fn ask_for_nodes(call: &Call, source: &str, nodes: Size, findings: &mut Findings) {
    if nodes == Size::ONE || findings.place(call.within) != Place::Branch {
        return findings.ask(call, source, Need::Nodes(nodes));
    }
    let message = format!("`{source}` needs several nodes, if the script reaches it");
    let help = "if it does, set `nodes` for the job in wf2slurm.toml";
    findings.report(Diagnostic::new(Code::LauncherInScript, message).help(help));
}

/// Flags without a value. The others have one, but for a few that have two.
const BARE: &str = "allow-run-as-root oversubscribe nooversubscribe use-hwthread-cpus tag-output
    timestamp-output merge-stderr-to-stdout report-bindings display-map display-allocation pernode
    bynode byslot bycore nolocal genvall envall prepend-rank print-rank-map verbose quiet l q v";
const TWO_VALUES: &str = "mca gmca prtemca pmixmca genv env";

/// The flags before the program, each without its dashes and with its first value.
fn flags(mut rest: &[Arg]) -> Vec<(&str, Value)> {
    let mut found = Vec::new();
    while let Some(arg) = rest
        .first()
        .filter(|arg| arg.value.prefix().starts_with('-'))
    {
        let written = arg.value.prefix();
        let (flag, joined) = match written.split_once('=') {
            Some((flag, _)) => (flag, Some(arg.value.after(flag.len() + 1))),
            None => (written, None),
        };
        let name = flag.trim_start_matches('-');
        let is_in = |list: &str| list.split_whitespace().any(|listed| listed == name);
        let next = rest
            .get(1)
            .map(|next| next.value.clone())
            .unwrap_or_default();
        let values = match &joined {
            Some(_) => 0,
            None if is_in(BARE) => 0,
            None if is_in(TWO_VALUES) && !next.prefix().contains('=') => 2,
            None => usize::from(!next.prefix().starts_with('-')),
        };
        found.push((name, joined.unwrap_or(next)));
        rest = rest.get(1 + values..).unwrap_or_default();
    }
    found
}

/// Reads `ppr:4:node`.
fn ranks_per_node(mapping: &Value) -> Option<Size> {
    match mapping.split(&[':']).as_slice() {
        [ppr, count, node, ..] if ppr.text() == Some("ppr") && node.text() == Some("node") => {
            count.size()
        }
        _ => None,
    }
}

fn add(earlier: Option<Size>, more: Option<Size>) -> Option<Size> {
    match earlier.as_ref().and_then(Size::known) {
        Some(count) => more.map(|more| more.plus(count)).or(earlier),
        None => more.or(earlier),
    }
}
