//! What a `runs-on` label says about its machine, going by how such labels are usually spelt.
//!
//! The driver must tell the class of a label that no build saw. So beside each rule stands its
//! pattern, made of the same tables, and a property test holds the two together.

mod cards;
mod clouds;
mod counts;
mod pattern;
#[cfg(test)]
mod tests;

use self::cards::{hints_at_gpu, is_gpu_word, names_gpu};
use self::clouds::Instance;
use self::counts::{gpus_apart, gpus_in_word, stated_cpus};
use self::pattern::{one_of, whole_words};

/// Enough for any build, and few enough to fit a node of nearly any cluster.
const MOST_CPUS: u32 = 32;

/// A version may follow each of these words.
const OTHER_SYSTEMS: &[(&str, Os)] = &[
    ("win", Os::Windows),
    ("windows", Os::Windows),
    ("mac", Os::Mac),
    ("macos", Os::Mac),
    ("macosx", Os::Mac),
    ("osx", Os::Mac),
];

/// Before `gpu`, these overrule whatever else the label says of GPUs.
const DENIALS: &[&str] = &["no", "non"];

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
    let label = label.to_ascii_lowercase();
    let words = label.split(|c: char| !c.is_ascii_alphanumeric());
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    if let Some(os) = words.iter().find_map(|word| other_os(word)) {
        return Some(KnownLabel {
            os,
            gpus: Gpus::None,
            cpus: None,
        });
    }

    let instance = clouds::instance(&words);
    let gpus = gpus(&label, &words, instance);
    let mut cpus = None;
    if gpus == Gpus::None {
        cpus = instance.and_then(|it| it.cpus).or(stated_cpus(&words));
        if cpus.is_none() && !is_hosted(&label) && !words.contains(&"cpu") {
            return None;
        }
    }
    Some(KnownLabel {
        os: Os::Linux,
        gpus,
        cpus: cpus.map(|cpus| cpus.min(MOST_CPUS)),
    })
}

/// The same for `templates/driver/labels.sh`, as far as it tells a class: a line `CLASS PATTERN`
/// for each rule. The first that matches decides, and a label that matches none is `plain`.
pub fn label_rules() -> String {
    let systems = one_of(OTHER_SYSTEMS.iter().map(|(word, _)| word));
    let denial = format!("{}-+{}", one_of(DENIALS), cards::gpu_word_pattern());
    let mut rules = vec![
        ("other-system", format!("{systems}[0-9]*")),
        ("plain", denial),
        ("accelerator", cards::name_pattern()),
    ];
    let counted = counts::gpus_in_word_patterns().into_iter();
    rules.extend(
        counted
            .chain(clouds::patterns())
            .map(|it| ("accelerator", it)),
    );
    rules.push(("plain", "cpu[a-z0-9]*".to_owned()));
    rules.push(("accelerator", cards::hint_pattern()));

    let line = |(class, words): (&str, String)| format!("{class} {}\n", whole_words(&words));
    rules.into_iter().map(line).collect()
}

fn other_os(word: &str) -> Option<Os> {
    let name = word.trim_end_matches(|c: char| c.is_ascii_digit());
    let found = OTHER_SYSTEMS.iter().find(|(known, _)| *known == name);
    found.map(|(_, os)| *os)
}

fn gpus(label: &str, words: &[&str], instance: Option<Instance>) -> Gpus {
    let is_denial = |pair: &[&str]| DENIALS.contains(&pair[0]) && is_gpu_word(pair[1]);
    if words.windows(2).any(is_denial) {
        return Gpus::None;
    }
    let says_cpu = words.iter().any(|word| word.starts_with("cpu"));
    let mentions = |word: &&str| names_gpu(word) || (hints_at_gpu(word) && !says_cpu);
    let mentions_gpus = words.iter().any(mentions);

    let in_word = words.iter().find_map(|word| gpus_in_word(word));
    let stated = in_word.or_else(|| gpus_apart(label, words).filter(|_| mentions_gpus));
    match stated.or(instance.map(|it| it.gpus)) {
        Some(count @ 1..) => Gpus::Count(count),
        _ if mentions_gpus => Gpus::Uncounted,
        _ => Gpus::None,
    }
}

/// Whether a label, in lower case, is that of a standard runner of GitHub's for Linux.
pub fn is_hosted(label: &str) -> bool {
    let Some(image) = label.strip_prefix("ubuntu-") else {
        return false;
    };
    let image = image.strip_suffix("-arm").unwrap_or(image);
    matches!(image, "latest" | "slim") || image.parse::<f32>().is_ok()
}
