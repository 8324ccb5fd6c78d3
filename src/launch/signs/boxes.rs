//! The devices that a step hands to a container of its own.

use super::carriers::starts_container;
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
    if !starts_container(program, args) {
        return None;
    }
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
    let in_image = |arg: &&'a str| {
        let is_image = arg.contains(':') && !arg.contains([' ', '=']) && !arg.contains(":/");
        let sign = in_name(arg).filter(|_| is_image)?;
        Some((*arg, Sign::strong(sign.vendor)))
    };
    in_docker_flags(args).or_else(|| args.iter().find_map(in_image))
}

/// The flag of `docker run` that speaks of the most devices.
pub fn in_docker_flags<'a>(args: &[&'a str]) -> Option<(&'a str, Sign)> {
    let flags = flag_values(args).into_iter();
    let of_flags = flags.filter_map(|(flag, value)| Some((flag, in_flag(flag, value)?)));
    let strong = of_flags.filter(|(_, sign)| !sign.is_weak);
    strong.rev().max_by_key(|(_, sign)| sign.count)
}

/// A device, a maker's tool or its driver, mounted from the host.
pub fn in_volume(volume: &str) -> Option<Sign> {
    let source = volume.split(':').next()?;
    let name = source.rsplit('/').next()?;
    let driver = || in_name(source).filter(|_| name == "driver");
    in_device_file(source)
        .or_else(|| vendor_of_tool(name).map(Sign::strong))
        .or_else(driver)
}

fn in_device_file(path: &str) -> Option<Sign> {
    let file = path.strip_prefix("/dev/")?;
    let mut files = DEVICE_FILES.iter();
    let (_, vendor) = files.find(|(start, _)| file.starts_with(start))?;
    Some(Sign::strong(*vendor))
}

fn in_flag(flag: &str, value: &str) -> Option<Sign> {
    match flag {
        "--gpus" if value == "0" => None,
        "--gpus" => {
            let numbered = value.split(',').filter(|it| it.contains(char::is_numeric));
            let count = value.parse().unwrap_or(numbered.count() as u64);
            Some(Sign {
                count: count.clamp(1, MOST_DEVICES),
                ..Sign::strong(None)
            })
        }
        "--runtime" => in_name(value),
        // The second is for such as `nvidia.com/gpu=all`.
        "--device" => in_device_file(value).or_else(|| in_name(value)),
        "-v" | "--volume" => in_volume(value),
        // Without a value, it is the runner's that is handed on.
        "-e" | "--env" if value.ends_with("_VISIBLE_DEVICES") => in_variable(value, &"0".into()),
        "--env" => {
            let (name, value) = value.split_once('=')?;
            in_variable(name, &value.into())
        }
        // The `NAME=value` after `-e`.
        name => in_variable(name, &value.into()),
    }
}
