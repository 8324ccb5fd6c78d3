//! The makers' own programs, and their toolkits.

use super::words::{Index, in_name, index, is_among, words_of};
use super::{Found, Sign, flag_values};
use crate::site::Vendor::{self, *};

/// These talk to a device. So does any other program whose name ends in `-smi` or `_smi`.
const TOOLS: &[(&str, Option<Vendor>)] = &[
    ("xpu-smi gpustat nvitop nvtop clinfo vulkaninfo", None),
    (
        "nvidia-smi nvidia-docker dcgmi deviceQuery nvaccelinfo",
        Some(Nvidia),
    ),
    (
        "compute-sanitizer cuda-memcheck nvprof nsys ncu trtexec trtllm-serve",
        Some(Nvidia),
    ),
    ("rocm-smi amd-smi rocminfo rocm_agent_enumerator", Some(Amd)),
    ("rocprof rocprofv2 rocprofv3", Some(Amd)),
    ("npu-smi ascend-dmi hccn_tool msprof msrun", Some(Ascend)),
    ("brsmi", Some(Biren)),
    ("cnmon", Some(Cambricon)),
    ("efsmi", Some(Enflame)),
    ("furiosa-smi furiosactl", Some(Furiosa)),
    ("hl-smi", Some(Gaudi)),
    ("gc-monitor gc-info gc-inventory poprun", Some(Graphcore)),
    ("hy-smi", Some(Hygon)),
    ("ixsmi", Some(Iluvatar)),
    ("xpumcli intel_gpu_top ze_info", Some(Intel)),
    ("xpu_smi", Some(Kunlun)),
    ("mx-smi macainfo", Some(MetaX)),
    ("mthreads-gmi musaInfo", Some(MooreThreads)),
    ("neuron-ls neuron-top neuron-monitor", Some(Neuron)),
    ("qaic-util qaic-runner", Some(Qualcomm)),
    ("rbln-stat rbln-smi", Some(Rebellions)),
    ("aiu-smi", Some(Spyre)),
    ("tt-smi tt-topology", Some(Tenstorrent)),
    ("tpu-info", Some(Tpu)),
];

const COMPILERS: &[(&str, Vendor)] = &[
    ("nvcc", Nvidia),
    ("hipcc hipconfig", Amd),
    ("cncc", Cambricon),
    ("sycl-ls", Intel),
    ("mxcc", MetaX),
    ("mcc", MooreThreads),
    ("neuronx-cc", Neuron),
];

/// How a package's name starts, with `-` for `_`.
const PACKAGES: &[(&str, Vendor)] = &[
    (
        "cupy cudf flash-attn pycuda numba-cuda pytorch-cuda tensorrt vllm sglang xformers",
        Nvidia,
    ),
    ("torch-npu", Ascend),
    ("torch-mlu", Cambricon),
    ("torch-musa", MooreThreads),
    ("torch-neuron", Neuron),
    ("libtpu", Tpu),
];

const PYTHON: &[(&str, Option<Vendor>)] = &[
    ("torch.cuda.", None),
    ("torch.xpu.", None),
    (".cuda()", None),
    ("devices('gpu')", None),
    ("devices(\"gpu\")", None),
    ("list_physical_devices('GPU')", None),
    ("list_physical_devices(\"GPU\")", None),
    ("torch.npu.", Some(Ascend)),
    ("torch.mlu.", Some(Cambricon)),
    ("torch.hpu.", Some(Gaudi)),
    ("torch.musa.", Some(MooreThreads)),
];

/// A script that first asks whether the tool is there is written for machines without it too.
pub fn in_tool(program: &str, args: &[&str], script: &str) -> Found {
    let vendor = match (program, args.first().copied()) {
        ("vllm", Some("serve" | "bench")) | ("lmdeploy", Some("serve")) => None,
        ("sglang.launch_server" | "vllm.entrypoints.openai.api_server", _) => None,
        _ => vendor_of_tool(program)?,
    };
    let asks = |question: &&str| script.contains(&format!("{question} {program}"));
    let sign = match ["command -v", "which", "type", "type -p", "hash"]
        .iter()
        .any(asks)
    {
        true => Sign::weak(vendor),
        false => Sign::strong(vendor),
    };
    Some((program.to_owned(), sign))
}

/// `None` for a program that is no such tool.
pub fn vendor_of_tool(program: &str) -> Option<Option<Vendor>> {
    static VENDORS: Index = Index::new(|| index(TOOLS));
    let is_named_so = program.ends_with("-smi") || program.ends_with("_smi");
    VENDORS
        .get(program)
        .copied()
        .or(is_named_so.then_some(None))
}

