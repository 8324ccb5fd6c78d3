//! What a job asks Slurm for in the end: the user's flags, then its header, then the shell's defaults.

use std::collections::{BTreeMap, HashMap};

use crate::launch::{Memory, megabytes};
use crate::site::minutes_of;

/// The flags that matter here: the name, the letter, and the variable that holds a default.
const FLAGS: [(&str, &str, &str); 22] = [
    ("account", "A", "SBATCH_ACCOUNT"),
    ("clusters", "M", "SBATCH_CLUSTERS"),
    ("comment", "", ""),
    ("constraint", "C", "SBATCH_CONSTRAINT"),
    ("cpus-per-task", "c", ""),
    ("exclude", "x", ""),
    ("exclusive", "", "SBATCH_EXCLUSIVE"),
    ("gpus", "G", "SBATCH_GPUS"),
    ("gpus-per-node", "", "SBATCH_GPUS_PER_NODE"),
    ("gres", "", "SBATCH_GRES"),
    ("licenses", "L", ""),
    ("mem", "", "SBATCH_MEM_PER_NODE"),
    ("mem-per-cpu", "", "SBATCH_MEM_PER_CPU"),
    ("mem-per-gpu", "", "SBATCH_MEM_PER_GPU"),
    ("nodes", "N", ""),
    ("ntasks", "n", ""),
    ("ntasks-per-node", "", ""),
    ("partition", "p", "SBATCH_PARTITION"),
    ("qos", "q", "SBATCH_QOS"),
    ("reservation", "", "SBATCH_RESERVATION"),
    ("time", "t", "SBATCH_TIMELIMIT"),
    ("wckey", "", "SBATCH_WCKEY"),
];

/// Amounts by Slurm's names, such as `cpu` and `gres/gpu`. Memory is in megabytes.
pub type Amounts = BTreeMap<String, u64>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Variable,
    Header,
    UsersFlags,
}

#[derive(Clone, Default)]
pub struct Request {
    values: HashMap<&'static str, (String, Source)>,
    /// Variables that `make` keeps from sbatch, since they would beat the header.
    pub overruled: Vec<&'static str>,
    least_minutes: u64,
}

impl Request {
    pub fn new(
        header: &[String],
        spare_minutes: Option<u64>,
        users_flags: &[String],
        variable: impl Fn(&str) -> Option<String>,
    ) -> Self {
        let mut request = Self::default();
        let mut defaults = Vec::new();
        for (name, _, holder) in FLAGS.into_iter().filter(|flag| !flag.2.is_empty()) {
            if let Some(value) = variable(holder).filter(|value| !value.is_empty()) {
                request.set(name, &value, Source::Variable);
                defaults.push((name, holder));
            }
        }
        request.read(header, Source::Header);
        request.read(users_flags, Source::UsersFlags);

        defaults.retain(|(name, _)| request.source(name) != Some(Source::Variable));
        request.overruled = defaults.into_iter().map(|(_, holder)| holder).collect();
        let minutes = request.minutes().unwrap_or_default();
        request.least_minutes = match request.source("time") {
            Some(Source::Header) => spare_minutes.map_or(0, |spare| minutes.saturating_sub(spare)),
            _ => minutes,
        };
        request
    }

    fn read(&mut self, words: &[String], source: Source) {
        let mut words = words.iter().map(String::as_str);
        while let Some(word) = words.next() {
            let Some((name, attached)) = known_flag(word) else {
                continue;
            };
            let value = match name {
                "exclusive" => attached,
                _ => attached.or_else(|| words.next()),
            };
            self.set(name, value.unwrap_or_default(), source);
        }
    }

    /// One way to ask for memory replaces another, and so does one way to ask for GPUs.
    fn set(&mut self, name: &'static str, value: &str, source: Source) {
        let family = |name: &str, value: &str| match name.split('-').next() {
            Some("mem") => Some("memory"),
            Some("gpus") => Some("GPUs"),
            Some("gres") if value.contains("gpu") => Some("GPUs"),
            _ => None,
        };
        if let Some(ours) = family(name, value) {
            let values = &mut self.values;
            values.retain(|name, (value, _)| family(name, value) != Some(ours));
        }
        self.values.insert(name, (value.to_owned(), source));
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        Some(&self.values.get(name)?.0)
    }

