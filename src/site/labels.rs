//! What a `runs-on` label says about its machine, going by how such labels are usually spelt.

/// Enough for any build, and few enough to fit a node of nearly any cluster.
const MOST_CPUS: u32 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KnownLabel {
    pub os: Os,
    pub gpus: Gpus,
    /// Only for machines without GPUs; the others get CPUs in proportion to those.
    pub cpus: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Os {
    Linux,
    Windows,
    Mac,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gpus {
    /// The machine is known to have none.
    None,
    /// It has some, and the label does not say how many.
    Uncounted,
    Count(u32),
}

/// `None` means that the label says nothing about size, as with `self-hosted`, `linux` or a site's own name.
pub fn known_label(label: &str) -> Option<KnownLabel> {
    let label = label.to_lowercase();
    let words: Vec<&str> = label.split(|c: char| !c.is_ascii_alphanumeric()).collect();
    if let Some(os) = words.iter().find_map(|word| other_os(word)) {
        return Some(KnownLabel {
            os,
            gpus: Gpus::None,
            cpus: None,
        });
    }

    let instance = instance_type(&words).or(pod_type(&words));
    let has_gpus = mentions_gpus(&words);
    let count = stated_gpus(&label, &words).or(instance.map(|instance| instance.gpus));
    let (gpus, cpus) = match count {
        Some(count @ 1..) => (Gpus::Count(count), None),
        _ if has_gpus => (Gpus::Uncounted, None),
        _ => {
            let cpus = instance
                .map(|instance| instance.cpus)
                .or(stated_cpus(&words));
            if cpus.is_none() && !is_hosted(&label) && !words.contains(&"cpu") {
                return None;
            }
            (Gpus::None, cpus.map(|cpus| cpus.min(MOST_CPUS)))
        }
    };
    Some(KnownLabel {
        os: Os::Linux,
        gpus,
        cpus,
    })
}

fn other_os(word: &str) -> Option<Os> {
    match word.trim_end_matches(|c: char| c.is_ascii_digit()) {
        "windows" | "win" => Some(Os::Windows),
        "macos" | "osx" | "macosx" | "mac" => Some(Os::Mac),
        _ => None,
    }
}

fn is_hosted(label: &str) -> bool {
    let Some(image) = label.strip_prefix("ubuntu-") else {
        return false;
    };
    let image = image.strip_suffix("-arm").unwrap_or(image);
    matches!(image, "latest" | "slim") || image.parse::<f32>().is_ok()
}

const CARDS: &[&str] = &[
    "a10", "a10g", "a16", "a30", "a40", "a100", "a800", "a4000", "a5000", "a6000", "b200", "b300",
    "gaudi", "gaudi2", "gaudi3", "gb200", "gb300", "gh200", "h20", "h100", "h200", "h800", "k80",
    "l4", "l20", "l40", "l40s", "p40", "p100", "t4", "v100", "v100s",
];

/// Sites name GeForce cards by their number alone.
const GEFORCE_CARDS: &[&str] = &[
    "1080", "2080", "3060", "3070", "3080", "3090", "4060", "4070", "4080", "4090", "5070", "5080",
    "5090",
];

const ARCHITECTURES: &[&str] = &["blackwell", "hopper"];

/// With a number after it, each of these names a card or its architecture: `gfx90a`, `mi300x`.
const CARD_FAMILIES: &[&str] = &["gfx", "gtx", "mi", "navi"];

fn is_gpu_word(word: &str) -> bool {
    let without_vendor = ["amd", "intel", "nvidia"]
        .iter()
        .find_map(|vendor| word.strip_prefix(vendor));
    matches!(without_vendor.unwrap_or(word), "gpu" | "gpus")
}

fn is_card(word: &str) -> bool {
    let is_of_family = |family: &&str| {
        let model = word.strip_prefix(family).map(str::as_bytes);
        matches!(model, Some([b'0'..=b'9', b'0'..=b'9', ..]))
    };
    CARDS.contains(&word)
        || ARCHITECTURES.contains(&word)
        || GEFORCE_CARDS.contains(&word.trim_end_matches("ti"))
        || CARD_FAMILIES.iter().any(is_of_family)
        || word.starts_with("rtx")
}

fn mentions_gpus(words: &[&str]) -> bool {
    let denied = |pair: &[&str]| matches!(pair[0], "no" | "non") && is_gpu_word(pair[1]);
    let names_gpu = |word: &&str| {
        is_gpu_word(word.trim_end_matches(|c: char| c.is_ascii_digit())) || CARDS.contains(word)
    };
    // These also label the machines that only compile for the cards.
    let names_maker_or_kind =
        |word: &&str| matches!(*word, "cuda" | "rocm" | "nvidia") || is_card(word);
    let says_cpu = words.iter().any(|word| word.starts_with("cpu"));
    let hints_at_gpu = words.iter().any(names_maker_or_kind) && !says_cpu;
    !words.windows(2).any(denied) && (words.iter().any(names_gpu) || hints_at_gpu)
}

/// A count written as `4gpu`, `4-gpu`, `gpus-4`, `8xh100`, `a100x2`, `multi-gpu` or `linux.aws.h100.4`.
fn stated_gpus(label: &str, words: &[&str]) -> Option<u32> {
    let in_one_word = |word: &&str| {
        let mut units = ["gpu", "gpus", "gaudi"].iter();
        let before_gpu = units.find_map(|unit| word.strip_suffix(unit));
        if let Some(amount) = before_gpu {
            return gpu_count(amount.trim_end_matches('x'));
        }
        word.match_indices('x').find_map(|(at, _)| {
            let (left, right) = (&word[..at], &word[at + 1..]);
            let left_count = gpu_count(left).filter(|_| is_card(right));
            left_count.or(gpu_count(right).filter(|_| is_card(left) || is_gpu_word(left)))
        })
    };
    // `gpu-2` may be the second machine, but `gpus-2` is not.
    let after_plural = |pair: &[&str]| gpu_count(pair[1]).filter(|_| pair[0] == "gpus");
    words
        .iter()
        .find_map(in_one_word)
        .or_else(|| count_before_gpu(label))
        .or_else(|| words.windows(2).find_map(after_plural))
        .or_else(|| count_at_end(label, words))
}

fn count_before_gpu(label: &str) -> Option<u32> {
    const VERSIONED: &[&str] = &[
        "centos", "cuda", "debian", "el", "rhel", "rocky", "rocm", "ubuntu",
    ];
    // Dots stay inside their words here, so that `ubuntu-22.04-gpu` has no count.
    let words: Vec<&str> = label.split(['-', '_', ' ']).collect();
    let at = words.iter().position(|word| is_gpu_word(word))?;
    match words[..at] {
        [.., product, amount] if VERSIONED.contains(&product) && amount.parse::<u32>().is_ok() => {
            None
        }
        [.., amount] => gpu_count(amount),
        [] => None,
    }
}

/// Two large fleets end their labels with the count. Elsewhere such a number tells machines apart.
fn count_at_end(label: &str, words: &[&str]) -> Option<u32> {
    let in_fleet =
        label.starts_with("linux.") || matches!(words, ["linux", "amd64" | "arm64", "gpu", ..]);
    gpu_count(words.last()?).filter(|_| in_fleet && mentions_gpus(words))
}

fn gpu_count(amount: &str) -> Option<u32> {
    match amount {
        "single" => Some(1),
        "multi" | "dual" => Some(2),
        "1" | "2" | "3" | "4" | "6" | "8" | "16" => amount.parse().ok(),
        _ => None,
    }
}

/// A count written as `16-core`, `8cores`, `4vcpu` or `cpu8`.
fn stated_cpus(words: &[&str]) -> Option<u32> {
    let is_unit = |unit: &str| matches!(unit, "core" | "cores" | "vcpu" | "vcpus" | "cpu" | "cpus");
    let joined = words.iter().find_map(|word| {
        let unit = word.trim_start_matches(|c: char| c.is_ascii_digit());
        let amount = word.strip_suffix(unit).filter(|_| is_unit(unit));
        let after = word.strip_prefix("cpu").filter(|_| words[0] == "linux");
        let after = after.map(|amount| amount.trim_end_matches('m'));
        amount.and_then(cpu_count).or(after.and_then(cpu_count))
    });
    let apart = |pair: &[&str]| cpu_count(pair[0]).filter(|_| matches!(pair[1], "core" | "cores"));
    joined.or_else(|| words.windows(2).find_map(apart))
}

fn cpu_count(amount: &str) -> Option<u32> {
    amount.parse().ok().filter(|count| *count > 0)
}

#[derive(Clone, Copy)]
struct Instance {
    gpus: u32,
    cpus: u32,
}

/// A cloud instance type, with any separators: `g5.12xlarge`, `aws-g6-12xlarge-plus`, `a2-highgpu-4g`.
fn instance_type(words: &[&str]) -> Option<Instance> {
    if let Some(at) = words
        .iter()
        .position(|word| matches!(*word, "highgpu" | "megagpu" | "ultragpu"))
    {
        let gpus = gpu_count(words.get(at + 1)?.strip_suffix('g')?)?;
        return Some(Instance { gpus, cpus: 0 });
    }
    if words.windows(2).any(|pair| pair == ["g4dn", "metal"]) {
        return Some(Instance { gpus: 8, cpus: 96 });
    }
    let (at, size) = words.iter().enumerate().find_map(|(at, word)| {
        let size = match word.strip_suffix("xlarge")? {
            "" => 1,
            multiple => u32::from(multiple.parse::<u8>().ok().filter(|size| *size > 0)?),
        };
        Some((at, size))
    })?;
    let family = at.checked_sub(1).map(|before| words[before])?;
    let gpus = match (family, size) {
        ("g4dn" | "g5" | "g6" | "g6e", 12 | 24) | ("g3" | "g4ad", 16) | ("p3", 8) => 4,
        ("g3" | "g4ad", 8) | ("g5g", 16) => 2,
        ("g5" | "g6" | "g6e", 48) | ("p2", 8) | ("p3", 16) => 8,
        ("p2", 16) => 16,
        ("g3" | "g3s" | "g4ad" | "g4dn" | "g5" | "g5g" | "g6" | "g6e" | "gr6" | "p2" | "p3", _)
        | ("p5", 4) => 1,
        ("dl1" | "p3dn" | "p4d" | "p4de" | "p5" | "p5e" | "p5en", _) => 8,
        // PyTorch's fleet leaves out the family of its oldest GPU machines.
        ("linux", 4 | 8 | 16) if words.contains(&"gpu") => size / 4,
        ("linux" | "arm64", _) => 0,
        _ if is_cpu_family(family) => 0,
        _ => return None,
    };
    Some(Instance {
        gpus,
        cpus: 4 * size,
    })
}

/// PyTorch's runners on Kubernetes: `mt-l-ARCHITECTURE-CPUS-MEMORY[-CARD[-COUNT]]`.
fn pod_type(words: &[&str]) -> Option<Instance> {
    let ["mt", "l", _, cpus, _, cards @ ..] = words else {
        return None;
    };
    let gpus = match cards {
        [] => 0,
        [card] if is_card(card) => 1,
        [card, count] if is_card(card) => gpu_count(count)?,
        _ => return None,
    };
    let cpus = cpu_count(cpus)?;
    Some(Instance { gpus, cpus })
}

fn is_cpu_family(family: &str) -> bool {
    matches!(
        family.as_bytes(),
        [b'c' | b'm' | b'r' | b't', b'0'..=b'9', ..]
    )
}

#[test]
fn the_driver_recognises_the_same_cards() {
    let named = [CARDS, GEFORCE_CARDS, ARCHITECTURES].concat();
    let mut labels: Vec<String> = named.iter().map(|card| format!("box-{card}")).collect();
    labels.extend(CARD_FAMILIES.iter().map(|family| format!("8x{family}90")));
    let script = r#"source "$0"; for label; do seems_to_name_gpu "$label" || echo "$label"; done"#;
    let driver = concat!(env!("CARGO_MANIFEST_DIR"), "/templates/driver/ask.sh");
    let mut bash = std::process::Command::new("bash");
    let missed = bash.args(["-c", script, driver]).args(labels).output();
    let missed = missed.expect("bash is installed");
    assert_eq!(String::from_utf8_lossy(&missed.stdout), "");
    assert!(missed.status.success());
}
