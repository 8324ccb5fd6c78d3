//! The devices that a step hands to a container of its own.

use super::tools::vendor_of_tool;
use super::words::{MOST_DEVICES, in_name};
use super::{Found, Sign, flag_values, in_variable};
use crate::site::Vendor::{self, *};

/// How the name of a device's file starts.
const DEVICE_FILES: &[(&str, Option<Vendor>)] = &[
    ("accel", None),
    ("dri", None),
    ("cambricon", Some(Cambricon)),
    ("davinci", Some(Ascend)),
    ("gcu", Some(Enflame)),
    ("iluvatar", Some(Iluvatar)),
    ("kfd", Some(Amd)),
    ("mtgpu", Some(MooreThreads)),
    ("mxcd", Some(MetaX)),
    ("neuron", Some(Neuron)),
    ("nvidia", Some(Nvidia)),
    ("rbln", Some(Rebellions)),
    ("tenstorrent", Some(Tenstorrent)),
    ("xpu", Some(Kunlun)),
];

pub fn in_run(program: &str, args: &[&str]) -> Found {
    let (word, sign) = match program {
        "docker" | "podman" | "nerdctl" => in_docker(args)?,
        "apptainer" | "singularity" => args.iter().find_map(|flag| match *flag {
            "--nv" | "--nvccli" => Some((*flag, Sign::strong(Some(Nvidia)))),
            "--rocm" => Some((*flag, Sign::strong(Some(Amd)))),
            _ => None,
        })?,
        _ => return None,
    };
    Some((format!("{program} {word}"), sign))
}

fn in_docker<'a>(args: &[&'a str]) -> Option<(&'a str, Sign)> {
    let mut start = args.iter().take(3);
    start.find(|it| matches!(**it, "run" | "create" | "exec"))?;
    let flags = flag_values(args).into_iter();
    let of_flags = flags.filter_map(|(flag, value)| Some((flag, in_flag(flag, value)?)));
    let tool = || {
        let mut args = args.iter();
        args.find_map(|arg| Some((*arg, Sign::strong(vendor_of_tool(arg)?))))
    };
    let strong = of_flags.filter(|(_, sign)| !sign.is_weak);
    strong
        .rev()
        .max_by_key(|(_, sign)| sign.count)
        .or_else(tool)
}

fn in_flag(flag: &str, value: &str) -> Option<Sign> {
    match flag {
        "--gpus" if value == "0" => None,
        "--gpus" => {
            let count = value.parse().unwrap_or(value.split(',').count() as u64);
            Some(Sign {
                count: count.min(MOST_DEVICES),
                ..Sign::strong(None)
            })
        }
        "--runtime" => in_name(value),
        "--device" => match value.strip_prefix("/dev/") {
            Some(file) => {
                let mut files = DEVICE_FILES.iter();
                let (_, vendor) = files.find(|(start, _)| file.starts_with(start))?;
                Some(Sign::strong(*vendor))
            }
            // Such as `nvidia.com/gpu=all`.
            None => in_name(value),
        },
        // The `NAME=value` after `-e`.
        name => in_variable(name, &value.into()),
    }
}
