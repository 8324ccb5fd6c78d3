//! The `#SBATCH` lines of one job. A later flag replaces an earlier one of the same name,
//! and a later request for GPUs replaces an earlier one of any name.

use indexmap::IndexMap;

use super::gpu_flag::{GpuFlag, Per, without_gpus};
use crate::expr::Template;
use crate::launch::Size;

/// One line of the header.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Directive {
    /// As sbatch's command line takes it. [`Directive::quoted`] is for the header.
    pub flag: String,
    /// Where the value came from, on one line.
    pub origin: String,
}

impl Directive {
    /// The flag as it must follow `#SBATCH`, where a blank is fatal and a `#` starts a comment.
    pub fn quoted(&self) -> String {
        let is_plain = |c: char| !c.is_whitespace() && !"\"'\\#".contains(c);
        match self.flag.split_once('=') {
            Some((name, value)) if !value.chars().all(is_plain) => {
                let escaped = value.replace('\\', "\\\\").replace('"', "\\\"");
                format!("{name}=\"{escaped}\"")
            }
            _ => self.flag.clone(),
        }
    }
}

/// What a whole header comes to. A late count has its stand-in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gpus {
    NotAsked,
    PerNode(u64),
    Uncounted,
}

#[derive(Default)]
pub struct Header {
    lines: IndexMap<String, (Option<Directive>, Option<Template>)>,
}

impl Header {
    pub fn set(&mut self, flag: String, origin: &str) {
        if GpuFlag::read(&flag).is_some() {
            self.take_back_gpus(&family(&flag));
        }
        let directive = directive(&flag, origin);
        self.lines.insert(family(&flag), (Some(directive), None));
    }

    /// Sets a flag whose value is known when the job is submitted.
    pub fn set_late(&mut self, name: &str, flag: Template) {
        self.lines.insert(family(name), (None, Some(flag)));
    }

    /// Sets the flag that is `start` and then a size. The header has `stand_in` for a late one.
    pub fn set_size(&mut self, start: &str, size: &Size, stand_in: u64, origin: &str) {
        if let Some(count) = size.known() {
            return self.set(format!("{start}{count}"), origin);
        }
        let origin = format!("{origin}; make sets the real value");
        let directive = directive(&format!("{start}{stand_in}"), &origin);
        let late = Template::parse(&format!("{}{size}", Template::literal(start))).ok();
        self.lines.insert(family(start), (Some(directive), late));
    }

    /// Adds what the request for GPUs needs beside it, and says how many each node then has.
    pub fn complete_gpus(&mut self) -> Gpus {
        let directives = self.lines.values().flat_map(|(directive, _)| directive);
        let flags = Vec::from_iter(directives.map(|it| it.flag.clone()));
        let Some(asked) = flags.iter().find_map(|flag| GpuFlag::read(flag)) else {
            return Gpus::NotAsked;
        };
        let per_node = asked.count.and_then(|count| match asked.per {
            Per::Node => Some(count),
            Per::Job => self.spread_evenly(asked.card, count),
            Per::Task => Some(self.settle_tasks_per_node()?.saturating_mul(count)),
            Per::Socket => None,
        });
        per_node.map_or(Gpus::Uncounted, Gpus::PerNode)
    }

    /// Launchers start as many workers on each node. Returns a node's share.
    fn spread_evenly(&mut self, card: &str, total: u64) -> Option<u64> {
        let share = self.share_of_a_node(total)?;
        if share != total {
            let flag = format!("--gpus-per-node={card}{share}");
            let line = directive(&flag, "Slurm would spread --gpus unevenly");
            self.lines.insert(family(&flag), (Some(line), None));
        }
        Some(share)
    }

    fn settle_tasks_per_node(&mut self) -> Option<u64> {
        if self.lines.contains_key("ntasks") {
            return self.share_of_a_node(self.count("ntasks")?);
        }
        if !self.lines.contains_key("ntasks-per-node") {
            self.set("--ntasks-per-node=1".to_owned(), "--gpus-per-task needs it");
        }
        self.count("ntasks-per-node")
    }

    fn share_of_a_node(&self, total: u64) -> Option<u64> {
        let nodes = self.count("nodes")?;
        (total.checked_rem(nodes)? == 0).then(|| total / nodes)
    }

    /// The value of a flag, if it is a number that is known now.
    fn count(&self, name: &str) -> Option<u64> {
        match self.lines.get(name)? {
            (Some(directive), None) => directive.flag.split_once('=')?.1.parse().ok(),
            _ => None,
        }
    }

    /// A `--gres` keeps what else it asks for. The line of the family `kept` is about to be replaced.
    fn take_back_gpus(&mut self, kept: &str) {
        self.lines.retain(|name, (directive, late)| {
            let asks_for_gpus = |it: &&mut Directive| GpuFlag::read(&it.flag).is_some();
            let Some(directive) = directive.as_mut().filter(asks_for_gpus) else {
                return true;
            };
            let Some(rest) = without_gpus(&directive.flag) else {
                return name == kept;
            };
            directive.flag = rest;
            *late = None;
            true
        });
    }

    pub fn finish(self) -> (Vec<Directive>, Vec<Template>) {
        let (directives, late): (Vec<_>, Vec<_>) = self.lines.into_values().unzip();
        (
            directives.into_iter().flatten().collect(),
            late.into_iter().flatten().collect(),
        )
    }
}

/// No text from a workflow can start a line of its own.
fn directive(flag: &str, origin: &str) -> Directive {
    Directive {
        flag: flag.replace(char::is_control, " "),
        origin: origin.replace(char::is_control, " "),
    }
}

/// Slurm refuses two ways of asking for memory, so those count as one flag.
fn family(flag: &str) -> String {
    let name = flag.split('=').next().unwrap_or(flag);
    match name.trim_start_matches('-') {
        "mem-per-cpu" | "mem-per-gpu" => "mem".to_owned(),
        name => name.to_owned(),
    }
}
