//! Labels as the build reads them, and as the driver does.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Command;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::strategy::ValueTree;
use proptest::test_runner::{TestRunner, contextualize_config};

use super::*;
use crate::expr::tests::seeded;

#[test]
fn labels_give_their_gpus() {
    let table = [
        (
            Gpus::Count(1),
            "linux.g5.4xlarge.nvidia.gpu g4dn.xlarge single-gpu linux-amd64-gpu-l4-latest-1 mt-l-x86iamx-22-225-h100",
        ),
        (
            Gpus::Count(2),
            "a100x2 linux.8xlarge.nvidia.gpu linux.rocm.gpu.2 2-GPUs gpus-2 dell-2gaudi",
        ),
        (
            Gpus::Count(4),
            "linux.g5.12xlarge.nvidia.gpu aws-g6-12xlarge-plus l40s-4gpu 4gpu linux.aws.h100.4 a2-highgpu-4g mt-l-x86iamx-88-900-h100-4",
        ),
        (
            Gpus::Count(8),
            "linux.g5.48xlarge.nvidia.gpu p4d.24xlarge 8xH100 8-gpu-runner aws-g4dn-metal dl1.24xlarge 8x4090",
        ),
        (
            Gpus::Uncounted,
            "gpu GPU v100 a6000 gaudi2 cuda gpu-2 gpu01 ubuntu-22.04-gpu rhel-8-gpu 4-core-ubuntu-gpu-t4",
        ),
        (
            Gpus::Uncounted,
            "amdgpu nvidiagpu box-3090 2080ti navi31 gfx90a gtx1080 mi308x mi35x-1 hopper GPURunner a10080g py310cuda12",
        ),
        (
            Gpus::Count(1),
            "g7e.xlarge g6f.large inf2.8xlarge g2-standard-8 Standard_NC4as_T4_v3 VM.GPU.A10.1 linux-aarch64-310p-1",
        ),
        (
            Gpus::Count(4),
            "g7e.24xlarge g2-standard-48 ct6e-standard-4t Standard_NC96ads_A100_v4 linux-aarch64-a2-4 H100-4-80G 4-npu",
        ),
        (
            Gpus::Count(8),
            "p6-b200.48xlarge a5-ultragpu-8g Standard_ND96isr_H100_v5 BM.GPU.H100.8 gpu_8x_a100 L20x8 linux-x86-ct5lp-224-8tpu",
        ),
        (Gpus::Guess(2), "multi-gpu"),
        (Gpus::Guess(4), "g9.12xlarge"),
        (Gpus::Guess(8), "p8e.48xlarge g9e.48xlarge trn4.64xlarge"),
        (
            Gpus::Uncounted,
            "cuda12 cuda-12.4-gpu g9.xlarge g7-standard-16 Standard_NC80ads_X900_v9 ecs.gn8v.4xlarge family=g4dn linux.idc.xpu",
        ),
        (
            Gpus::None,
            "no-gpu no-gpus-2 ascend-cpu n2-standard-8 Standard_D4s_v5 m7i-flex.2xlarge depot-ubuntu-24.04-4",
        ),
        (
            Gpus::None,
            "ubuntu-latest ubuntu-24.04-arm linux.4xlarge cpu nvidia-cpu rocm-gfx942-cpu cpu-4090 c5.2xlarge",
        ),
    ];
    for (gpus, labels) in table {
        for label in labels.split(' ') {
            assert_eq!(
                known_label(label).map(|known| known.gpus),
                Some(gpus),
                "{label}"
            );
        }
    }
}

#[test]
fn labels_give_their_cpus_and_system() {
    let cpus = |label| known_label(label).unwrap().cpus;
    assert_eq!(cpus("linux.4xlarge"), Some(16));
    assert_eq!(cpus("linux.24xlarge"), Some(32));
    assert_eq!(cpus("ubuntu-latest-8-cores"), Some(8));
    assert_eq!(cpus("linux-amd64-cpu4"), Some(4));
    assert_eq!(cpus("linux-amd64-cpu16m"), Some(16));
    assert_eq!(cpus("mt-l-x86iavx512-8-64"), Some(8));
    assert_eq!(cpus("ubuntu-latest"), None);
    assert_eq!(
        known_label("windows.g5.4xlarge.nvidia.gpu").unwrap().os,
        Os::Windows
    );
    assert_eq!(known_label("macOS-14-xlarge").unwrap().os, Os::Mac);
}

