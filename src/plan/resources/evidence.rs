//! Weighs what only suggests an accelerator: signs in the steps, and launchers in the files that
//! they call. The step may never get to use those, so they yield to labels and to the config.

use super::gpu_flag::GpuFlag;
use super::runner::configured;
use super::sizes::Asked;
use super::{Job, names, origin};
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::launch::{Demand, Helper, Need, Place, Sign, Size};
use crate::site::{is_generic_label, known_label, only_counts_cpus};

/// Tells the job's runner of the signs, and drops the launchers that must not count.
pub fn weigh(job: &mut Job, srun_queues: bool, diagnostics: &mut Diagnostics) {
    if job.runner.lacks_gpus {
        if let Some(warning) = doubt(job) {
            diagnostics.push(warning);
        }
        return;
    }
    if srun_queues || is_counted(job) {
        return job.demands.retain(|demand| !is_in_file(demand));
    }

    let signs = signs(job);
    let mut in_files = job.demands.iter().copied().filter(|it| is_in_file(it));
    let Some(first) = in_files.next().or(signs.first().map(|(demand, _)| *demand)) else {
        return;
    };
    if let Some(reason) = reason_to_withhold(job) {
        diagnostics.push(withheld(job, first, reason));
        return job.demands.retain(|demand| !is_in_file(demand));
    }
    let has_launcher = job.demands.iter().any(|it| it.is_launcher_in_step());
    if job.runner.uncounted_gpus.is_none() && job.runner.gpus.is_empty() && !has_launcher {
        job.runner.gres = job.runner.gres.take().or_else(|| gres(job, &signs));
    }
    add_count(job, first, &signs);
}

/// A warning for a job whose labels were read as having no GPU, though they leave room for one.
fn doubt(job: &Job) -> Option<Diagnostic> {
    let (demand, _) = *signs(job).first()?;
    let is_open = |label: &&String| {
        only_counts_cpus(label) || (known_label(label).is_none() && !is_generic_label(label))
    };
    let label = job.request.labels.iter().find(is_open)?;
    let is_settled = job.runner.own_tables().any(|table| table.gpus.is_some());
    let reason = format!("the label `{label}` names none");
    (!is_settled).then(|| withheld(job, demand, &reason))
}

fn is_counted(job: &Job) -> bool {
    let runner = &job.runner;
    let tables = runner.own_tables().chain([&job.request.site.defaults]);
    let mut flags = tables.flat_map(|table| &table.sbatch);
    (!runner.gpus.is_empty() && runner.guessed_gpus.is_none())
        || runner.fixed(|table| table.gpus).is_some()
        || flags.any(|flag| GpuFlag::read(&flag.value).is_some())
}

/// `first` is what best shows that there are GPUs at all.
fn add_count(job: &mut Job, first: &Demand, signs: &[(&Demand, Sign)]) {
    // What the config gives a job with no count is the least that it gets.
    let site = job.request.site;
    let tables = [&site.gpu_defaults, &site.defaults];
    let usual = tables
        .iter()
        .find_map(|it| configured(it, |table| table.gpus));
    let usual = usual.map_or(0, |usual| usual.least);
    let is_fewer = |demand: &Demand| match &demand.need {
        Need::Workers(Size::Known(count)) => is_in_file(demand) && *count < usual,
        _ => false,
    };
    if !signs.is_empty() || job.demands.iter().any(|it| is_fewer(it)) {
        job.runner.uncounted_gpus.get_or_insert(origin(first));
    }
    job.demands.retain(|demand| !is_fewer(demand));

    let guessed = job.runner.guessed_gpus.as_ref().map_or(1, |it| it.least);
    let largest = signs.iter().rev().max_by_key(|(_, sign)| sign.count);
    if let Some((demand, sign)) = largest.filter(|(_, sign)| sign.count > usual.max(guessed)) {
        let guess = Asked::new(Size::Known(sign.count), origin(demand));
        job.runner.gpus.push(guess.clone());
        job.runner.guessed_gpus = Some(guess);
    }
}

/// A launcher in a file that wants GPUs of this job's.
fn is_in_file(demand: &Demand) -> bool {
    let wants_gpus = matches!(demand.need, Need::Workers(_) | Need::AnyGpus);
    wants_gpus && demand.place != Place::Step && !demand.through_srun
}

/// Those that count, the clearest first. With an `srun`, its flags say what the work needs.
fn signs<'a>(job: &Job<'a>) -> Vec<(&'a Demand, Sign)> {
    if job.needs(Helper::Srun) {
        return Vec::new();
    }
    let runs_tests = job.demands.iter().any(|demand| demand.need == Need::Tests);
    let counting = job.demands.iter().filter_map(|demand| match demand.need {
        Need::Sign(sign) if !sign.is_weak => Some((*demand, sign)),
        Need::Sign(sign) if runs_tests && demand.place != Place::Branch => Some((*demand, sign)),
        _ => None,
    });
    let mut signs = Vec::from_iter(counting);
    signs.sort_by_key(|(demand, sign)| (sign.is_weak, demand.place));
    signs
}

/// The config has put the job where there may be no GPUs, and nothing else asks for one.
fn reason_to_withhold(job: &Job) -> Option<&'static str> {
    let has_anyway = job.runner.uncounted_gpus.is_some()
        || !job.runner.gpus.is_empty()
        || job.request.site.defaults.gpus > Some(0)
        || job.demands.iter().any(|demand| {
            matches!(
                demand.need,
                Need::Workers(_) | Need::Gpus(_) | Need::AnyGpus
            ) && !is_in_file(demand)
        });
    let sets = |key| job.runner.own_tables().any(|table| names::has(table, key));
    let of_job = job.runner.job_settings;
    if has_anyway || sets("gres") {
        None
    } else if sets("partition") {
        Some("the config chooses its partition")
    } else if of_job.is_some_and(|table| table.nodes.is_some()) {
        Some("the config sizes it without `gpus`")
    } else if job.request.site.defaults.gpus == Some(0) {
        Some("`[defaults]` has `gpus = 0`")
    } else {
        None
    }
}

fn withheld(job: &Job, demand: &Demand, reason: &str) -> Diagnostic {
    let message = format!(
        "`{}` suggests an accelerator, but the job gets none, as {reason}",
        demand.source
    );
    Diagnostic::new(Code::AcceleratorNotGiven, message)
        .at(demand.span)
        .help(job.advice("gpus = 1  # or 0"))
}

/// What Slurm calls the devices, if the clearest signs agree on something other than `gpu`.
fn gres(job: &Job, signs: &[(&Demand, Sign)]) -> Option<(&'static str, String)> {
    let rank = |(demand, sign): &(&Demand, Sign)| (demand.place == Place::Branch, sign.is_weak);
    let named = signs.iter().filter(|(_, sign)| sign.vendor.is_some());
    let best = named.clone().min_by_key(|it| rank(it))?;
    let kind_of = |(_, sign): &(&Demand, Sign)| sign.vendor.map(|vendor| vendor.gres());
    let mut peers = named.filter(|it| rank(it) == rank(best));
    let is_agreed = peers.all(|it| kind_of(it) == kind_of(best));

    // A script for several kinds of machine has a branch for each but the usual one.
    let has_others = signs.iter().any(|(_, sign)| sign.vendor.is_none())
        || job
            .demands
            .iter()
            .any(|it| matches!(it.need, Need::Workers(_) | Need::AnyGpus));
    let is_side_branch = best.0.place == Place::Branch && has_others;
    let kind = kind_of(best).filter(|kind| *kind != "gpu" && is_agreed && !is_side_branch)?;
    Some((kind, origin(best.0)))
}
