//! Memory, of which a header can hold only one of `--mem`, `--mem-per-cpu` and `--mem-per-gpu`.

use std::mem::discriminant;

use super::header::Header;
use super::sizes::Sizes;
use super::{Job, origin, runner};
use crate::launch::{Memory, Need, megabytes};
use crate::site::JobSettings;

pub fn add_per_node(job: &Job, sizes: &Sizes, header: &mut Header) {
    let from_table = |table: &JobSettings| {
        let amount = megabytes(table.mem.as_ref()?)?;
        Some((
            if amount == 0 { u64::MAX } else { amount },
            runner::origin(table),
        ))
    };
    let gpus = sizes.gpus.as_ref().map_or(1, |gpus| gpus.least);
    let from_steps = asked(job).into_iter().map(|(memory, origin)| match memory {
        Memory::PerNode(amount) => (amount, origin),
        Memory::PerCpu(amount) => (amount.saturating_mul(sizes.cpus.least), origin),
        Memory::PerGpu(amount) => (amount.saturating_mul(gpus), origin),
        Memory::WholeNode => (u64::MAX, origin),
    });
    let from_labels = job
        .runner
        .label_settings
        .iter()
        .copied()
        .filter_map(from_table);
    let largest = from_labels
        .chain(from_steps)
        .rev()
        .max_by_key(|(amount, _)| *amount);

    let site = job.request.site;
    let is_late = job.demands.iter().any(|demand| {
        matches!(&demand.need, Need::Flag(name, value) if name.starts_with("mem") && !value.has_unknown())
    });
    let for_gpus = from_table(&site.gpu_defaults).filter(|_| sizes.gpus.is_some());
    let default = for_gpus.or(from_table(&site.defaults)).filter(|_| !is_late);
    if let Some((amount, origin)) = job
        .runner
        .job_settings
        .and_then(from_table)
        .or(largest)
        .or(default)
    {
        header.set(format!("--mem={}", written(amount)), &origin);
    }
}

/// Where the steps agree on asking per CPU or per GPU, the config's `mem` yields to them. Its
/// `sbatch` flags for a label or a job do not.
pub fn add_per_unit(job: &Job, header: &mut Header) {
    let asked = asked(job);
    if asked
        .windows(2)
        .any(|pair| discriminant(&pair[0].0) != discriminant(&pair[1].0))
    {
        return;
    }
    let per_unit = asked
        .iter()
        .rev()
        .filter_map(|(memory, origin)| match memory {
            Memory::PerCpu(amount) => Some((amount, "cpu", origin)),
            Memory::PerGpu(amount) => Some((amount, "gpu", origin)),
            _ => None,
        });
    if let Some((amount, unit, origin)) = per_unit.max_by_key(|(amount, ..)| **amount) {
        header.set(format!("--mem-per-{unit}={}", written(*amount)), origin);
    }
}

fn asked(job: &Job) -> Vec<(Memory, String)> {
    let asked = job.demands.iter().filter_map(|demand| match demand.need {
        Need::Memory(memory) => Some((memory, origin(demand))),
        _ => None,
    });
    asked.collect()
}

/// Slurm writes all of a node's memory as 0.
fn written(megabytes: u64) -> String {
    match megabytes {
        u64::MAX => "0".to_owned(),
        _ if megabytes.is_multiple_of(1024) => format!("{}G", megabytes / 1024),
        _ => format!("{megabytes}M"),
    }
}