#[test]
fn labels_give_the_kind_of_accelerator() {
    for (gres, labels) in [
        ("gpu", "h100 mi300x gaudi3 pvc metax-c500 musa iluvatar"),
        ("npu", "910B ci-ascend linux-aarch64-a3-2 4npu rngd"),
        ("mlu", "mlu370 cambricon"),
        ("tpu", "tpu v6e-8 ct5lp-hightpu-4t"),
        ("neuron", "trn1.32xlarge inf2.xlarge trainium"),
        ("xpu", "kunlun-xpu klx"),
        ("dcu", "dcu k100"),
        ("gcu", "topsrider"),
        ("ipu", "ipu-pod16"),
        ("tenstorrent", "wormhole_b0 N300"),
    ] {
        for label in labels.split(' ') {
            assert_eq!(
                known_label(label).and_then(|it| it.gres),
                Some(gres),
                "{label}"
            );
        }
    }
}

#[test]
fn images_give_the_kind_of_accelerator() {
    for (image, gres) in [
        ("nvcr.io/nvidia/pytorch:24.05-py3", Some("gpu")),
        ("acme/trainer:2-cu128", Some("gpu")),
        ("rocm/dev-ubuntu-22.04", Some("gpu")),
        ("vault.habana.ai/gaudi-docker/1.19/pytorch", Some("gpu")),
        ("quay.io/ascend/vllm-ascend:main", Some("npu")),
        ("acme/pytorch-inference-neuronx:2.1", Some("neuron")),
        ("nvidia/tools-cpu:1", None),
        ("python:3.12@sha256:a100", None),
        ("ubuntu:22.04", None),
    ] {
        assert_eq!(gres_of_image(image), gres, "{image}");
    }
}

#[test]
fn labels_give_their_processor() {
    for label in [
        "ARM64",
        "ubuntu-24.04-arm",
        "c7gn.4xlarge",
        "t2a-standard-4",
        "gh200",
    ] {
        assert_eq!(other_processor(label), Some("ARM"), "{label}");
    }
    assert_eq!(other_processor("linux.ppc64le"), Some("POWER"));
    for label in ["x64", "build-farm", "g4dn.xlarge", "c7i.large"] {
        assert_eq!(other_processor(label), None, "{label}");
    }
}

#[test]
fn other_labels_say_nothing() {
    for label in [
        "self-hosted",
        "linux",
        "x64",
        "t_cluster",
        "darwin",
        "a100.example.org",
        "h100-login2",
        "rack-a10",
        "grasshopper",
        "barracuda",
        "gfx01",
        "mi01",
        "rtxserver",
        "xlarge",
        "navigator",
        "mirror",
        "mi2-node",
        "build-2024",
        "",
    ] {
        assert_eq!(known_label(label), None, "{label}");
    }
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn a_label_never_asks_for_too_much(label in "(linux|gpu|x|xlarge|g5|a100|cores|é|[0-9]{1,11}|[.-]){0,6}") {
        if let Some(known) = known_label(&label) {
            prop_assert!(known.cpus.is_none_or(|cpus| (1..=32).contains(&cpus)));
            prop_assert!(!matches!(known.gpus, Gpus::Count(0 | 17..)));
        }
    }
}

