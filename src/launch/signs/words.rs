//! The words by which markers, flags and the names of tests speak of accelerators.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::Sign;
use crate::site::Vendor::{self, *};

/// No node has more, so a larger number means something else.
pub const MOST_DEVICES: u64 = 16;

const DEVICES: &[(&str, Option<Vendor>)] = &[
    // Intel and Kunlun both say `xpu`.
    ("gpu gpus multigpu mgpu xpu", None),
    ("cuda nvidia nccl cudnn tensorrt nvptx", Some(Nvidia)),
    ("rocm hip amdgpu rccl", Some(Amd)),
    ("npu npus ascend hccl cann", Some(Ascend)),
    ("supa biren", Some(Biren)),
    ("mlu cambricon cncl", Some(Cambricon)),
    ("gcu enflame", Some(Enflame)),
    ("furiosa rngd", Some(Furiosa)),
    ("hpu hpus gaudi habana", Some(Gaudi)),
    ("ipu ipus", Some(Graphcore)),
    ("dcu hygon", Some(Hygon)),
    ("iluvatar corex", Some(Iluvatar)),
    ("sycl xccl", Some(Intel)),
    ("kunlun kunlunxin bkcl", Some(Kunlun)),
    ("maca metax", Some(MetaX)),
    ("musa mthreads", Some(MooreThreads)),
    ("neuronx inferentia trainium", Some(Neuron)),
    ("qaic", Some(Qualcomm)),
    ("rbln", Some(Rebellions)),
    ("spyre", Some(Spyre)),
    ("tenstorrent", Some(Tenstorrent)),
    ("tpu tpus", Some(Tpu)),
];

const DENIALS: &str = "no non not without skip disable exclude mock fake sim simulator cpu";

pub fn is_among(list: &str, word: &str) -> bool {
    list.contains(word) && list.split(' ').any(|listed| listed == word)
}

/// For a table that every command is held against.
pub type Index = LazyLock<HashMap<&'static str, Option<Vendor>>>;

pub fn index(table: &[(&'static str, Option<Vendor>)]) -> HashMap<&'static str, Option<Vendor>> {
    let rows = table.iter();
    rows.flat_map(|(list, vendor)| list.split(' ').map(|word| (word, *vendor)))
        .collect()
}

/// In lower case, with letters and digits apart: `Test_2GPU` has `test`, `2` and `gpu`.
pub fn words_of(text: &str) -> Vec<String> {
    let same_kind = |one: &u8, next: &u8| {
        (one.is_ascii_alphabetic() && next.is_ascii_alphabetic())
            || (one.is_ascii_digit() && next.is_ascii_digit())
    };
    let runs = text.as_bytes().chunk_by(same_kind);
    let words = runs.filter(|run| run[0].is_ascii_alphanumeric());
    words
        .map(|word| String::from_utf8_lossy(word).to_lowercase())
        .collect()
}

pub fn is_denied(text: &str) -> bool {
    words_of(text).iter().any(|word| is_among(DENIALS, word))
}

/// Reads a name such as `requires_cuda`, `multi_gpu` or `gpu_num_8`.
pub fn in_name(name: &str) -> Option<Sign> {
    let words = words_of(name);
    static VENDORS: Index = Index::new(|| index(DEVICES));
    let row = |word: &String| VENDORS.get(word.as_str());
    let at = words.iter().position(|word| row(word).is_some())?;
    let vendor = words.iter().find_map(|word| *row(word)?);
    let sign = Sign {
        count: count_around(&words, at).unwrap_or(1),
        ..Sign::strong(vendor)
    };
    (!is_denied(name)).then_some(sign)
}

/// Reads a variable or a flag that counts devices, such as `NGPU=8` or `--gpus-per-node 2`.
pub fn count_of_devices(name: &str, value: &str) -> Option<Sign> {
    let count = value
        .parse()
        .ok()
        .filter(|it| (1..=MOST_DEVICES).contains(it))?;
    let words = words_of(name).concat();
    let before = ["num", "n"].iter().filter_map(|it| words.strip_prefix(it));
    let after = ["num", "count", "pernode"]
        .iter()
        .filter_map(|it| words.strip_suffix(it));
    // `--gpu 2` is the third, and not two.
    let plural = Some(words.as_str()).filter(|it| it.ends_with('s'));
    let mut units = before.chain(after).chain(plural);
    let sign = units.find_map(|unit| in_name(unit).filter(|_| unit.contains("pu")))?;
    Some(Sign { count, ..sign })
}

/// A number straight after the word is a version or an index, as in `cuda12` and `gpu0`.
fn count_around(words: &[String], at: usize) -> Option<u64> {
    let word = |index: usize| words.get(index).map_or("", String::as_str);
    let before = at.checked_sub(1).map_or("", word);
    let count = match (before, word(at), word(at + 1)) {
        (_, _, "num" | "count") => word(at + 2),
        ("multi", ..) | (_, "multigpu" | "mgpu", _) => "2",
        (_, "gpus", next) if next.parse::<u64>().is_ok() => next,
        (_, "gpu" | "gpus" | "npu" | "npus" | "hpu" | "hpus", _) => before,
        _ => return None,
    };
    let count = count.parse().ok()?;
    // `py3.12-gpu` has no twelve.
    [2, 4, 8].contains(&count).then_some(count)
}
