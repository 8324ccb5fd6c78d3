//! `deepspeed`. On several nodes the runtime starts it on each, with its `--no_ssh`.

use super::call::{Arg, Call};
use super::findings::Findings;
use super::flags::{Style, Syntax};
use super::{Need, Size, each_node, port};

pub const SYNTAX: Syntax = Syntax {
    valued: "hostfile|H include|i exclude|e num-nodes num-gpus|num-accelerators master-port
        master-addr node-rank launcher launcher-args",
    bare: "module no-python no-local-rank no-ssh no-ssh-check force-multi save-pid
        bind-cores-to-rank elastic-training help|h",
    style: Style::Argparse,
};

pub fn inspect(call: &Call, args: &[Arg], findings: &mut Findings) {
    let flags = SYNTAX.read(args);
    if flags.has("help") || flags.rest.is_empty() {
        return;
    }
    let include = flags.value("include");
    if include.is_some_and(|hosts| hosts.split(&['@']).len() > 1) {
        let instead = "replace `--include` with `--num_nodes` and `--num_gpus`";
        return findings.report(each_node::needs_ssh("deepspeed --include", instead));
    }

    // `--include localhost:2,3` needs the GPUs up to the last that it names.
    let slots = include.map(|include| include.split(&[':', ',']));
    let highest = slots.and_then(|slots| {
        slots[1..]
            .iter()
            .filter_map(|slot| slot.size()?.known())
            .max()
    });
    let (source, need) = match (flags.size("num-gpus"), highest) {
        (Some(gpus), _) => ("deepspeed --num_gpus", Need::Workers(gpus)),
        (_, Some(slot)) => ("deepspeed --include", Need::Workers(Size::Known(slot + 1))),
        _ => ("deepspeed", Need::AnyGpus),
    };
    findings.ask(call, source, need);

    let nodes = match (flags.value("num-nodes"), flags.value("hostfile")) {
        (Some(count), _) => ("deepspeed --num_nodes", count.size()),
        (_, Some(file)) if !matches!(file.text(), Some("" | "None" | "/dev/null")) => {
            ("deepspeed --hostfile", None)
        }
        _ => ("deepspeed", Some(Size::ONE)),
    };
    if nodes.1 == Some(Size::ONE) {
        port::use_own(call, args, &flags, "--master_port", findings);
    }
    let placing = flags.all(&["node-rank", "master-addr", "master-port"]);
    each_node::start(
        call,
        "deepspeed",
        (nodes.0.to_owned(), nodes.1),
        &placing,
        findings,
    );
}
