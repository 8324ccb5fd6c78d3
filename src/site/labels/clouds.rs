//! How clouds and large fleets name their machines.
//!
//! A provider's naming rule tells which families have accelerators, also those that are still to
//! come. Only the counts need a list, and beyond that list they are guesses.

use crate::site::Vendor::{self, Neuron, Nvidia, Qualcomm, Tpu};

#[rustfmt::skip]
pub const FAMILIES: &[(Vendor, &str)] = &[
    // Amazon: the letters before the generation tell the kind.
    (Neuron, "(trn|inf)[1-9][a-z]* ([0-9]*xlarge|metal)"),
    (Qualcomm, "dl2q [0-9]*xlarge"),
    (Nvidia, "(gr?|p|dl)[1-9][0-9]?[a-z]*( g?b[0-9]+)? ([0-9]*x?large|metal)"),
    (Nvidia, "(g4dn|g4ad|g5g|g[6-9]e|p3dn|p4de?|p5en?|family (g|p)[1-9][a-z]*)"),
    // Google
    (Tpu, "ct[4-9][a-z]* (hightpu|standard|[0-9]+)"),
    (Nvidia, "((high|mega|ultra|edge|max)gpu [0-9]+g|g[2-9] standard [0-9]+)"),
    // Azure's N series
    (Nvidia, "(standard n[cdgv]c?[0-9]+[a-z]*|n[cdv][0-9]+[a-z]*( [a-z]+[0-9]+[a-z]*)? v[0-9]|n[cd][0-9]*[a-z]*sv[0-9])"),
    // Alibaba, Tencent and Volcengine
    (Nvidia, "((ecs|ml) (ebm|scc|v|s)?(gn|pn)[a-z]?[0-9][a-z0-9]*|g[nt][0-9]+[a-z]* [0-9]*x?large[0-9]*)"),
    // IBM
    (Nvidia, "gx[2-9]d? [0-9]+x[0-9]+x[a-z0-9]+"),
];

#[rustfmt::skip]
pub const ACCELERATORS: &[(&str, &str)] = &[
    // Amazon
    ("16", "(p2 16|trn1n? 32|trn2u? 48|inf1 24)xlarge"),
    ("12", "inf2 48xlarge"),
    ("8", "(g4dn metal|(p2 8|p3 16|(g5|g6e?|g7e) 48)xlarge|(dl1|dl2q|p3dn|p4de?|p5|p5en?|p6 b[23]00) (24|48)xlarge)"),
    ("6", "inf2 24xlarge"),
    ("4", "((g3|g4ad) 16|p3 8|(g4dn|g5|g6e?) (12|24)|g7e 24|inf1 6|p6e gb200 36)xlarge"),
    ("2", "(((g3|g4ad) 8|g5g 16|g7e 12)xlarge|g5g metal)"),
    ("1", "(g3s?|g4ad|g4dn|g5g?|gr?6[ef]?|g7e|p[235]|inf[12]|trn[12]) [0-9]*x?large"),
    ("8?", "((p|dl|trn)[0-9]+[a-z]*( g?b[0-9]+)? ([0-9][0-9]xlarge|metal)|gr?[0-9]+[a-z]* (48xlarge|metal))"),
    ("4?", "gr?[0-9]+[a-z]* (12|24)xlarge"),
    // Google
    ("$1", "[a-z]+gpu (1|2|4|8|16)g"),
    ("$2", "ct[4-9][a-z]* (hightpu|standard) ([148])t"),
    ("8", "(g2 standard 96|g4 standard 384)"),
    ("4", "(g2 standard 48|g4 standard 192)"),
    ("2", "(g2 standard 24|g4 standard 96)"),
    ("1", "g[24] standard [0-9]+"),
    // Azure
    ("8", "nd(40|96)[a-z]*"),
    ("4", "(nc(64as t4|96ads a100)|n[cd]24r?s?|nv48s)"),
    ("2", "(nc(48ads a100|80adis h100)|n[cd]12s?|nv72ads a10|nv24s)"),
    ("1", "(nc(4|8|16)as t4|nc24ads a100|nc40ads h100|n[cdv]6s?|nv(6|12|18|36)adm?s a10)"),
    // Oracle, IBM and Scaleway
    ("$3", "(vm|bm) gpu[0-9]?( [a-z][a-z0-9]+)* ([1248])"),
    ("$1", "gx[2-9]d? [0-9]+x[0-9]+x([1248])[a-z][a-z0-9]*"),
    ("$1", "^ [a-z][0-9]+s? ([1248]) [0-9]+g $"),
    // PyTorch's fleet leaves out the family of its oldest machines.
    ("4", "linux 16xlarge nvidia"),
    ("2", "linux 8xlarge nvidia"),
    ("1", "linux 4xlarge nvidia"),
    // Its pods are `mt-l-ARCHITECTURE-CPUS-MEMORY[-CARD[-COUNT]]`.
    ("$1", "^ mt l [a-z0-9]+ [0-9]+ [0-9]+ [a-z0-9]+ ([1248]) $"),
    ("1", "^ mt l [a-z0-9]+ [0-9]+ [0-9]+ [a-z0-9]+ $"),
];

/// The types without accelerators.
#[rustfmt::skip]
pub const CPUS: &[(&str, &str)] = &[
    ("4*$2", "(linux|arm64|[cimrtxz][0-9][a-z0-9]*|flex) ([1-9][0-9]?[0-9]?)xlarge"),
    ("4", "(linux|arm64|[cimrtxz][0-9][a-z0-9]*|flex) xlarge"),
    ("2", "(linux|[cmrt][0-9][a-z0-9]*) (large|medium|small|micro)"),
    // Google's first generation is left out, as GPUs can be attached to it.
    ("$2", "[cehmnt][2-9][ad]? (standard|highmem|highcpu) ([1-9][0-9]?[0-9]?)"),
    ("$1", "standard [bdefl]([1-9][0-9]?[0-9]?)[a-z]*"),
    ("$1", "^ mt l [a-z0-9]+ ([1-9][0-9]?[0-9]?) [0-9]+ $"),
];

/// The types with ARM processors, of Amazon, Google and Azure.
pub const ARM: &str = "([a-z]+[0-9]g[den]* ([0-9]*x?large|medium|metal)|[ctn][2-9]a (standard|highmem|highcpu)|standard [bde][0-9]+p[a-z]*)";

/// The runners of GitHub and of the services that stand in for them.
pub const HOSTED: &str = "^ (ubuntu (latest|slim|[0-9]+( [0-9]+)?)( arm)?|(depot|warp) ubuntu .*|ubicloud( standard .*)?) $";
