//! Reads `sinfo`: the partitions that are up, and their nodes.

use crate::site::minutes_of;

pub const FORMAT: &str = "--format=%P|%a|%G|%l|%m|%c";

pub struct Partition {
    pub name: String,
    pub is_default: bool,
    pub has_gpus: bool,
    pub max_minutes: Option<u32>,
    pub nodes: Vec<NodeKind>,
}

pub struct NodeKind {
    pub megabytes: u64,
    pub cpus: u64,
    pub gpus: u64,
}

/// A partition has a line for each kind of node in it.
pub fn read(listing: &str) -> Vec<Partition> {
    let mut partitions: Vec<Partition> = Vec::new();
    for line in listing.lines() {
        let [marked, "up", gres, ref sizes @ ..] = line.split('|').collect::<Vec<_>>()[..] else {
            continue;
        };
        let name = marked.trim_end_matches('*');
        let gpus = count_gpus(gres);
        let kind = NodeKind::read(sizes, gpus);
        match partitions.iter_mut().find(|known| known.name == name) {
            Some(known) => {
                known.has_gpus |= gpus > 0;
                known.nodes.extend(kind);
            }
            None => partitions.push(Partition {
                name: name.to_owned(),
                is_default: marked != name,
                has_gpus: gpus > 0,
                max_minutes: sizes.first().and_then(|time| minutes_of(time)),
                nodes: Vec::from_iter(kind),
            }),
        }
    }
    partitions
}

impl NodeKind {
    fn read(sizes: &[&str], gpus: u64) -> Option<Self> {
        let [_, memory, cpus] = sizes else {
            return None;
        };
        Some(Self {
            megabytes: memory.parse().ok()?,
            cpus: cpus.parse().ok()?,
            gpus,
        })
    }
}

/// The GPUs in a list such as `gpu:a100:4(S:0,1),tmp:100G`.
fn count_gpus(gres: &str) -> u64 {
    let count = |entry: &str| {
        let entry = entry.strip_prefix("gpu:")?.split('(').next()?;
        Some(entry.rsplit(':').next()?.parse().unwrap_or(1))
    };
    gres.split(',').filter_map(count).sum()
}
