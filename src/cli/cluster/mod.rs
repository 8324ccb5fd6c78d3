//! What a cluster allows, and what it gives by default. Only this file asks; the others read answers.

mod accounting;
mod listing;
#[cfg(test)]
pub mod recorded;
mod settings;

pub use self::accounting::{Accounting, Association, Bound, Limits, Qos};
pub use self::listing::Partition;
pub use self::settings::{Access, Config, MemoryRules, PartitionRules};
use super::machine::{ask, ask_cluster};

#[derive(Default)]
pub struct Cluster {
    pub config: Config,
    pub rules: Vec<PartitionRules>,
    pub partitions: Vec<Partition>,
    pub accounting: Accounting,
    /// Why a part of this is missing.
    pub gap: Option<String>,
}

impl Cluster {
    /// Asks the cluster of this name, or else this machine's.
    pub fn ask(name: Option<&str>) -> Self {
        let mut cluster = Self {
            partitions: partitions(name),
            ..Self::default()
        };
        cluster.gap = cluster.fill(name).err();
        cluster
    }

    fn fill(&mut self, name: Option<&str>) -> Result<(), String> {
        let scontrol = |arguments: &[&str]| ask_cluster("scontrol", name, arguments);
        self.config = Config::read(&scontrol(&["show", "config"])?);
        let rules = scontrol(&["--all", "--oneliner", "show", "partition"])?;
        self.rules = rules.lines().filter_map(PartitionRules::read).collect();
        if self.config.has_associations {
            self.accounting = self.ask_accounting()?;
        }
        Ok(())
    }

    fn ask_accounting(&self) -> Result<Accounting, String> {
        let show = |what: &[&str], fields: &str| {
            let format = format!("format={fields}");
            let start = ["sacctmgr", "--noheader", "--parsable2", "show"];
            ask(&[&start, what, &[&format]].concat(), "")
        };
        let user = ask(&["id", "--user", "--name"], "")?;
        let of_user = format!("user={user}");
        let here = format!("cluster={}", self.config.name);
        // This list is long on a large site, so it is asked for only where it matters.
        let parents = match self.rules.iter().all(|it| it.accounts == Access::All) {
            true => String::new(),
            false => show(&["assoc", &here], accounting::PARENT_FIELDS)?,
        };
        Ok(Accounting::read(
            &show(&["user", &user, &here], "DefaultAccount")?,
            &show(&["assoc", &here, &of_user], accounting::ASSOCIATION_FIELDS)?,
            &show(&["qos"], accounting::QOS_FIELDS)?,
            &parents,
        ))
    }

    /// The partitions in a value of `--partition`, or the default one.
    pub fn rules_of(&self, names: Option<&str>) -> Vec<&PartitionRules> {
        let is_meant = |rules: &&PartitionRules| match names {
            Some(names) => names.split(',').any(|name| name == rules.name),
            None => rules.is_default,
        };
        self.rules.iter().filter(is_meant).collect()
    }

    /// A partition's own rules for memory, with the cluster's where it has none.
    pub fn memory_in(&self, partition: &PartitionRules) -> MemoryRules {
        partition.memory.or(self.config.memory)
    }
}

/// The partitions that are up. There are none where there is no Slurm.
pub fn partitions(cluster: Option<&str>) -> Vec<Partition> {
    let answer = ask_cluster(
        "sinfo",
        cluster,
        &["--noheader", "--exact", listing::FORMAT],
    );
    listing::read(&answer.unwrap_or_default())
}
