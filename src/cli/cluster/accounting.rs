//! Reads `sacctmgr`: the user's associations, and the limits of each QOS.

use std::collections::{BTreeMap, HashMap};

use crate::site::minutes_of;

// The last fields of these two are `MaxWall`, and then the bounds in the order of `Bound::ALL`.
pub const QOS_FIELDS: &str =
    "Name,Flags,MaxWall,MaxTRES,MaxTRESPerNode,GrpTRES,MaxTRESPU,MaxTRESPA,MinTRES";
pub const ASSOCIATION_FIELDS: &str =
    "Account,Partition,QOS,DefaultQOS,MaxWall,MaxTRES,MaxTRESPerNode,GrpTRES";
pub const PARENT_FIELDS: &str = "Account,ParentName";

const TOP_ACCOUNT: &str = "root";

#[derive(Default)]
pub struct Accounting {
    default_account: String,
    associations: Vec<Association>,
    qos: Vec<Qos>,
    parents: HashMap<String, String>,
}

pub struct Association {
    pub account: String,
    /// Empty if it is for every partition.
    partition: String,
    pub default_qos: String,
    pub limits: Limits,
}

pub struct Qos {
    pub name: String,
    flags: String,
    pub limits: Limits,
}

pub struct Limits {
    pub minutes: Option<u64>,
    /// By Slurm's names, such as `cpu` and `gres/gpu`. Memory is in megabytes.
    pub resources: BTreeMap<(Bound, String), u64>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Bound {
    PerJob,
    PerNode,
    Group,
    PerUser,
    PerAccount,
    Least,
}

impl Bound {
    const ALL: [Self; 6] = [
        Self::PerJob,
        Self::PerNode,
        Self::Group,
        Self::PerUser,
        Self::PerAccount,
        Self::Least,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::PerJob => "MaxTRESPerJob",
            Self::PerNode => "MaxTRESPerNode",
            Self::Group => "GrpTRES",
            Self::PerUser => "MaxTRESPerUser",
            Self::PerAccount => "MaxTRESPerAccount",
            Self::Least => "MinTRESPerJob",
        }
    }
}

impl Accounting {
    pub fn read(default_account: &str, associations: &str, qos: &str, parents: &str) -> Self {
        let parents = parents.lines().filter_map(|line| line.split_once('|'));
        let parents = parents.filter(|(_, parent)| !parent.is_empty());
        Self {
            default_account: default_account.trim().to_owned(),
            associations: associations.lines().filter_map(Association::read).collect(),
            qos: qos.lines().filter_map(Qos::read).collect(),
            parents: parents.map(|(it, up)| (it.into(), up.into())).collect(),
        }
    }

    /// The one under which a job runs. One for its partition comes first.
    pub fn association(&self, account: Option<&str>, partition: &str) -> Option<&Association> {
        let account = account.unwrap_or(&self.default_account);
        let find = |partition: &str| {
            let mut all = self.associations.iter();
            all.find(|it| it.account.eq_ignore_ascii_case(account) && it.partition == partition)
        };
        find(partition).or_else(|| find(""))
    }

    pub fn qos(&self, name: &str) -> Option<&Qos> {
        let mut all = self.qos.iter();
        all.find(|qos| qos.name.eq_ignore_ascii_case(name))
    }

    /// An account and all above it, unless the site keeps some of them private.
    pub fn lineage<'a>(&'a self, mut account: &'a str) -> Option<Vec<&'a str>> {
        let mut lineage = vec![account];
        while account != TOP_ACCOUNT {
            let parent = self.parents.get(account);
            account = parent.filter(|it| !lineage.contains(&it.as_str()))?;
            lineage.push(account);
        }
        Some(lineage)
    }
}

impl Association {
    fn read(line: &str) -> Option<Self> {
        let fields: Vec<&str> = line.split('|').collect();
        let [account, partition, allowed, default, ref limits @ ..] = fields[..] else {
            return None;
        };
        let default_qos = match default {
            "" if allowed.is_empty() || allowed.contains(',') => "normal",
            "" => allowed,
            name => name,
        };
        Some(Self {
            account: account.to_owned(),
            partition: partition.to_owned(),
            default_qos: default_qos.to_owned(),
            limits: Limits::read(limits)?,
        })
    }
}

impl Qos {
    fn read(line: &str) -> Option<Self> {
        let [name, flags, ref limits @ ..] = line.split('|').collect::<Vec<_>>()[..] else {
            return None;
        };
        let mut qos = Self {
            name: name.to_owned(),
            flags: flags.to_owned(),
            limits: Limits::read(limits)?,
        };
        // These are percentages, not amounts.
        if qos.has_flag("Relative") {
            qos.limits.resources.clear();
        }
        Some(qos)
    }

    pub fn has_flag(&self, flag: &str) -> bool {
        self.flags.split(',').any(|it| it == flag)
    }
}

impl Limits {
    fn read(fields: &[&str]) -> Option<Self> {
        let (time, lists) = fields.split_first()?;
        let mut resources = BTreeMap::new();
        for (bound, list) in Bound::ALL.into_iter().zip(lists) {
            for (name, text) in list.split(',').filter_map(|entry| entry.split_once('=')) {
                resources.extend(amount(name, text).map(|it| ((bound, name.to_owned()), it)));
            }
        }
        Some(Self {
            minutes: minutes_of(time).map(u64::from),
            resources,
        })
    }
}

/// Reads `16`, `64G` or `62.50G`.
fn amount(resource: &str, text: &str) -> Option<u64> {
    const UNITS: [&str; 6] = ["", "K", "M", "G", "T", "P"];
    let number = text.trim_end_matches(char::is_alphabetic);
    let mut power = UNITS.iter().position(|it| *it == &text[number.len()..])? as i32;
    if resource == "mem" && power > 0 {
        power -= 2;
    }
    Some((number.parse::<f64>().ok()? * 1024_f64.powi(power)).ceil() as u64)
}
