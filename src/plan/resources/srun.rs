//! How a job's `srun` runs.

use super::sizes::Sizes;
use super::{Job, names};
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::launch::{Helper, Need, Place, Size};

/// Where an srun cannot be planned for and the job has no GPUs to leave idle, every srun queues
/// for its own allocation. This then drops what they ask for, and says so.
pub fn let_srun_queue(job: &mut Job, diagnostics: &mut Diagnostics) -> bool {
    let unplannable = job.demands.iter().find_map(|demand| match &demand.need {
        Need::OwnAllocation(reason) => Some((*demand, reason.clone())),
        _ => None,
    });
    let Some((demand, reason)) = unplannable.or_else(|| names::conflict(job)) else {
        return false;
    };
    if is_sized_by_hand(job) {
        return false;
    }

    let queues = !has_other_gpus(job);
    let (code, outcome) = match queues {
        true => (
            Code::SrunQueues,
            "so it will queue for its own while the job waits",
        ),
        false => (Code::SrunNotPlanned, "and must fit in what the job has"),
    };
    let message = format!(
        "this `srun` cannot be given the job's allocation in advance ({reason}), {outcome}"
    );
    let warning = Diagnostic::new(code, message).at(demand.span);
    diagnostics.push(warning.help(job.advice("nodes = 1\ngpus = 8\ncpus = 32")));
    if queues {
        job.demands
            .retain(|demand| !demand.through_srun || matches!(demand.need, Need::Helper(_)));
    }
    queues
}

/// What becomes of an `srun` that a step calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Srun {
    InAllocation,
    /// It waits for an allocation of its own.
    Queues,
}

/// `None` if the job has no use for `srun`.
pub fn srun(job: &Job, sizes: &Sizes, srun_queues: bool) -> Option<Srun> {
    let is_small = sizes.gpus.is_none() && sizes.nodes.size == Size::ONE;
    let shows_srun = job.needs(Helper::Srun);

    // A repository's own scripts may call srun too.
    let hidden_srun_queues = is_small && !shows_srun && !is_sized_by_hand(job);
    if srun_queues || (hidden_srun_queues && job.runner.is_unknown) {
        Some(Srun::Queues)
    } else if shows_srun || !is_small || job.runner.is_unknown {
        Some(Srun::InAllocation)
    } else {
        None
    }
}

fn is_sized_by_hand(job: &Job) -> bool {
    let table = job.runner.job_settings;
    table.is_some_and(|table| table.nodes.is_some() || table.gpus > Some(0))
}

fn has_other_gpus(job: &Job) -> bool {
    let mut others = job
        .demands
        .iter()
        .filter(|demand| !demand.through_srun && demand.place == Place::Step);
    let for_steps = others.any(|demand| matches!(demand.need, Need::Workers(_) | Need::AnyGpus));
    let for_all = job.request.site.defaults.gpus > Some(0);
    let runner = &job.runner;
    !runner.gpus.is_empty()
        || runner.uncounted_gpus.is_some()
        || (!runner.lacks_gpus && (for_steps || for_all))
}
