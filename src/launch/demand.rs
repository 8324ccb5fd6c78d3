//! What a step asks of its job's allocation.

use super::Size;
use super::value::Value;
use crate::source::Span;

#[derive(Clone, Debug, PartialEq)]
pub struct Demand {
    pub need: Need,
    /// The words that ask, such as `torchrun --nnodes`.
    pub source: String,
    pub step: String,
    pub span: Span,
    /// An `srun` asks, or something that it starts. If that queues for itself, the job need not.
    pub through_srun: bool,
}

/// Counts are per node.
#[derive(Clone, Debug, PartialEq)]
pub enum Need {
    Nodes(Size),
    Cpus(Size),
    Gpus(Size),
    /// Processes with at least a CPU each.
    Tasks(Size),
    /// Processes with a GPU each, or with a CPU each on a runner that is known to have no GPU.
    Workers(Size),
    /// Processes with a CPU each, and a GPU each on a runner that has an unstated number of them.
    Ranks(Size),
    /// As many GPUs as there happen to be.
    AnyGpus,
    /// A node count that only running the step would tell.
    UnknownNodes,
    /// What Slurm calls the GPUs, such as `gpu:a100` or `mlu`.
    GpuKind(String),
    /// A generic resource other than the GPUs, with its count.
    OtherGres(String),
    Memory(Memory),
    /// The time limit of one `srun`, if it has one.
    Minutes(Option<u64>),
    /// An sbatch flag that is not a size, such as `partition`. A switch has an empty value.
    Flag(&'static str, Value),
    /// An `srun` cannot be planned for, and why.
    OwnAllocation(String),
    Helper(Helper),
}

/// In megabytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Memory {
    PerNode(u64),
    PerCpu(u64),
    PerGpu(u64),
    WholeNode,
}

/// A command that the runtime puts on the steps' `PATH`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Helper {
    Srun,
    Sudo,
    /// `wf-each-node`, for a launcher that the script shows.
    EachNode,
    /// `wf-each-node`, for a step that the config names.
    EachNodeStep,
}