/// A command that builds for a device, or installs or loads what does.
pub fn in_toolkit(program: &str, args: &[&str]) -> Found {
    if let Some((_, vendor)) = COMPILERS.iter().find(|(list, _)| is_among(list, program)) {
        return Some((program.to_owned(), Sign::weak(Some(*vendor))));
    }
    let each =
        |read: fn(&str) -> Option<Sign>| args.iter().find_map(|arg| Some((*arg, read(arg)?)));
    let (word, sign) = match program {
        "pip" | "pip3" | "uv" | "conda" | "mamba" | "micromamba" | "poetry" | "pixi"
            if args
                .iter()
                .take(2)
                .any(|it| is_among("install sync add create", it)) =>
        {
            each(in_package)?
        }
        "conda" | "mamba" | "micromamba" | "source" | "spack"
            if is_among("activate load install", args.first()?) =>
        {
            each(|word| in_name(word).filter(|_| !word.contains('~')))?
        }
        "uv" | "pixi" | "conda" | "mamba" | "micromamba" if args.first() == Some(&"run") => {
            let mut flags = flag_values(args).into_iter();
            flags.find_map(|(flag, value)| {
                is_among("--extra --group -e --environment -n --name", flag)
                    .then_some((value, in_package(value)?))
            })?
        }
        "module" | "ml" if !args.contains(&"unload") => each(in_name)?,
        "source" | "." if args.first()?.starts_with('/') => each(in_name)?,
        "cmake" if args.first() == Some(&"--preset") => each(in_name)?,
        "cmake" | "meson" | "configure" | "make" => each(in_option)?,
        "cargo" | "bazel" | "bazelisk" => {
            let mut flags = flag_values(args).into_iter();
            flags.find_map(|(flag, value)| {
                is_among("--features -F --config", flag).then_some((value, in_name(value)?))
            })?
        }
        _ => return None,
    };
    Some((format!("{program} {word}"), Sign::weak(sign.vendor)))
}

/// Such as `jax[cuda12]`, `cupy`, or an index that ends in `/cu128`.
fn in_package(word: &str) -> Option<Sign> {
    let name = word.replace('_', "-");
    let starts = |list: &str| list.split(' ').any(|start| name.starts_with(start));
    let known = PACKAGES.iter().find(|(list, _)| starts(list));
    let is_for_cuda = words_of(word)
        .windows(2)
        .any(|pair| pair[0] == "cu" && pair[1].len() == 3);
    let vendor = known
        .map(|(_, vendor)| *vendor)
        .or(is_for_cuda.then_some(Nvidia));
    vendor.map(|it| Sign::weak(Some(it))).or(in_name(word))
}

/// Such as `-DUSE_CUDA=ON`, `-DBACKEND=hip` or `--enable-cuda`.
pub fn in_option(word: &str) -> Option<Sign> {
    let Some((name, value)) = word.split_once('=') else {
        let is_switch = word.starts_with("--enable-") || word.starts_with("--with-");
        return in_name(word).filter(|_| is_switch);
    };
    let compiler = value.rsplit('/').next()?;
    if let Some((_, vendor)) = COMPILERS.iter().find(|(list, _)| is_among(list, compiler)) {
        return Some(Sign::weak(Some(*vendor)));
    }
    let names_cards = name.ends_with("_ARCHITECTURES") || name.ends_with("_TARGETS");
    match (names_cards && !value.is_empty())
        || is_among("on 1 true yes enabled", &value.to_lowercase())
    {
        true => in_name(name.trim_start_matches("-D")),
        false => in_name(value).filter(|_| !value.contains('/')),
    }
}

/// Only a line that fails without the device shows that the job cannot do without it.
pub fn in_python(script: &str) -> Found {
    const NEED_ONE: [&str; 4] = ["assert", ".cuda()", "jax.devices(", "get_device_name("];
    let lines = script.lines().map(str::trim_start);
    let code = lines.filter(|line| !line.starts_with('#') && !line.contains("assert not"));
    let in_line = |line: &str| {
        let (text, vendor) = PYTHON.iter().find(|(text, _)| line.contains(text))?;
        let sign = match NEED_ONE.iter().any(|it| line.contains(it)) {
            true => Sign::strong(*vendor),
            false => Sign::weak(*vendor),
        };
        Some((text.trim_end_matches('.').to_owned(), sign))
    };
    code.filter_map(in_line)
        .min_by_key(|(_, sign)| sign.is_weak)
}
