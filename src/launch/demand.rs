//! What a step asks of its job's allocation.

use super::value::Value;
use super::{Sign, Size};
use crate::source::Span;

#[derive(Clone, Debug, PartialEq)]
pub struct Demand {
    pub need: Need,
    /// The words that ask, such as `torchrun --nnodes`.
    pub source: String,
    /// Empty for what stands outside the steps.
    pub step: String,
    pub span: Span,
    /// An `srun` asks, or something that it starts. If that queues for itself, the job need not.
    pub through_srun: bool,
    pub place: Place,
}

impl Demand {
    /// What holds of it for a command that stays as written. It then counts as a file's does.
    pub fn into_hint(mut self) -> Option<Self> {
        self.place = self.place.max(Place::File);
        let is_hint = matches!(
            self.need,
            Need::Sign(_) | Need::Tests | Need::Threads(_) | Need::Workers(_) | Need::AnyGpus
        );
        (is_hint && !self.through_srun).then_some(self)
    }

    pub fn is_launcher_in_step(&self) -> bool {
        let wants_gpus = matches!(self.need, Need::Workers(_) | Need::Gpus(_) | Need::AnyGpus);
        wants_gpus && self.place == Place::Step
    }
}

/// Where the words stand that ask, the surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Step,
    /// In a script or a Makefile that the step calls.
    File,
    /// In such a file, where the step may never get.
    Branch,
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
    /// Something that hints at an accelerator.
    Sign(Sign),
    /// The step runs tests, so what it sets up for an accelerator is likely to be used.
    Tests,
    /// Workers that each want a CPU, and can do with fewer.
    Threads(u64),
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

impl Need {
    /// A line that may never run must not make the job too large for any node.
    pub(super) fn in_branch(self) -> Self {
        const MOST_PROCESSES: u64 = 16;
        match self {
            Self::Workers(Size::Known(count)) if count > MOST_PROCESSES => Self::AnyGpus,
            Self::Tasks(Size::Known(count)) | Self::Ranks(Size::Known(count))
                if count > MOST_PROCESSES =>
            {
                Self::Threads(count)
            }
            need => need,
        }
    }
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
