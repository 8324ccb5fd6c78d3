//! Reads `scontrol show config` and `scontrol show partition`. `UNLIMITED` is no number, so no limit.

use std::collections::HashMap;

use crate::launch::Memory;
use crate::site::minutes_of;

type Fields<'a> = HashMap<&'a str, &'a str>;

#[derive(Default)]
pub struct Config {
    pub name: String,
    /// Whether each job must have an account.
    pub has_associations: bool,
    /// Without this, Slurm keeps the limits of a QOS or an association, and ignores them.
    pub enforces_limits: bool,
    /// Whether memory is handed out to jobs, as CPUs are.
    pub counts_memory: bool,
    pub memory: MemoryRules,
}

impl Config {
    pub fn read(answer: &str) -> Self {
        let pairs = answer.lines().filter_map(|line| line.split_once('='));
        let fields: Fields = pairs.map(|(key, it)| (key.trim(), it.trim())).collect();
        let text = |key| fields.get(key).copied().unwrap_or_default();
        let enforced = text("AccountingStorageEnforce");
        let selected = text("SelectTypeParameters").to_lowercase();
        Self {
            name: text("ClusterName").to_owned(),
            has_associations: enforced.contains("associations"),
            enforces_limits: enforced.contains("limits"),
            counts_memory: selected.contains("memory"),
            memory: MemoryRules::read(&fields),
        }
    }
}

pub struct PartitionRules {
    pub name: String,
    pub is_default: bool,
    pub max_minutes: Option<u64>,
    pub max_nodes: Option<u64>,
    /// The QOS whose limits hold for every job here.
    pub own_qos: Option<String>,
    pub qos: Access,
    pub accounts: Access,
    pub memory: MemoryRules,
}

impl PartitionRules {
    pub fn read(line: &str) -> Option<Self> {
        let words = line.split_whitespace();
        let fields: Fields = words.filter_map(|word| word.split_once('=')).collect();
        let text = |key| fields.get(key).copied();
        Some(Self {
            name: text("PartitionName")?.to_owned(),
            is_default: text("Default") == Some("YES"),
            max_minutes: text("MaxTime").and_then(minutes_of).map(u64::from),
            max_nodes: number(&fields, "MaxNodes"),
            own_qos: text("QoS").filter(|it| *it != "N/A").map(str::to_owned),
            qos: Access::read(text("AllowQos"), text("DenyQos")),
            accounts: Access::read(text("AllowAccounts"), text("DenyAccounts")),
            memory: MemoryRules::read(&fields),
        })
    }
}

/// Who may use a partition. The names have commas between them.
#[derive(PartialEq, Eq)]
pub enum Access {
    All,
    Only(String),
    AllBut(String),
}

impl Access {
    fn read(allowed: Option<&str>, denied: Option<&str>) -> Self {
        match (allowed.filter(|names| *names != "ALL"), denied) {
            (Some(names), _) => Self::Only(names.to_owned()),
            (None, Some(names)) => Self::AllBut(names.to_owned()),
            (None, None) => Self::All,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct MemoryRules {
    pub default: Option<Memory>,
    pub default_per_gpu: Option<u64>,
    pub max: Option<Memory>,
}

impl MemoryRules {
    fn read(fields: &Fields) -> Self {
        let either = |per_cpu, per_node| {
            let per_cpu = number(fields, per_cpu).map(Memory::PerCpu);
            per_cpu.or(number(fields, per_node).map(Memory::PerNode))
        };
        let mut for_gpus = fields.get("JobDefaults").unwrap_or(&"").split(',');
        let per_gpu = for_gpus.find_map(|it| it.strip_prefix("DefMemPerGPU=")?.parse().ok());
        Self {
            default: either("DefMemPerCPU", "DefMemPerNode"),
            default_per_gpu: per_gpu.or(number(fields, "DefMemPerGPU")),
            max: either("MaxMemPerCPU", "MaxMemPerNode"),
        }
    }

    pub fn or(self, other: Self) -> Self {
        Self {
            default: self.default.or(other.default),
            default_per_gpu: self.default_per_gpu.or(other.default_per_gpu),
            max: self.max.or(other.max),
        }
    }

    /// What a job gets that asks for none. Without a default, that is the most that it may have.
    pub fn given(self, has_gpus: bool) -> Memory {
        let per_gpu = self.default_per_gpu.filter(|_| has_gpus);
        let default = per_gpu.map(Memory::PerGpu).or(self.default);
        default.or(self.max).unwrap_or(Memory::WholeNode)
    }
}

fn number(fields: &Fields, key: &str) -> Option<u64> {
    fields.get(key)?.parse().ok().filter(|count| *count > 0)
}
