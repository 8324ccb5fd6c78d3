//! Nodes, GPUs and CPUs: the largest that a label or a step asks for, unless `[jobs]` sets them.

use super::runner::{Runner, configured};
use super::{Job, origin};
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::launch::{Demand, Helper, Need, Place, Size};
use crate::site::{JobSettings, heading};
use crate::source::Span;

const CPUS_WITHOUT_GPUS: u64 = 2;
const CPUS_PER_GPU: u64 = 4;
/// Few enough that a job which ran on the default still fits a node.
const MOST_CPUS_FOR_THREADS: u64 = 16;
/// More ranks than this on one node are taken to share its GPUs.
const MOST_GPUS_FOR_RANKS: u64 = 8;

#[derive(Clone, Debug)]
pub struct Asked {
    pub size: Size,
    /// The part of the size that is known now.
    pub least: u64,
    pub origin: String,
}

impl Asked {
    pub fn new(size: Size, origin: impl Into<String>) -> Self {
        Self {
            least: size.known().unwrap_or(1),
            size,
            origin: origin.into(),
        }
    }
}

pub struct Sizes {
    pub nodes: Asked,
    pub gpus: Option<Asked>,
    pub cpus: Asked,
}

pub fn sizes(job: &Job, diagnostics: &mut Diagnostics) -> Sizes {
    let gpus = gpus(job, diagnostics).filter(|gpus| gpus.size != Size::Known(0));
    let mut defaults = vec![&job.request.site.defaults];
    defaults.extend(gpus.as_ref().map(|_| &job.request.site.gpu_defaults));
    let default = |key: fn(&JobSettings) -> Option<u32>| {
        defaults
            .iter()
            .rev()
            .find_map(|table| configured(table, key))
    };
    Sizes {
        nodes: nodes(job, default(|table| table.nodes), diagnostics),
        cpus: cpus(job, gpus.as_ref(), default(|table| table.cpus)),
        gpus,
    }
}

fn nodes(job: &Job, default: Option<Asked>, diagnostics: &mut Diagnostics) -> Asked {
    if let Some(fixed) = job.runner.fixed(|table| table.nodes) {
        return fixed;
    }
    let from_steps = from_steps(job, |need| match need {
        Need::Nodes(count) => Some(count.max(&Size::ONE)),
        _ => None,
    });
    let nodes = largest(job.runner.nodes.iter().cloned().chain(from_steps)).or(default);
    let nodes = nodes.unwrap_or_else(|| Asked::new(Size::ONE, "default"));

    for demand in job.demands.iter().filter(|_| nodes.size == Size::ONE) {
        let diagnostic = match demand.need {
            Need::UnknownNodes => Diagnostic::new(
                Code::UnknownNodeCount,
                format!(
                    "the nodes for `{}` are known only when it runs, so the job gets one",
                    demand.source
                ),
            ),
            Need::Helper(Helper::EachNodeStep) => Diagnostic::new(
                Code::EachNodeOnOneNode,
                format!(
                    "step `{}` is to run on each node, but nothing says how many there are",
                    demand.step
                ),
            ),
            _ => continue,
        };
        diagnostics.push(diagnostic.at(demand.span).help(job.advice("nodes = 2")));
    }
    nodes
}

fn gpus(job: &Job, diagnostics: &mut Diagnostics) -> Option<Asked> {
    let Runner {
        uncounted_gpus,
        lacks_gpus,
        ..
    } = &job.runner;
    if let Some(fixed) = job.runner.fixed(|table| table.gpus) {
        return Some(fixed);
    }
    let ranks_have_gpus = uncounted_gpus.is_some() && job.runner.gpus.is_empty();
    let from_steps = from_steps(job, |need| match need {
        Need::Gpus(count) if *count != Size::Known(0) => Some(count.clone()),
        Need::Workers(count) if !lacks_gpus => Some(count.clone()),
        Need::Ranks(count) if ranks_have_gpus && count.known() <= Some(MOST_GPUS_FOR_RANKS) => {
            Some(count.clone())
        }
        _ => None,
    });
    let asked = Vec::from_iter(job.runner.gpus.iter().cloned().chain(from_steps));
    if let Some(guess) = &job.runner.guessed_gpus {
        let mut others = asked.iter().filter(|it| it.origin != guess.origin);
        if others.all(|it| it.size.known().is_some_and(|count| count < guess.least)) {
            return Some(guessed(
                job,
                guess.least,
                &guess.origin,
                job.request.span,
                diagnostics,
            ));
        }
    }
    let counted = largest(asked);
    if counted.is_some() || *lacks_gpus {
        return counted;
    }

    let site = job.request.site;
    let default = configured(&site.defaults, |table| table.gpus);
    let from_step = job
        .demands
        .iter()
        .find(|demand| demand.need == Need::AnyGpus);
    let (source, span) = match (uncounted_gpus, from_step) {
        (Some(source), _) => (source.clone(), job.request.span),
        (None, Some(demand)) => (origin(demand), demand.span),
        (None, None) => return default,
    };
    let default = configured(&site.gpu_defaults, |table| table.gpus)
        .or(default.filter(|gpus| gpus.least > 0));
    default.or_else(|| Some(guessed(job, 1, &source, span, diagnostics)))
}

