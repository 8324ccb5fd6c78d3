//! How clouds and large fleets name their machines, with any separators.

use super::cards::{card_pattern, is_card};
use super::counts::{cpu_count, gpu_count, gpu_count_pattern};
use super::pattern::{ANY_WORD, one_of};

#[derive(Clone, Copy)]
pub struct Instance {
    pub gpus: u32,
    /// Only those of a machine without GPUs are used.
    pub cpus: Option<u32>,
}

/// One way to name machines.
struct Naming {
    /// Reads the instance type that starts at this word of a label.
    read: fn(&[&str], usize) -> Option<Instance>,
    /// Matches the types that have GPUs.
    pattern: fn() -> String,
}

const NAMINGS: &[Naming] = &[
    Naming {
        read: google,
        pattern: || format!("{}-+{}g", one_of(GOOGLE_KINDS), gpu_count_pattern()),
    },
    Naming {
        read: amazon_metal,
        pattern: || "g4dn-+metal".to_owned(),
    },
    Naming {
        read: amazon,
        pattern: || {
            let families = AMAZON_FAMILIES.iter().flat_map(|family| family.names);
            format!("{}-+([1-9][0-9]?[0-9]?)?xlarge", one_of(families))
        },
    },
    Naming {
        read: pod,
        pattern: || {
            let (card, count) = (card_pattern(), gpu_count_pattern());
            format!("^mt-+l-+{ANY_WORD}-+0*[1-9][0-9]*-+{ANY_WORD}-+{card}(-+{count})?$")
        },
    },
];

/// Of several types in one label, the first that has GPUs.
pub fn instance(words: &[&str]) -> Option<Instance> {
    let read = |naming: &'static Naming| (0..words.len()).filter_map(|at| (naming.read)(words, at));
    NAMINGS.iter().flat_map(read).min_by_key(|it| it.gpus == 0)
}

pub fn patterns() -> impl Iterator<Item = String> {
    NAMINGS.iter().map(|naming| (naming.pattern)())
}

const GOOGLE_KINDS: &[&str] = &["highgpu", "megagpu", "ultragpu"];

/// `a2-highgpu-4g`
fn google(words: &[&str], at: usize) -> Option<Instance> {
    let [kind, size, ..] = words[at..] else {
        return None;
    };
    let gpus = gpu_count(size.strip_suffix('g')?).filter(|_| GOOGLE_KINDS.contains(&kind))?;
    Some(Instance { gpus, cpus: None })
}

fn amazon_metal(words: &[&str], at: usize) -> Option<Instance> {
    let instance = Instance {
        gpus: 8,
        cpus: None,
    };
    matches!(words[at..], ["g4dn", "metal", ..]).then_some(instance)
}

struct Family {
    names: &'static [&'static str],
    gpus: u32,
    /// The sizes that have another number of GPUs, each with that number.
    except: &'static [(u32, u32)],
}

const AMAZON_FAMILIES: &[Family] = &[
    family(&["g3", "g4ad"], 1, &[(8, 2), (16, 4)]),
    family(&["g3s", "gr6"], 1, &[]),
    family(&["g4dn"], 1, &[(12, 4), (24, 4)]),
    family(&["g5", "g6", "g6e"], 1, &[(12, 4), (24, 4), (48, 8)]),
    family(&["g5g"], 1, &[(16, 2)]),
    family(&["p2"], 1, &[(8, 8), (16, 16)]),
    family(&["p3"], 1, &[(8, 4), (16, 8)]),
    family(&["p5"], 8, &[(4, 1)]),
    family(&["dl1", "p3dn", "p4d", "p4de", "p5e", "p5en"], 8, &[]),
];

const fn family(
    names: &'static [&'static str],
    gpus: u32,
    except: &'static [(u32, u32)],
) -> Family {
    Family {
        names,
        gpus,
        except,
    }
}

/// `g5.12xlarge`, `aws-g6-12xlarge-plus`
fn amazon(words: &[&str], at: usize) -> Option<Instance> {
    let [name, size, ..] = words[at..] else {
        return None;
    };
    let size = match size.strip_suffix("xlarge")? {
        "" => 1,
        multiple if multiple.len() > 3 || multiple.starts_with('0') => return None,
        multiple => multiple.parse().ok()?,
    };
    let family = AMAZON_FAMILIES.iter().find(|it| it.names.contains(&name));
    let gpus = match (family, name, size) {
        (Some(family), ..) => {
            let exception = family.except.iter().find(|(its, _)| *its == size);
            exception.map_or(family.gpus, |(_, gpus)| *gpus)
        }
        // PyTorch's fleet leaves out the family of its oldest GPU machines.
        (_, "linux", 4 | 8 | 16) if words.contains(&"gpu") => size / 4,
        (_, "linux" | "arm64", _) => 0,
        _ if is_cpu_family(name) => 0,
        _ => return None,
    };
    let cpus = Some(4 * size);
    Some(Instance { gpus, cpus })
}

fn is_cpu_family(name: &str) -> bool {
    matches!(
        name.as_bytes(),
        [b'c' | b'm' | b'r' | b't', b'0'..=b'9', ..]
    )
}

/// PyTorch's runners on Kubernetes: `mt-l-ARCHITECTURE-CPUS-MEMORY[-CARD[-COUNT]]`.
fn pod(words: &[&str], at: usize) -> Option<Instance> {
    let (0, ["mt", "l", _, cpus, _, cards @ ..]) = (at, words) else {
        return None;
    };
    let gpus = match cards {
        [] => 0,
        [card] if is_card(card) => 1,
        [card, count] if is_card(card) => gpu_count(count)?,
        _ => return None,
    };
    let cpus = Some(cpu_count(cpus)?);
    Some(Instance { gpus, cpus })
}
