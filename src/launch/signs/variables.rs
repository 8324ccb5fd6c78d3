//! Variables that choose devices, or that only matter with one.

use super::Sign;
use super::selection::in_tests;
use super::tools::in_option;
use super::words::{MOST_DEVICES, count_of_devices, in_name, is_among};
use crate::launch::Value;
use crate::site::Vendor::{self, *};

/// Each holds a list of devices by their numbers. Many makers read NVIDIA's too.
pub const NUMBERED_DEVICES: &[(&str, Option<Vendor>)] = &[
    ("ASCEND_RT_VISIBLE_DEVICES", Some(Ascend)),
    ("CUDA_VISIBLE_DEVICES", None),
    ("ENFLAME_VISIBLE_DEVICES", Some(Enflame)),
    ("GPU_DEVICE_ORDINAL", Some(Amd)),
    ("HABANA_VISIBLE_MODULES", Some(Gaudi)),
    ("HIP_VISIBLE_DEVICES", Some(Amd)),
    ("MACA_VISIBLE_DEVICES", Some(MetaX)),
    ("MLU_VISIBLE_DEVICES", Some(Cambricon)),
    ("MUSA_VISIBLE_DEVICES", Some(MooreThreads)),
    ("QAIC_VISIBLE_DEVICES", Some(Qualcomm)),
    ("RBLN_DEVICES", Some(Rebellions)),
    ("ROCR_VISIBLE_DEVICES", Some(Amd)),
    ("SUPA_VISIBLE_DEVICES", Some(Biren)),
    ("TOPS_VISIBLE_DEVICES", Some(Enflame)),
    ("TPU_VISIBLE_CHIPS", Some(Tpu)),
    ("TT_VISIBLE_DEVICES", Some(Tenstorrent)),
    ("XPU_VISIBLE_DEVICES", Some(Kunlun)),
    ("ZE_AFFINITY_MASK", Some(Intel)),
];

/// Their values name the kind of device on which a library runs.
const CHOOSERS: &str = "JAX_PLATFORMS JAX_PLATFORM_NAME PJRT_DEVICE ONEAPI_DEVICE_SELECTOR \
    SYCL_DEVICE_FILTER ACC_DEVICE_TYPE DS_ACCELERATOR DEVICE";

/// How the names of a runtime's settings start.
const SETTINGS: &[(&str, Option<Vendor>)] = &[
    (
        "NCCL_ PYTORCH_CUDA_ CUDA_LAUNCH_ CUBLAS_ TF_FORCE_GPU_ XLA_PYTHON_CLIENT_",
        None,
    ),
    (
        "TORCH_CUDA_ARCH CUDA_HOME CUDA_PATH CUDACXX CUDAARCHS",
        Some(Nvidia),
    ),
    ("HSA_ ROCM_PATH ROCM_HOME PYTORCH_ROCM_ MIOPEN_", Some(Amd)),
    ("HCCL_ ASCEND_ PYTORCH_NPU_", Some(Ascend)),
    ("NEUWARE_", Some(Cambricon)),
    ("PT_HPU_ HABANA_", Some(Gaudi)),
    ("NEURON_RT_ NEURON_CC_", Some(Neuron)),
    ("TT_METAL_", Some(Tenstorrent)),
];

pub fn in_variable(name: &str, value: &Value) -> Option<Sign> {
    if value
        .text()
        .is_some_and(|it| it.is_empty() || is_among("-1 none void NoDevFiles", it))
    {
        return None;
    }
    let numbered = NUMBERED_DEVICES.iter().find(|(known, _)| *known == name);
    if let Some((_, vendor)) = numbered {
        // A value from elsewhere may well be empty.
        let sign = count_of(value.prefix()).map(|count| Sign {
            count,
            ..Sign::strong(*vendor)
        });
        return sign.or(Some(Sign::weak(*vendor)));
    }
    if name == "NEURON_RT_VISIBLE_CORES" || name == "NEURON_RT_NUM_CORES" {
        return Some(Sign::strong(Some(Neuron)));
    }
    if let Some(maker) = name.strip_suffix("_VISIBLE_DEVICES") {
        return Some(Sign::strong(in_name(maker).and_then(|it| it.vendor)));
    }

    let starts = |list: &str| list.split(' ').any(|start| name.starts_with(start));
    if let Some((_, vendor)) = SETTINGS.iter().find(|(list, _)| starts(list)) {
        return Some(Sign::weak(*vendor));
    }
    if is_among("PATH LD_LIBRARY_PATH", name) {
        return Some(Sign::weak(in_name(value.prefix())?.vendor));
    }
    let text = value.text()?;
    // The count may be for a machine that the job only rents, and a bare `GPUS` for anything.
    if let Some(sign) = count_of_devices(name, text).filter(|_| name != "GPUS") {
        return Some(Sign {
            is_weak: true,
            ..sign
        });
    }
    let mut words = text.split_whitespace();
    match name {
        "PYTEST_ADDOPTS" if !text.contains("not ") => {
            return in_tests("pytest", &Vec::from_iter(words)).map(|(_, sign)| sign);
        }
        "CMAKE_ARGS" => return Some(Sign::weak(words.find_map(in_option)?.vendor)),
        "CC" | "CXX" => return in_option(&format!("{name}={text}")),
        _ => {}
    }
    if is_among(CHOOSERS, name) || name.ends_with("_TEST_DEVICE") {
        // The first of several is the one that is used.
        return match text.split(',').next()? {
            "NEURON" | "neuron" => Some(Sign::strong(Some(Neuron))),
            first => in_name(first),
        };
    }
    let is_setting = ["DEVICE", "BACKEND", "ACCELERATOR"]
        .iter()
        .any(|it| name.ends_with(it));
    let is_switch = is_among("1 true ON", text);
    let sign = (is_setting || is_switch).then(|| in_option(&format!("{name}={text}")))??;
    Some(Sign::weak(sign.vendor))
}

/// Devices are numbered from 0, so `2,3` takes four. Intel writes a device's tile after a dot.
fn count_of(list: &str) -> Option<u64> {
    let number = |item: &str| item.split('.').next()?.trim().parse::<u64>().ok();
    let highest = list.split(',').filter_map(number).max()?;
    Some(if highest < MOST_DEVICES {
        highest + 1
    } else {
        1
    })
}
