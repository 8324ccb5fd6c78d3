//! How Slurm writes memory, generic resources and lists of hosts.

use crate::launch::Size;
use crate::launch::value::Value;

/// An amount such as `500`, `64G` or `1TB`, rounded up.
pub fn megabytes(text: &str) -> Option<u64> {
    let text = text.to_ascii_uppercase();
    let unit = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let amount: u64 = text.strip_suffix(unit)?.parse::<u32>().ok()?.into();
    match unit {
        "K" | "KB" => Some(amount.div_ceil(1024)),
        "" | "M" | "MB" => Some(amount),
        "G" | "GB" => Some(amount << 10),
        "T" | "TB" => Some(amount << 20),
        _ => None,
    }
}

/// A generic resource, such as `gpu:a100:4`.
#[derive(Clone, Debug, PartialEq)]
pub struct Gres {
    pub kind: String,
    pub count: Size,
}

impl Gres {
    /// Reads `NAME[:TYPE][:COUNT]`.
    pub fn read(value: &Value) -> Option<Self> {
        let mut fields = value.split(&[':', '=']);
        let count = fields
            .last()
            .filter(|_| fields.len() > 1)
            .and_then(Value::size);
        if count.is_some() {
            fields.pop();
        }
        let names: Vec<&str> = fields.iter().map(Value::text).collect::<Option<_>>()?;
        let kind = names.join(":");
        Some(Self {
            kind: kind
                .strip_prefix("gres/")
                .or(kind.strip_prefix("gres:"))
                .unwrap_or(&kind)
                .to_owned(),
            count: count.unwrap_or(Size::ONE),
        })
    }

    /// Reads the `[TYPE:]COUNT` of `--gpus` and its like.
    pub fn read_gpus(value: &Value) -> Option<Self> {
        value.split(&[':']).last()?.size()?;
        let mut whole = Value::from("gpu:");
        whole.append(value);
        Self::read(&whole)
    }

    pub fn is_gpu(&self) -> bool {
        self.kind == "gpu" || self.kind.starts_with("gpu:")
    }

    /// Scratch disks and the like have amounts with units, or counts that no node has of a card.
    pub fn is_accelerator(&self) -> bool {
        let has_amount = self.kind.rsplit(':').next().and_then(megabytes).is_some();
        let is_share = [
            "none", "mps", "shard", "tmp", "nvme", "ssd", "lscratch", "scratch",
        ]
        .iter()
        .any(|name| self.kind.starts_with(name));
        !has_amount && !is_share && self.count.known().is_none_or(|count| count <= 32)
    }
}

/// The number of hosts in a list such as `a,gpu[01-03,7]`.
pub fn count_hosts(list: &str) -> Option<u64> {
    let mut total: u64 = 0;
    let mut in_this_name: u64 = 1;
    let mut rest = list;
    while let Some(at) = rest.find([',', '[']) {
        if rest[at..].starts_with(',') {
            total = total.checked_add(std::mem::replace(&mut in_this_name, 1))?;
            rest = &rest[at + 1..];
            continue;
        }
        let ranges;
        (ranges, rest) = rest[at + 1..].split_once(']')?;
        let count = ranges.split(',').map(count_range).sum::<Option<u64>>()?;
        in_this_name = in_this_name.checked_mul(count)?;
    }
    total
        .checked_add(in_this_name)
        .filter(|_| !list.contains('/'))
}

fn count_range(range: &str) -> Option<u64> {
    let (first, last) = range.split_once('-').unwrap_or((range, range));
    let steps = last.parse::<u32>().ok()?.checked_sub(first.parse().ok()?)?;
    Some(u64::from(steps) + 1)
}
