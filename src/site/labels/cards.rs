//! The words that name an accelerator, its maker or its software.

use super::rule::{Rule, one_of};
use crate::site::Vendor::{self, *};

type Row = (Vendor, &'static [&'static str]);

/// These say that the machine has one, even beside the word `cpu`.
#[rustfmt::skip]
const DEVICES: &[Row] = &[
    (Nvidia, &[
        "(amd|intel|nvidia|nv|multi|single|dual|with|has|selfhosted|[0-9]+x?|[dimv])?gpus?(runner|server|node|box|ci)?[0-9]*",
        "[ahv]100([0-9]+gb?|sxm[0-9]?|pcie|mig)",
        "a(10g?|16|30|40|100|800|[2456][05]00)", "g?b[123]00", "gb10", "g?h[128]00(nvl|pcie|sxm)?", "h20",
        "k80", "l(4|20|40s?)", "p(40|100)", "t4g?", "v100s?",
    ]),
    (Gaudi, &["[0-9]*gaudi[0-9]?", "[0-9]*hpus?"]),
    (Ascend, &["[0-9]*npus?[0-9]*"]),
    (Tpu, &["[0-9]*tpus?(v?[0-9][a-z]*)?"]),
];

/// These also label the machines that only compile for one.
#[rustfmt::skip]
const HINTS: &[Row] = &[
    (Ascend, &[
        "ascend[a-z0-9]*", "cann[0-9]*", "910[abc][0-9]?", "310[bp][0-9]?", "atlas (200|300|800|900)[a-z]*",
        "(aarch64|arm64) a[235](b[0-9])?",
    ]),
    (Biren, &["biren", "br1[01][0-9]"]),
    (Cambricon, &["camb(ricon)?", "mlus?[0-9]*", "neuware"]),
    (Enflame, &["enflame", "gcu[0-9]*", "topsrider"]),
    (Furiosa, &["furiosa(ai)?", "rngd", "warboy"]),
    (Gaudi, &["habana(labs|ai)?", "synapseai", "hl(225|325)[a-z]?"]),
    (Graphcore, &["graphcore", "ipus?", "poplar sdk"]),
    (Hygon, &["dcus?", "dtk[0-9]*", "k100(ai)?", "z100l?", "bw1000"]),
    (Iluvatar, &["iluvatar", "corex", "(bi|mr) ?v?1[05]0"]),
    (Kunlun, &["kunlun(xin)?", "klx", "p800"]),
    (MetaX, &["metax", "maca", "muxi", "(mx)?c[56][05]0"]),
    (MooreThreads, &["mthreads", "moore ?threads", "musa", "mtt s[0-9]+"]),
    (Neuron, &["neuronx?", "trainium[0-9]?", "inferentia[0-9]?", "(trn|inf)[1-9]n?"]),
    (Qualcomm, &["qaic", "aic?100"]),
    (Rebellions, &["rebellions", "rbln"]),
    (Spyre, &["spyre", "aiu"]),
    (Tenstorrent, &[
        "tenstorrent", "grayskull", "wormhole b0", "tt (metal(ium)?|wormhole|blackhole)", "n(150|300)[ds]?",
        "p(150|300)[abc]?", "t3(k|000)", "(llm|loud|quiet)box",
    ]),
    (Tpu, &["v[5-9](e|p|litepod) [0-9]+"]),
    (Intel, &[
        "xpus?[0-9]*", "pvc", "bmg", "dg2", "battlemage", "ponte ?vecchio", "arc ?[ab][3-7][0-9]0",
        "a7[57]0", "b580", "intel arc", "sycl", "max ?1[15][05]0", "flex ?1[47]0", "level ?zero",
    ]),
    (Amd, &[
        "rocm(runner)?[0-9]*", "hip", "v(620|710)", "radeon", "instinct", "mi(25|50|60|[1-5][0-9][0-9x])[ax]?", "gfx[0-9][0-9][0-9a-z]+",
        "navi[1-4][0-9x]", "[cr]dna[0-9]?", "rx ?[5-9][0-9][0-9]0(xtx?)?", "[wr][79][789]00", "7900xtx?",
        "strix ?halo",
    ]),
    (Nvidia, &[
        "nvidia", "(with|has)?cuda(runner)?[0-9]*", "([a-z0-9]*[0-9])?cu(da)?1[0-9][0-9]?", "nvl72",
        "sm ?([6-9][0-9]|1[0-2][0-9])a?", "[dh]gx[a-z0-9]*",
        "geforce", "quadro", "tesla", "titan ?(v|xp?|rtx)", "jetson", "orin", "[gr]tx((pro|a)?[0-9]+[a-z]*)?",
        "(10[678]|20[678]|[345]0[6-9])0(ti|d|s)?", "blackwell", "hopper", "lovelace", "volta",
    ]),
];

/// What only an image's name says. Images for these servers and libraries are built for GPUs.
#[rustfmt::skip]
const IN_IMAGES: &[Row] = &[(Nvidia, &[
    "nvcr", "cudnn[0-9]*", "cudagl", "nvhpc", "tensorrt", "trtllm[0-9]*", "rapidsai", "vllm[0-9]*", "sglang",
    "cupy",
])];

pub fn devices() -> Vec<Rule> {
    DEVICES.iter().map(rule).collect()
}

pub fn hints() -> Vec<Rule> {
    HINTS.iter().map(rule).collect()
}

pub fn in_images() -> Vec<Rule> {
    IN_IMAGES.iter().map(rule).collect()
}

/// A count may stand in the same word: `8xh100`, `a100x2`.
fn rule((vendor, names): &Row) -> Rule {
    let words = format!("([0-9][0-9]?x)?{}(x[0-9][0-9]?)?", one_of(names));
    Rule::new(vendor.gres(), &words)
}
