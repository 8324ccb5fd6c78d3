//! Finds the limits under which a job would wait for ever. `sbatch --test-only` passes most of them.

#[cfg(test)]
mod tests;

use indexmap::IndexMap;

use super::memory;
use super::request::{Amounts, Request};
use crate::cli::cluster::{Access, Association, Bound, Cluster, Limits, PartitionRules, Qos};
use crate::cli::words::{counted, memory_size};
use crate::launch::Memory;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Obstacle {
    /// What is asked for, and the limit that forbids it.
    pub what: String,
    /// The key of the config that asks.
    pub key: &'static str,
    /// The key that chooses where the limit holds.
    pub other_key: &'static str,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TimeLimit {
    pub minutes: u64,
    pub name: String,
    key: &'static str,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Verdict {
    Fits,
    /// `make` asks for this time in place of the header's.
    FitsIn(TimeLimit),
    Never(Vec<Obstacle>),
}

/// A job with several partitions needs only one of them.
pub fn judge(request: &Request, cluster: &Cluster) -> Verdict {
    let partitions = cluster.rules_of(request.get("partition")).into_iter();
    let verdicts = partitions.map(|partition| Place::new(request, cluster, partition).judge());
    let best = verdicts.rev().max_by_key(|verdict| match verdict {
        Verdict::Fits => u64::MAX,
        Verdict::FitsIn(limit) => limit.minutes,
        Verdict::Never(_) => 0,
    });
    best.unwrap_or(Verdict::Fits)
}

/// A request in one partition, with the QOS and the association that it would have there.
struct Place<'a> {
    request: &'a Request,
    cluster: &'a Cluster,
    partition: &'a PartitionRules,
    association: Option<&'a Association>,
    qos: Option<&'a Qos>,
}

/// A QOS or an association.
struct Holder<'a> {
    name: String,
    key: &'static str,
    limits: &'a Limits,
}

impl<'a> Place<'a> {
    fn new(request: &'a Request, cluster: &'a Cluster, partition: &'a PartitionRules) -> Self {
        let accounting = &cluster.accounting;
        let association = accounting.association(request.get("account"), &partition.name);
        let default_qos = association.map(|it| it.default_qos.as_str());
        let qos = request.get("qos").or(default_qos);
        Self {
            request,
            cluster,
            partition,
            association,
            qos: qos.and_then(|name| accounting.qos(name)),
        }
    }

    fn judge(&self) -> Verdict {
        let asked = self.request.minutes().unwrap_or_default();
        let least = self.request.least_minutes();
        let limit = self.time_limit().filter(|limit| limit.minutes < asked);

        let mut obstacles = Vec::new();
        if let Some(limit) = limit.as_ref().filter(|limit| limit.minutes < least) {
            let [least, most] = [least, limit.minutes].map(|it| amount_of("time", it));
            obstacles.push(Obstacle {
                what: format!("asks for {least}, but {} is {most}", limit.name),
                key: "time",
                other_key: limit.key,
            });
        }
        obstacles.extend(self.barred_qos());
        obstacles.extend(self.barred_account());
        obstacles.extend(self.too_large_for_partition());
        obstacles.extend(self.outside_bounds());
        match limit {
            _ if !obstacles.is_empty() => Verdict::Never(obstacles),
            Some(limit) => Verdict::FitsIn(limit),
            None => Verdict::Fits,
        }
    }

