//! Drafts `[defaults]` and `[defaults.gpu]`. A line is switched on only where the cluster's default would not do.

use crate::cli::cluster::{Cluster, Partition};
use crate::cli::words::memory_size;
use crate::launch::Memory;
use crate::site::toml_text;

/// What GitHub's standard runner has.
const CPUS_OF_A_SMALL_JOB: u64 = 4;
const GITHUBS_MINUTES: u32 = 360;

pub fn defaults(cluster: &Cluster) -> Vec<String> {
    let mut lines = vec!["[defaults] ## Every job.".to_owned()];
    lines.extend(allocation(cluster, false));
    lines.push("# account = \"my-project\"".to_owned());
    lines.push("# modules = [\"cuda\"]".to_owned());
    lines
}

pub fn gpu_defaults(cluster: &Cluster) -> Vec<String> {
    let mut lines = vec!["[defaults.gpu] ## Jobs that end up with GPUs.".to_owned()];
    lines.extend(allocation(cluster, true));
    lines
}

fn allocation(cluster: &Cluster, for_gpus: bool) -> Vec<String> {
    let all = cluster.partitions.iter();
    let choices: Vec<&Partition> = all.filter(|it| it.has_gpus || !for_gpus).collect();
    let example = if for_gpus { "gpu" } else { "cpu" };
    let default = choices.iter().find(|partition| partition.is_default);
    let by_name = choices.iter().find(|partition| partition.name == example);
    let Some(chosen) = default.or(by_name).or(choices.first()) else {
        return vec![format!("# partition = \"{example}\"")];
    };

    let names: Vec<&str> = choices.iter().map(|it| it.name.as_str()).collect();
    let mut lines = vec![format!(
        "{}partition = {} ## sinfo lists {}.",
        switch(for_gpus && default.is_none()),
        toml_text(&chosen.name),
        names.join(", ")
    )];
    lines.extend(memory(cluster, chosen, for_gpus));
    lines.extend(time(chosen));
    lines
}

fn switch(is_on: bool) -> &'static str {
    if is_on { "" } else { "# " }
}

/// A share that leaves the node's other CPUs or GPUs usable, on the nodes that have the least.
fn memory(cluster: &Cluster, partition: &Partition, for_gpus: bool) -> Option<String> {
    let shares = partition.nodes.iter().filter_map(|node| match for_gpus {
        true => node.megabytes.checked_div(node.gpus),
        false => Some(node.megabytes * CPUS_OF_A_SMALL_JOB / node.cpus.max(CPUS_OF_A_SMALL_JOB)),
    });
    // A site that does not count memory may list 1 MB for each node.
    let gigabytes = Some(shares.min()? / 1024).filter(|amount| *amount > 0)?;
    let unit = match for_gpus {
        true => "one GPU".to_owned(),
        false => format!("{CPUS_OF_A_SMALL_JOB} CPUs"),
    };
    let is_needed = takes_whole_node(cluster, Some(&partition.name), for_gpus);
    let why = match is_needed {
        true => " Without it, a job takes a whole node.",
        false => "",
    };
    // GPU jobs would otherwise inherit the share of a few CPUs.
    let is_on = is_needed || takes_whole_node(cluster, None, false);
    Some(format!(
        "{}mem = \"{}\" ## Per node: the share of {unit} in {}.{why}",
        switch(is_on),
        memory_size(gigabytes * 1024),
        partition.name
    ))
}

fn takes_whole_node(cluster: &Cluster, partition: Option<&str>, has_gpus: bool) -> bool {
    let mut rules = cluster.rules_of(partition).into_iter();
    cluster.config.counts_memory
        && rules.any(|it| cluster.memory_in(it).given(has_gpus) == Memory::WholeNode)
}

/// It stays off, since `make` fits a time that nobody chose to the limit.
fn time(partition: &Partition) -> Option<String> {
    let limit = partition.max_minutes?;
    Some(format!(
        "# time = {} ## Minutes, for jobs without timeout-minutes. {} allows {limit}.",
        limit.min(GITHUBS_MINUTES),
        partition.name
    ))
}
