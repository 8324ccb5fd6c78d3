//! What a `runs-on` label or an image's name says about its machine, going by how they are usually spelt.
//!
//! The driver must read a label that no build saw. So the rules are patterns, of which it gets a copy.

mod cards;
mod clouds;
mod counts;
mod rule;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use self::rule::{Rule, Topic, Words, rules};

/// Enough for any build, and few enough to fit a node of nearly any cluster.
const MOST_CPUS: u32 = 32;

/// Labels that many kinds of runner share.
const GENERIC: &str =
    "^ (self hosted|linux|ubuntu|x64|x86|x86 64|amd64|arm|arm64|aarch64|docker|default) $";

/// The answers about a kind of accelerator that are not a gres.
const NONE: &str = "none";
const UNKNOWN: &str = "unknown";

/// These overrule whatever else a label says of accelerators.
const OVERRULING: &[(&str, &str)] = &[
    (
        NONE,
        "(no|non|without) ?((amd|intel|nvidia)?gpus?|npus?|cuda)",
    ),
    // A host's name, a login node's and a place in the machine room may all hold that of a card.
    (
        UNKNOWN,
        "^.*[.](com|org|net|edu|gov|io|local|lan|internal|ch|cn|de|eu|fr|jp|uk) $",
    ),
    (
        UNKNOWN,
        "((login|headnode|frontend|bastion)[0-9]*|(rack|room|row) [a-z][0-9]+)",
    ),
];

const PROCESSORS: &[(&str, &str)] = &[
    (
        "ARM",
        "(arm|arm64[a-z0-9]*|aarch64|armv[6-9][a-z]*|graviton[0-9]?|a64fx|kunpeng|grace|g[bh][23]00|jetson)",
    ),
    ("ARM", clouds::ARM),
    ("POWER", "(ppc64(le|el)?|power(8|9|1[01]|pc))"),
    ("RISC-V", "(riscv(64)?|risc v)"),
    ("s390x", "s390x"),
    ("LoongArch", "loong(arch)?64"),
];

static SYSTEM: LazyLock<Topic> = LazyLock::new(|| {
    rules(&[
        ("Windows", "(win|windows)[0-9]*"),
        ("macOS", "(mac|macos|macosx|osx)[0-9]*"),
    ])
    .into()
});
static KIND: LazyLock<Topic> = LazyLock::new(|| {
    let mut all = rules(OVERRULING);
    let families = clouds::FAMILIES.iter();
    all.extend(families.map(|(vendor, words)| Rule::new(vendor.gres(), words)));
    all.extend(cards::devices());
    all.push(Rule::new(NONE, "cpu(s|only|[0-9]+m?)?"));
    all.extend(cards::hints());
    all.push(Rule::new(NONE, clouds::HOSTED));
    all.into()
});
static COUNT: LazyLock<Topic> = LazyLock::new(|| counts::accelerators(clouds::ACCELERATORS).into());
static CPUS: LazyLock<Topic> =
    LazyLock::new(|| rules(clouds::CPUS.iter().chain(counts::CPUS)).into());
static COUNTED_CPUS: LazyLock<Topic> = LazyLock::new(|| rules(counts::CPUS).into());
static PROCESSOR: LazyLock<Topic> = LazyLock::new(|| rules(PROCESSORS).into());
static SHARED: LazyLock<Topic> = LazyLock::new(|| rules(&[("yes", GENERIC)]).into());
static HOSTED: LazyLock<Topic> = LazyLock::new(|| rules(&[("yes", clouds::HOSTED)]).into());
static IN_IMAGES: LazyLock<Topic> = LazyLock::new(|| cards::in_images().into());

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KnownLabel {
    pub os: Os,
    pub gpus: Gpus,
    /// What Slurm calls its accelerators, if it has any.
    pub gres: Option<&'static str>,
    /// Only for machines without GPUs; the others get CPUs in proportion to those.
    pub cpus: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Os {
    Linux,
    Windows,
    Mac,
}

/// Accelerators of any kind count as GPUs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gpus {
    /// The machine is known to have none.
    None,
    /// It has some, and the label does not say how many.
    Uncounted,
    /// Machines with such labels tend to have this many.
    Guess(u32),
    Count(u32),
}

/// `None` means that the label says nothing about size, as with `self-hosted`, `linux` or a site's own name.
pub fn known_label(label: &str) -> Option<KnownLabel> {
    let words = Words::of(label);
    let mut known = KnownLabel {
        os: Os::Linux,
        gpus: Gpus::None,
        gres: None,
        cpus: None,
    };
    if let Some(system) = words.answer(&SYSTEM) {
        known.os = if system == "Windows" {
            Os::Windows
        } else {
            Os::Mac
        };
        return Some(known);
    }
    match words.answer(&KIND) {
        Some(UNKNOWN) => return None,
        Some(NONE) => known.cpus = cpus(&words),
        None => known.cpus = Some(cpus(&words)?),
        Some(gres) => {
            known.gres = Some(gres);
            known.gpus = match words.number(&COUNT) {
                None | Some((0, _)) => Gpus::Uncounted,
                Some((count, true)) => Gpus::Guess(count),
                Some((count, false)) => Gpus::Count(count),
            };
        }
    }
    Some(known)
}

fn cpus(words: &Words) -> Option<u32> {
    words.number(&CPUS).map(|(cpus, _)| cpus.min(MOST_CPUS))
}

/// Whether a label only counts CPUs, as `16-core` does. Its machine may still have accelerators.
pub fn only_counts_cpus(label: &str) -> bool {
    let words = Words::of(label);
    words.answer(&KIND).is_none() && words.answer(&COUNTED_CPUS).is_some()
}

/// The processor that a label names, unless that is x86.
pub fn other_processor(label: &str) -> Option<&'static str> {
    Words::of(label).answer(&PROCESSOR)
}

/// Whether so many kinds of runner have this label that it is no place for settings.
pub fn is_generic_label(label: &str) -> bool {
    Words::of(label).answer(&SHARED).is_some()
}

/// Whether GitHub, or a service that stands in for it, provides the machine.
pub fn is_hosted(label: &str) -> bool {
    Words::of(label).answer(&HOSTED).is_some()
}

/// What Slurm calls the accelerators that an image is made for.
pub fn gres_of_image(image: &str) -> Option<&'static str> {
    let name = image.split("@sha256:").next().unwrap_or(image);
    let words = Words::of(name);
    let kind = words.answer(&KIND).or_else(|| words.answer(&IN_IMAGES));
    kind.filter(|kind| ![NONE, UNKNOWN].contains(kind))
}

/// The rules for `templates/driver/labels.sh`, each as a line `TOPIC ANSWER PATTERN`.
pub fn label_rules() -> String {
    let topics = [
        ("system", &SYSTEM),
        ("kind", &KIND),
        ("count", &COUNT),
        ("cpus", &CPUS),
        ("processor", &PROCESSOR),
        ("generic", &SHARED),
    ];
    let mut lines = format!("most-cpus {MOST_CPUS} .\n");
    for (name, topic) in topics {
        for Rule {
            answer, pattern, ..
        } in &topic.rules
        {
            lines += &format!("{name} {answer} {pattern}\n");
        }
    }
    lines
}