    /// For each limit, the first of these that sets it decides, even if a later one is stricter.
    fn holders(&self) -> Vec<Holder<'a>> {
        if !self.cluster.config.enforces_limits {
            return Vec::new();
        }
        let of_qos = |qos: &'a Qos, key| Holder {
            name: format!("the QOS `{}`", qos.name),
            key,
            limits: &qos.limits,
        };
        let partitions_qos = self.partition.own_qos.as_ref();
        let partitions_qos = partitions_qos.and_then(|name| self.cluster.accounting.qos(name));
        let mut holders = Vec::from_iter(partitions_qos.map(|qos| {
            let mut holder = of_qos(qos, "partition");
            holder.name += &format!(" of the partition `{}`", self.partition.name);
            holder
        }));
        holders.extend(self.qos.map(|qos| of_qos(qos, "qos")));
        if self.qos_has("OverPartQOS") {
            holders.reverse();
        }
        holders.extend(self.association.map(|association| Holder {
            name: format!("your association with `{}`", association.account),
            key: "account",
            limits: &association.limits,
        }));
        holders
    }

    fn qos_has(&self, flag: &str) -> bool {
        self.qos.is_some_and(|qos| qos.has_flag(flag))
    }

    fn of_partition(&self, limit: &str) -> String {
        format!("{limit} of the partition `{}`", self.partition.name)
    }

    fn time_limit(&self) -> Option<TimeLimit> {
        let minutes = self.partition.max_minutes;
        let minutes = minutes.filter(|_| !self.qos_has("PartitionTimeLimit"));
        let of_partition = minutes.map(|minutes| TimeLimit {
            minutes,
            name: self.of_partition("MaxTime"),
            key: "partition",
        });
        let of_holder = self.holders().into_iter().find_map(|holder| {
            Some(TimeLimit {
                minutes: holder.limits.minutes?,
                name: format!("MaxWall of {}", holder.name),
                key: holder.key,
            })
        });
        let limits = of_partition.into_iter().chain(of_holder);
        limits.min_by_key(|limit| limit.minutes)
    }

    fn barred_qos(&self) -> Option<Obstacle> {
        let names = [self.qos?.name.as_str()];
        self.barred(&self.partition.qos, &names, ["QOS", "Qos", "qos"])
    }

    /// What a partition says of an account holds for those under it too.
    fn barred_account(&self) -> Option<Obstacle> {
        let accounting = &self.cluster.accounting;
        let names = accounting.lineage(&self.association?.account)?;
        let words = ["account", "Accounts", "account"];
        self.barred(&self.partition.accounts, &names, words)
    }

    fn barred(
        &self,
        access: &Access,
        names: &[&str],
        words: [&'static str; 3],
    ) -> Option<Obstacle> {
        let [noun, setting, key] = words;
        let is_ours = |listed: &str| names.iter().any(|name| name.eq_ignore_ascii_case(listed));
        let (verb, list) = match access {
            Access::Only(list) if !list.split(',').any(is_ours) => ("Allow", list),
            Access::AllBut(list) if list.split(',').any(is_ours) => ("Deny", list),
            _ => return None,
        };
        let limit = self.of_partition(&format!("{verb}{setting}"));
        Some(Obstacle {
            what: format!("has the {noun} `{}`, but {limit} is {list}", names[0]),
            key,
            other_key: "partition",
        })
    }

    fn too_large_for_partition(&self) -> Vec<Obstacle> {
        let exceeds = |resource, asked: Option<u64>, limit, most: Option<u64>| {
            let (asked, most) = asked.zip(most).filter(|(asked, most)| asked > most)?;
            let limit = self.of_partition(limit);
            Some(obstacle(resource, asked, &limit, most, "partition"))
        };
        let most_nodes = self.partition.max_nodes;
        let most_nodes = most_nodes.filter(|_| !self.qos_has("PartitionMaxNodes"));
        // Under MaxMemPerCPU, Slurm adds CPUs instead.
        let most_memory = match self.cluster.memory_in(self.partition).max {
            Some(Memory::PerNode(most)) => Some(most),
            _ => None,
        };
        let memory = self.request.memory();
        let memory = memory.and_then(|memory| memory::per_node(memory, self.request));
        let found = [
            exceeds("node", Some(self.request.nodes()), "MaxNodes", most_nodes),
            exceeds("mem", memory, "MaxMemPerNode", most_memory),
        ];
        found.into_iter().flatten().collect()
    }

    /// A bound on all of a user's or a group's jobs stops one that exceeds it alone.
    fn outside_bounds(&self) -> Vec<Obstacle> {
        let holders = self.holders();
        let mut bounds = IndexMap::new();
        for holder in &holders {
            for (kind, amount) in &holder.limits.resources {
                bounds.entry(kind).or_insert((*amount, holder));
            }
        }

        let per_node = self.per_node();
        let mut obstacles = Vec::new();
        for ((bound, resource), (limit, holder)) in bounds {
            let asked = match per_node.get(resource) {
                Some(amount) if *bound == Bound::PerNode => *amount,
                Some(amount) => amount.saturating_mul(self.request.nodes()),
                None if resource == "gres/gpu" => 0,
                None => continue,
            };
            let is_outside = match bound {
                Bound::Least => asked < limit,
                _ => asked > limit,
            };
            if is_outside {
                let name = format!("{} of {}", bound.name(), holder.name);
                obstacles.push(obstacle(resource, asked, &name, limit, holder.key));
            }
        }
        obstacles
    }

    fn per_node(&self) -> Amounts {
        let mut amounts = self.request.gres_per_node();
        amounts.insert("node".to_owned(), 1);
        amounts.insert("cpu".to_owned(), self.request.cpus_per_node());
        let memory = memory::least_per_node(self.request, self.cluster, self.partition);
        amounts.extend(memory.map(|megabytes| ("mem".to_owned(), megabytes)));
        amounts
    }
}

fn obstacle(resource: &str, asked: u64, name: &str, limit: u64, place: &'static str) -> Obstacle {
    let [asked, limit] = [asked, limit].map(|amount| amount_of(resource, amount));
    Obstacle {
        what: format!("would take {asked}, but {name} is {limit}"),
        key: match resource {
            "node" => "nodes",
            "cpu" => "cpus",
            "mem" => "mem",
            "gres/gpu" => "gpus",
            _ => "gres",
        },
        other_key: place,
    }
}

pub fn amount_of(resource: &str, amount: u64) -> String {
    let noun = match resource {
        "time" => "minute",
        "node" => "node",
        "cpu" => "CPU",
        "gres/gpu" => "GPU",
        "mem" => return format!("{} of memory", memory_size(amount)),
        other => return format!("{amount} of {other}"),
    };
    counted(amount as usize, noun)
}