/// Jobs that share the reason for a guess share its warning.
fn guessed(
    job: &Job,
    count: u64,
    source: &str,
    span: Span,
    diagnostics: &mut Diagnostics,
) -> Asked {
    let amount = if count == 1 {
        "one".to_owned()
    } else {
        count.to_string()
    };
    let message = format!(
        "nothing says how many GPUs are needed ({source}), so the job gets {amount}, as a guess"
    );
    let help = match source
        .strip_prefix("runs-on ")
        .filter(|it| !it.contains("${{"))
    {
        Some(label) => {
            let table = heading("labels", label);
            format!("say how many in wf2slurm.toml, for example:\n\n{table}\ngpus = 4")
        }
        None => job.advice("gpus = 4"),
    };
    diagnostics.push_once(
        Diagnostic::new(Code::UnknownGpuCount, message)
            .at(span)
            .help(help),
    );
    Asked::new(
        Size::Known(count),
        format!("{source}; the count is a guess"),
    )
}

fn cpus(job: &Job, gpus: Option<&Asked>, default: Option<Asked>) -> Asked {
    if let Some(fixed) = job.runner.fixed(|table| table.cpus) {
        return fixed;
    }
    let mut asked = job.runner.cpus.clone();
    let by_labels = !asked.is_empty();
    let threads = threads(job).filter(|_| !by_labels && default.is_none());
    asked.extend(from_steps(job, |need| match need {
        Need::Cpus(count) => Some(count.clone()),
        _ => None,
    }));

    // What an srun asks for its own tasks does not feed GPUs that are there for something else.
    let srun_has_all_gpus = job.runner.gpus.is_empty()
        && !job
            .demands
            .iter()
            .any(|demand| !demand.through_srun && matches!(demand.need, Need::Workers(_)));
    let is_steps_own = |it: &&Demand| matches!(it.need, Need::Cpus(_)) && it.place == Place::Step;
    let takes_default = match gpus {
        Some(_) => asked.is_empty() || !srun_has_all_gpus,
        // A small srun in a script must not take the steps' CPUs away.
        None => !job.demands.iter().any(is_steps_own),
    };
    if !by_labels && takes_default {
        asked.push(default.unwrap_or_else(|| match gpus {
            Some(gpus) => Asked {
                size: gpus.size.times(&Size::Known(CPUS_PER_GPU)),
                least: gpus.least.saturating_mul(CPUS_PER_GPU),
                origin: format!("{CPUS_PER_GPU} per GPU"),
            },
            None => Asked::new(Size::Known(CPUS_WITHOUT_GPUS), "default"),
        }));
    }

    let has_gpu_each =
        |count: &Size| gpus.is_some_and(|gpus| gpus.size == *count && count.known().is_none());
    asked.extend(from_steps(job, |need| match need {
        Need::Tasks(count) | Need::Ranks(count) | Need::Workers(count) if !has_gpu_each(count) => {
            Some(count.clone())
        }
        _ => None,
    }));
    asked.extend(threads);
    let cpus = largest(asked).filter(|cpus| cpus.size != Size::Known(0));
    cpus.unwrap_or_else(|| Asked::new(Size::Known(CPUS_WITHOUT_GPUS), "default"))
}

/// The most workers or threads that a step starts. It can do with fewer CPUs, only slower.
fn threads(job: &Job) -> Option<Asked> {
    let wishes = job.demands.iter().filter_map(|demand| match demand.need {
        Need::Threads(count) if !demand.through_srun => Some((count, demand)),
        _ => None,
    });
    let (count, demand) = wishes.rev().max_by_key(|(count, _)| *count)?;
    let mut origin = origin(demand);
    if count > MOST_CPUS_FOR_THREADS {
        origin = format!("{origin}; capped at {MOST_CPUS_FOR_THREADS}");
    }
    Some(Asked::new(
        Size::Known(count.min(MOST_CPUS_FOR_THREADS)),
        origin,
    ))
}

fn from_steps(job: &Job, size: impl Fn(&Need) -> Option<Size>) -> Vec<Asked> {
    let asked = |demand: &&Demand| Some(Asked::new(size(&demand.need)?, origin(demand)));
    job.demands.iter().filter_map(asked).collect()
}

/// The first of the largest. A late size may be that, so it is the one that the origin names.
fn largest(asked: impl IntoIterator<Item = Asked>) -> Option<Asked> {
    let mut distinct: Vec<Asked> = Vec::new();
    for next in asked {
        if distinct.iter().all(|earlier| earlier.size != next.size) {
            distinct.push(next);
        }
    }
    // Each late size doubles the arithmetic, so the known ones are merged first.
    distinct.sort_by_key(|asked| asked.size.known().is_none());
    distinct.into_iter().reduce(|so_far, next| {
        let size = so_far.size.max(&next.size);
        Asked {
            least: so_far.least.max(next.least),
            origin: if size == so_far.size {
                so_far.origin
            } else {
                next.origin
            },
            size,
        }
    })
}