/// Each string in this folder's source that could be a label, or a word of one. So the rows,
/// rules and examples that are added there are tried on the driver without being listed again.
fn strings_in_source() -> BTreeSet<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/site/labels");
    let is_in_label = |c: char| c.is_ascii_alphanumeric() || "._- ".contains(c);
    let mut found = BTreeSet::new();
    for file in fs::read_dir(folder).unwrap() {
        let text = fs::read_to_string(file.unwrap().path()).unwrap();
        let strings = text.split(['"', '`']);
        let strings = strings.filter(|it| it.chars().all(is_in_label) && it.trim() == *it);
        found.extend(strings.flat_map(str::split_whitespace).map(str::to_owned));
    }
    found
}

/// An example, or a few of them, with pieces put into it or in the place of its words.
fn label(pieces: Vec<String>) -> impl Strategy<Value = String> {
    let examples = pieces.iter().filter(|it| it.contains(['-', '.'])).cloned();
    let example = select(Vec::from_iter(examples));
    let piece = prop_oneof![
        4 => select(pieces),
        1 => "[0-9]{1,4}|x|ti|g|no|cpu|[A-Z]",
    ];
    let separator = || select(&["-", "-", ".", "_", "", "", " - ", "é"]);
    let change = (any::<Index>(), piece, separator(), any::<bool>());
    let start = prop_oneof![Just(String::new()), example];
    (start, prop::collection::vec(change, 1..4)).prop_map(|(start, changes)| {
        let mut words = Vec::from_iter(start.split_inclusive(['-', '.']).map(str::to_owned));
        for (place, piece, separator, replaces) in changes {
            let at = place.index(words.len() + 1);
            let end = words.len().min(at + usize::from(replaces));
            words.splice(at..end, [piece + separator]);
        }
        words.concat()
    })
}

fn class_in_rust(label: &str) -> String {
    let Some(known) = known_label(label) else {
        return "unknown".to_owned();
    };
    let gres = known.gres.unwrap_or_default();
    match (known.gpus, known.cpus) {
        _ if known.os != Os::Linux => "other-system".to_owned(),
        (Gpus::None, None) => "plain".to_owned(),
        (Gpus::None, Some(cpus)) => format!("cpus {cpus}"),
        (Gpus::Uncounted, _) => format!("uncounted 1 {gres}"),
        (Gpus::Guess(count), _) => format!("guessed {count} {gres}"),
        (Gpus::Count(count), _) => format!("counted {count} {gres}"),
    }
}

fn classes_in_driver(labels: &[String]) -> Vec<String> {
    let mut script = tempfile::NamedTempFile::new().unwrap();
    let shell = crate::emit::shell_of(&["driver/labels"]);
    let each = r#"for label; do classify_label "$label"; echo "$REPLY"; done"#;
    write!(script, "set -u; LC_ALL=C\n{shell}{each}").unwrap();
    let output = Command::new("bash")
        .arg(script.path())
        .args(labels)
        .output();
    let output = output.unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    let classes = String::from_utf8(output.stdout).unwrap();
    classes.lines().map(str::to_owned).collect()
}

/// One bash answers for all labels, so a failure is not shrunk.
#[test]
fn the_driver_gives_each_label_the_class_that_the_build_does() {
    let mut labels = Vec::from_iter(strings_in_source());
    let strategy = label(labels.clone());
    let mut runner = TestRunner::new(contextualize_config(seeded(100)));
    for _ in 0..runner.config().cases {
        labels.push(strategy.new_tree(&mut runner).unwrap().current());
    }

    let classes = classes_in_driver(&labels);
    assert_eq!(classes.len(), labels.len());
    for (label, class) in labels.iter().zip(&classes) {
        assert_eq!(*class, class_in_rust(label), "{label}");
    }
    let names = classes.iter().map(|class| class.split(' ').next());
    assert_eq!(BTreeSet::from_iter(names).len(), 7);
}

/// A rule is compiled when it is first tried.
#[test]
fn a_label_that_says_nothing_passes_every_rule() {
    for topic in [
        &SYSTEM,
        &KIND,
        &COUNT,
        &CPUS,
        &COUNTED_CPUS,
        &PROCESSOR,
        &SHARED,
        &HOSTED,
        &IN_IMAGES,
    ] {
        assert_eq!(Words::of("box").answer(topic), None);
    }
}
