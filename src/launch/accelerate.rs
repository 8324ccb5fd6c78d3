//! `accelerate launch`. What its config file says is not seen, since the compiler does not read it.

use super::call::{Arg, Call};
use super::findings::Findings;
use super::flags::{Style, Syntax};
use super::{Need, Size, each_node, port};

pub const SYNTAX: Syntax = Syntax {
    valued: "config-file num-processes num-machines machine-rank main-process-ip main-process-port",
    bare: "cpu multi-gpu tpu debug quiet|q module|m no-python same-network enable-cpu-affinity
        use-deepspeed use-fsdp use-megatron-lm use-xpu help|h",
    style: Style::Argparse,
};

pub fn inspect(call: &Call, args: &[Arg], findings: &mut Findings) {
    let flags = SYNTAX.read(args);
    if flags.has("help") || flags.rest.is_empty() {
        return;
    }
    let nodes = flags
        .value("num-machines")
        .map_or(Some(Size::ONE), |count| count.size());
    // Unlike torchrun's, its count of processes is for all nodes together.
    let per_node = flags.size("num-processes").zip(nodes.as_ref());
    let per_node = per_node.map(|(all, nodes)| all.shared_by(nodes));
    let (source, need) = match (per_node, flags.has("cpu")) {
        (Some(count), true) => (" --num_processes", Need::Tasks(count)),
        (Some(count), false) => (" --num_processes", Need::Workers(count)),
        (None, true) => ("", Need::Tasks(Size::ONE)),
        (None, false) if flags.has("multi-gpu") => (" --multi_gpu", Need::Workers(Size::Known(2))),
        (None, false) => ("", Need::AnyGpus),
    };
    findings.ask(call, format!("accelerate launch{source}"), need);

    if nodes == Some(Size::ONE) {
        port::use_own(call, args, &flags, "--main_process_port", findings);
    }
    let placing = flags.all(&["machine-rank", "main-process-ip", "main-process-port"]);
    let nodes = ("accelerate launch --num_machines".to_owned(), nodes);
    each_node::start(call, "accelerate", nodes, &placing, findings);
}
