//! The numbers of accelerators and CPUs that a label spells out.

use super::rule::{Rule, rules};

const COUNT: &str = "(1|2|3|4|6|8|16)";
const UNIT: &str = "((amd|intel|nvidia)?gpu|[hinxt]pu|[dg]cu|mlu|gaudi|card|chip)";

/// For a label that is known to name an accelerator. These come before a cloud's own counts.
#[rustfmt::skip]
const STATED: &[(&str, &str)] = &[
    // `4gpu`, `8xh100`, `gpu_8x_a100`, `a100x2`
    ("$1", "{COUNT}x?{UNIT}s?"),
    ("$1", "{COUNT}x( |[a-km-z0-9]|l[0-9])[a-z0-9]*"),
    ("$2", "([a-z0-9]*[0-9][a-z]?[a-z]?|[gn]pu) ?x{COUNT}"),
    // `gpu-2` may be the second machine, but `gpus-2` is not.
    ("$3", "{UNIT}s {COUNT}"),
    ("1", "single ?{UNIT}"),
    ("2", "dual ?{UNIT}s?"),
    ("4", "quad ?{UNIT}s?"),
    ("2?", "multi ?{UNIT}s?"),
    // The number in `rhel-8-gpu` is a version.
    ("0", "(centos|cuda|debian|el|rhel|rocky|rocm|ubuntu)-[0-9]+-{UNIT}"),
    ("$1", "-{COUNT}-{UNIT}s?"),
];

/// Some large fleets end their labels with the count. Elsewhere such a number tells machines apart.
const AT_THE_END: &[(&str, &str)] = &[
    ("$1", "^-linux[.].*[-.]{COUNT} $"),
    (
        "$4",
        "^ linux (amd64|arm64|aarch64) (gpu|npu|310p|a[235](b[0-9])?)[-.a-z0-9]*-{COUNT} $",
    ),
];

/// `16-core`, `8cores`, `4vcpu`, `linux-amd64-cpu8`
pub const CPUS: &[(&str, &str)] = &[
    ("$1", "([1-9][0-9]?[0-9]?)( ?cores?|v?cpus?)"),
    ("$2", "^ linux( [a-z0-9]+)* cpu([1-9][0-9]?[0-9]?)m?"),
];

pub fn accelerators(of_clouds: &'static [(&str, &str)]) -> Vec<Rule> {
    let rule = |(answer, words): &(&str, &str)| {
        let words = words.replace("{COUNT}", COUNT).replace("{UNIT}", UNIT);
        Rule::new(answer, &words)
    };
    let mut all = Vec::from_iter(STATED.iter().map(rule));
    all.extend(rules(of_clouds));
    all.extend(AT_THE_END.iter().map(rule));
    all
}
