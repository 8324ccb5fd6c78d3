//! What Slurm 26.05 answered on a site with accounting. Its nodes have 64 CPUs, 1 TB and 8 GPUs.

use super::{Accounting, Cluster, Config, PartitionRules, listing};

pub fn cluster() -> Cluster {
    cluster_with(&[])
}

/// The same, with each of these texts replaced by another in every answer.
pub fn cluster_with(changes: &[(&str, &str)]) -> Cluster {
    let changed = |answer: &str| {
        let change = |text: String, (old, new): &(&str, &str)| text.replace(old, new);
        changes.iter().fold(answer.to_owned(), change)
    };
    let rules = changed(include_str!("partitions.txt"));
    Cluster {
        config: Config::read(&changed(include_str!("config.txt"))),
        rules: rules.lines().filter_map(PartitionRules::read).collect(),
        partitions: listing::read(&changed(include_str!("sinfo.txt"))),
        accounting: Accounting::read(
            "ml",
            &changed(include_str!("associations.txt")),
            &changed(include_str!("qos.txt")),
            &changed(include_str!("parents.txt")),
        ),
        gap: None,
    }
}
