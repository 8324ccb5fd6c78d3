//! The flags that are not counts. Names follow defaults, then steps, then labels, then `[jobs]`.

use super::header::Header;
use super::sizes::Sizes;
use super::{Job, memory, origin, runner};
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::expr::{Part, Template};
use crate::launch::{Demand, Need, Value};
use crate::site::JobSettings;

/// The names that have a key in the config, in the order of the header.
const KEYS: [&str; 4] = ["partition", "account", "qos", "constraint"];

pub fn add_names(
    job: &Job,
    defaults: &[&JobSettings],
    header: &mut Header,
    diagnostics: &mut Diagnostics,
) {
    for table in defaults {
        add_table(table, header);
    }
    for demand in job.demands.iter().rev() {
        if let Need::Flag(name, value) = &demand.need
            && !is_configured(job, name)
        {
            add_step_flag(job, demand, name, value, header, diagnostics);
        }
    }
    for table in job.runner.own_tables() {
        add_table(table, header);
    }
}

/// Adds memory and the config's own `sbatch` flags, which may replace any line above them.
pub fn add_extras(job: &Job, defaults: &[&JobSettings], sizes: &Sizes, header: &mut Header) {
    let set_by_step = |flag: &str| {
        let name = flag.trim_start_matches('-').split('=').next();
        let sets = |demand: &&Demand| matches!(&demand.need, Need::Flag(set, value) if Some(*set) == name && !value.has_unknown());
        job.demands.iter().any(sets)
    };
    for table in defaults {
        for flag in table.sbatch.iter().filter(|flag| !set_by_step(&flag.value)) {
            header.set(flag.value.clone(), &runner::origin(table));
        }
    }
    memory::add_per_node(job, sizes, header);
    memory::add_per_unit(job, header);
    for table in job.runner.own_tables() {
        for flag in &table.sbatch {
            header.set(flag.value.clone(), &runner::origin(table));
        }
    }
}

/// The start of `--gres`, up to its count of GPUs, and where the kind came from if not from the count.
pub fn gres(job: &Job, defaults: &[&JobSettings]) -> (String, Option<String>) {
    let from_table = |table: &JobSettings| Some((table.gres.clone()?, Some(runner::origin(table))));
    let from_steps = job.demands.iter().find_map(|demand| match &demand.need {
        Need::GpuKind(kind) => Some((kind.clone(), None)),
        _ => None,
    });
    let kind = job
        .runner
        .own_tables()
        .rev()
        .find_map(from_table)
        .or(from_steps);
    let kind = kind.or_else(|| defaults.iter().rev().copied().find_map(from_table));
    let of_runner = job.runner.gres.clone();
    let of_runner = of_runner.map(|(kind, origin)| (kind.to_owned(), Some(origin)));
    kind.or(of_runner).unwrap_or(("gpu".to_owned(), None))
}

/// A partition that is there for every job tells nothing of this one's nodes.
pub fn chooses_nodes(job: &Job, defaults: &[&JobSettings]) -> bool {
    let chooses = |table| ["constraint", "partition", "nodelist"].map(|name| has(table, name));
    defaults.iter().any(|table| has(table, "constraint"))
        || job.runner.own_tables().flat_map(chooses).any(|has| has)
}

/// Two sruns that one allocation cannot serve, and what they differ in.
pub fn conflict<'a>(job: &Job<'a>) -> Option<(&'a Demand, String)> {
    let named = |demand: &&'a Demand| match &demand.need {
        Need::Flag(name, value) if !value.has_unknown() => Some((*name, *demand)),
        Need::GpuKind(_) => Some(("gres", *demand)),
        _ => None,
    };
    let mut first = indexmap::IndexMap::new();
    let mut named = job.demands.iter().filter_map(named);
    let (name, demand) = named.find(|(name, demand)| {
        **first.entry(*name).or_insert(&demand.need) != demand.need && !is_configured(job, name)
    })?;
    Some((demand, format!("an earlier one has another `--{name}`")))
}

fn add_table(table: &JobSettings, header: &mut Header) {
    for name in KEYS {
        if let Some(value) = key(table, name) {
            header.set(format!("--{name}={value}"), &runner::origin(table));
        }
    }
}

fn add_step_flag(
    job: &Job,
    demand: &Demand,
    name: &str,
    value: &Value,
    header: &mut Header,
    diagnostics: &mut Diagnostics,
) {
    match value.text() {
        Some("") => header.set(format!("--{name}"), &origin(demand)),
        Some(text) => header.set(format!("--{name}={text}"), &origin(demand)),
        None if !value.has_unknown() => {
            let start = [Part::Text(format!("--{name}="))].into_iter();
            let flag: Template = start
                .chain(value.template("").parts().iter().cloned())
                .collect();
            header.set_late(name, flag);
        }
        None => {
            let site = job.request.site;
            if [&site.defaults, &site.gpu_defaults]
                .iter()
                .any(|table| has(table, name))
            {
                return;
            }
            let setting = match KEYS.contains(&name) || name == "mem" {
                true => format!("{name} = \"…\""),
                false => format!("sbatch = [\"--{name}=…\"]"),
            };
            let message = format!(
                "the value of `{}` is known only when it runs, so the job goes without it",
                demand.source
            );
            let warning = Diagnostic::new(Code::UnknownSrunValue, message);
            diagnostics.push(warning.at(demand.span).help(job.advice(&setting)));
        }
    }
}

/// Whether a table that overrides the steps has this flag.
fn is_configured(job: &Job, name: &str) -> bool {
    job.runner.own_tables().any(|table| has(table, name))
}

pub fn has(table: &JobSettings, name: &str) -> bool {
    let is_it = |flag: &str| flag.trim_start_matches('-').split('=').next() == Some(name);
    key(table, name).is_some() || table.sbatch.iter().any(|flag| is_it(&flag.value))
}

fn key<'a>(table: &'a JobSettings, name: &str) -> Option<&'a String> {
    match name {
        "partition" => table.partition.as_ref(),
        "account" => table.account.as_ref(),
        "qos" => table.qos.as_ref(),
        "constraint" => table.constraint.as_ref(),
        "gres" => table.gres.as_ref(),
        "mem" => table.mem.as_ref(),
        _ => None,
    }
}
