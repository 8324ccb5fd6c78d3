//! `horovodrun`, which logs in to its hosts through ssh, even when MPI starts the workers.

use super::call::{Arg, Call};
use super::findings::Findings;
use super::flags::{Style, Syntax};
use super::{Need, each_node};

pub const SYNTAX: Syntax = Syntax {
    valued: "num-proc|np min-np|min-num-proc max-np|max-num-proc hosts|H hostfile host-discovery-script",
    bare: "gloo mpi jsrun verbose disable-cache autotune check-build|cb version|v help|h",
    style: Style::Argparse,
};

pub fn inspect(call: &Call, args: &[Arg], findings: &mut Findings) {
    let flags = SYNTAX.read(args);
    if flags.rest.is_empty() {
        return;
    }
    if flags.has("hostfile")
        || flags
            .value("hosts")
            .is_some_and(each_node::names_other_hosts)
    {
        let instead = "Horovod also runs under `srun` and under `mpirun`, which Slurm places";
        return findings.report(each_node::needs_ssh("horovodrun", instead));
    }
    match flags.size("num-proc").or(flags.size("min-np")) {
        Some(count) => findings.ask(call, "horovodrun -np", Need::Workers(count)),
        None => findings.ask(call, "horovodrun", Need::AnyGpus),
    }
}
