//! The memory that a job gets, also where it asks for none.

use super::request::Request;
use crate::cli::cluster::{Cluster, PartitionRules};
use crate::cli::words::memory_size;
use crate::launch::Memory;

/// With less, installing and importing a large library can run out.
const SMALL_MEGABYTES: u64 = 4 * 1024;

/// What is wrong with the site's default, for a job that depends on it.
pub fn doubt(request: &Request, cluster: &Cluster) -> Option<String> {
    if request.memory().is_some() || !cluster.config.counts_memory {
        return None;
    }
    let partition = *cluster.rules_of(request.get("partition")).first()?;
    let name = &partition.name;
    match per_node(given(request, cluster, partition), request) {
        None if request.get("exclusive").is_none() => Some(format!(
            "the partition `{name}` has no default for memory, so a job takes all of a node's"
        )),
        Some(megabytes) if megabytes < SMALL_MEGABYTES => Some(format!(
            "by default the partition `{name}` gives such a job only {} of memory",
            memory_size(megabytes)
        )),
        _ => None,
    }
}

/// In megabytes. For all of a node, that is the memory of the partition's smallest.
pub fn least_per_node(
    request: &Request,
    cluster: &Cluster,
    partition: &PartitionRules,
) -> Option<u64> {
    if !cluster.config.counts_memory {
        return None;
    }
    per_node(given(request, cluster, partition), request).or_else(|| {
        let mut listed = cluster.partitions.iter();
        let listed = listed.find(|it| it.name == partition.name)?;
        listed.nodes.iter().map(|node| node.megabytes).min()
    })
}

/// In megabytes, unless it is all of a node.
pub fn per_node(memory: Memory, request: &Request) -> Option<u64> {
    match memory {
        Memory::PerNode(amount) => Some(amount),
        Memory::PerCpu(amount) => Some(amount.saturating_mul(request.cpus_per_node())),
        Memory::PerGpu(amount) => Some(amount.saturating_mul(request.gpus_per_node())),
        Memory::WholeNode => None,
    }
}

fn given(request: &Request, cluster: &Cluster, partition: &PartitionRules) -> Memory {
    let rules = cluster.memory_in(partition);
    let default = rules.given(request.gpus_per_node() > 0);
    request.memory().unwrap_or(default)
}
