//! Reads a script's `#SBATCH` lines.

use std::collections::BTreeMap;

#[derive(Debug)]
pub struct Header(BTreeMap<String, String>);

impl Header {
    pub fn of(script: &str) -> Self {
        let is_header = |line: &&str| line.trim().is_empty() || line.starts_with('#');
        let flags = script
            .lines()
            .take_while(is_header)
            .filter_map(|line| line.strip_prefix("#SBATCH "))
            .flat_map(|line| shlex::split(line).expect("a header's quotes are closed"));
        let entries = flags.map(|flag| {
            let (name, value) = flag.split_once('=').unwrap_or((&flag, ""));
            (name.trim_start_matches('-').to_owned(), value.to_owned())
        });
        Self(entries.collect())
    }

    /// The value of a flag, by its name without dashes. It is empty for a flag that takes none.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    /// Nodes, and GPUs per node.
    pub fn shape(&self) -> (u32, u32) {
        let count = |value: &str| {
            let last = value.rsplit(':').next().unwrap_or(value);
            last.parse().expect("the value ends in a count")
        };
        (
            self.get("nodes").map_or(1, count),
            self.get("gres").map_or(0, count),
        )
    }
}