    pub fn source(&self, name: &str) -> Option<Source> {
        Some(self.values.get(name)?.1)
    }

    /// Of a range such as `2-4`, the lower end.
    fn count(&self, name: &str) -> u64 {
        let count = self.get(name).and_then(|it| it.split('-').next());
        count.and_then(|it| it.parse().ok()).unwrap_or(1)
    }

    /// Slurm takes 0 for no limit at all.
    pub fn minutes(&self) -> Option<u64> {
        let minutes = minutes_of(self.get("time")?).filter(|minutes| *minutes > 0);
        minutes.map(u64::from)
    }

    /// The shortest time limit that would do.
    pub fn least_minutes(&self) -> u64 {
        self.least_minutes
    }

    pub fn nodes(&self) -> u64 {
        self.count("nodes")
    }

    pub fn memory(&self) -> Option<Memory> {
        let amount = |name| megabytes(self.get(name)?);
        match amount("mem") {
            Some(0) => Some(Memory::WholeNode),
            Some(amount) => Some(Memory::PerNode(amount)),
            None => (amount("mem-per-cpu").map(Memory::PerCpu))
                .or(amount("mem-per-gpu").map(Memory::PerGpu)),
        }
    }

    pub fn cpus_per_node(&self) -> u64 {
        let spread = self.count("ntasks") / self.nodes().max(1);
        let tasks = self.count("ntasks-per-node").max(spread);
        tasks.saturating_mul(self.count("cpus-per-task"))
    }

    pub fn gpus_per_node(&self) -> u64 {
        self.gres_per_node().get("gres/gpu").copied().unwrap_or(0)
    }

    /// A kind such as `gpu:a100` counts under its own name, and under `gpu`.
    pub fn gres_per_node(&self) -> Amounts {
        let entries = |name| self.get(name).into_iter().flat_map(|list| list.split(','));
        let gpus = |name| entries(name).map(|entry| read_gres(&format!("gpu:{entry}")));
        let spread = gpus("gpus").map(|(kind, count)| (kind, (count / self.nodes().max(1)).max(1)));
        let all = entries("gres").map(read_gres).chain(gpus("gpus-per-node"));

        let mut amounts = Amounts::new();
        for (kind, count) in all.chain(spread).filter(|(kind, _)| kind != "none") {
            let general = kind.split_once(':').map(|(name, _)| name);
            for name in general.into_iter().chain([kind.as_str()]) {
                let amount = amounts.entry(format!("gres/{name}")).or_default();
                *amount = amount.saturating_add(count);
            }
        }
        amounts
    }
}

/// The variables that hold a default for a job's size.
pub fn size_variables<'a>() -> impl Iterator<Item = &'a str> {
    let is_size = |name: &str| {
        ["mem", "gpus", "gres", "exclusive"]
            .iter()
            .any(|it| name.starts_with(it))
    };
    let sizes = FLAGS.into_iter().filter(move |(name, ..)| is_size(name));
    sizes.map(|(.., variable)| variable)
}

/// The flag's long name, and its value if that is in the same word.
fn known_flag(word: &str) -> Option<(&'static str, Option<&str>)> {
    FLAGS.into_iter().find_map(|(name, letter, _)| {
        let value = match word.strip_prefix("--") {
            Some(long) if long == name => None,
            Some(long) => Some(long.strip_prefix(name)?.strip_prefix('=')?),
            None if letter.is_empty() => return None,
            None => Some(word.strip_prefix('-')?.strip_prefix(letter)?).filter(|it| !it.is_empty()),
        };
        Some((name, value))
    })
}

/// Reads `NAME[:TYPE][:COUNT]`.
fn read_gres(entry: &str) -> (String, u64) {
    let counted = entry.rsplit_once(':');
    let counted = counted.and_then(|(kind, count)| Some((kind, count.parse().ok()?)));
    let (kind, count) = counted.unwrap_or((entry, 1));
    (kind.to_owned(), count)
}
