//! The numbers of GPUs and CPUs that a label spells out.

use super::cards::{card_pattern, gpu_word_pattern, is_card, is_gpu_word};
use super::pattern::one_of;

const GPU_COUNTS: &[(&str, u32)] = &[
    ("1", 1),
    ("2", 2),
    ("3", 3),
    ("4", 4),
    ("6", 6),
    ("8", 8),
    ("16", 16),
    ("single", 1),
    ("dual", 2),
    ("multi", 2),
];

/// What a count may stand right before.
const GPU_UNITS: &[&str] = &["gpu", "gpus", "gaudi"];

pub fn gpu_count(amount: &str) -> Option<u32> {
    let found = GPU_COUNTS.iter().find(|(word, _)| *word == amount);
    found.map(|(_, count)| *count)
}

pub fn gpu_count_pattern() -> String {
    one_of(GPU_COUNTS.iter().map(|(word, _)| word))
}

/// A count written as `4gpu`, `8xh100` or `a100x2`.
pub fn gpus_in_word(word: &str) -> Option<u32> {
    let before_unit = |unit: &&str| gpu_count(word.strip_suffix(unit)?.trim_end_matches('x'));
    let beside_x = |(at, _)| {
        let (left, right) = (&word[..at], &word[at + 1..]);
        let left_count = gpu_count(left).filter(|_| is_card(right));
        left_count.or(gpu_count(right).filter(|_| is_card(left) || is_gpu_word(left)))
    };
    let count = GPU_UNITS.iter().find_map(before_unit);
    count.or_else(|| word.match_indices('x').find_map(beside_x))
}

pub fn gpus_in_word_patterns() -> [String; 3] {
    let (count, card) = (gpu_count_pattern(), card_pattern());
    [
        format!("{count}x*{}", one_of(GPU_UNITS)),
        format!("{count}x{card}"),
        format!("({card}|{})x{count}", gpu_word_pattern()),
    ]
}

/// For a label that mentions GPUs: a count written as `4-gpu`, `gpus-4` or `linux.aws.h100.4`.
pub fn gpus_apart(label: &str, words: &[&str]) -> Option<u32> {
    // `gpu-2` may be the second machine, but `gpus-2` is not.
    let after_plural = |pair: &[&str]| gpu_count(pair[1]).filter(|_| pair[0] == "gpus");
    count_before_gpu(label)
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
    gpu_count(words.last()?).filter(|_| in_fleet)
}

/// A count written as `16-core`, `8cores`, `4vcpu` or `cpu8`.
pub fn stated_cpus(words: &[&str]) -> Option<u32> {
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

pub fn cpu_count(amount: &str) -> Option<u32> {
    amount.parse().ok().filter(|count| *count > 0)
}
