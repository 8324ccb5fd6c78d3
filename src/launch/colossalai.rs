//! `colossalai run`, which starts a torchrun on each of its hosts through ssh.

use super::call::{Arg, Call};
use super::findings::Findings;
use super::flags::{Style, Syntax};
use super::{Need, Size, each_node, port};

pub const SYNTAX: Syntax = Syntax {
    valued: "host|H hostfile include exclude num-nodes nproc-per-node master-port master-addr",
    bare: "help",
    style: Style::Argparse,
};

pub fn inspect(call: &Call, args: &[Arg], findings: &mut Findings) {
    let flags = SYNTAX.read(args);
    if flags.has("help") {
        return;
    }
    let on_one_node = flags.size("num-nodes") == Some(Size::ONE);
    let has_hosts = flags.has("hostfile")
        || flags
            .value("host")
            .is_some_and(each_node::names_other_hosts);
    if has_hosts && !on_one_node {
        let instead = "`torchrun --nnodes=N --nproc_per_node=M` starts the same workers without it";
        return findings.report(each_node::needs_ssh("colossalai run", instead));
    }
    port::use_own(call, args, &flags, "--master_port", findings);
    match flags.size("nproc-per-node") {
        Some(count) => findings.ask(
            call,
            "colossalai run --nproc_per_node",
            Need::Workers(count),
        ),
        None => findings.ask(call, "colossalai run", Need::AnyGpus),
    }
}
