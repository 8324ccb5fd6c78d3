//! A job's `container`, with the config's `[container]` and `[images]`, as runtime calls.

mod options;
mod request;
#[cfg(test)]
mod tests;
mod words;

use self::request::Request;
use super::resources::ContainerGpus;
use super::{Call, Function};
use crate::diagnostic::Diagnostics;
use crate::expr::{Part, Template};
use crate::site::{ContainerRoot, ContainerRuntime, ContainerSettings, Site};
use crate::workflow::Field;

#[derive(Clone, Debug)]
pub struct Container {
    /// The image as the workflow names it, if that is known now.
    pub image: Option<String>,
    /// The same with its expressions, whose literals may tell what it is for.
    pub written_image: String,
    /// The paths of the cluster that it mounts, as far as they are known now.
    pub mount_sources: Vec<String>,
    pub gpus: Option<ContainerGpus>,
    /// Whether it can start only inside an allocation.
    pub needs_slurm: bool,
    /// For `job()`, after its `env`.
    pub calls: Vec<Call>,
    pub features: Vec<&'static str>,
}

/// For a function that a job calls, the feature that makes it work in a container.
const BRIDGES: &[(Function, &str)] = &[
    (Function::EachNode, "runtime/container/each-node"),
    (Function::Node, "runtime/container/node"),
];

/// Plans the folded field. An empty image means no container.
pub fn container(field: &Field, site: &Site, diagnostics: &mut Diagnostics) -> Option<Container> {
    let request = Request::read(field, diagnostics)?;
    let needs_slurm = site.container.runtime == ContainerRuntime::Pyxis;
    let mut features = vec![if needs_slurm {
        "runtime/container/pyxis"
    } else {
        "runtime/container/apptainer"
    }];
    if request.may_be_mapping || !request.late.is_empty() {
        features.push("runtime/container/late");
    }

    let mut calls = setting_calls(&site.container);
    calls.extend(source_calls(&request, site));
    calls.push(container_call(&request));
    let volumes = request.volumes.iter();
    Some(Container {
        image: request.image.as_text(),
        written_image: request.image.printed().into_owned(),
        mount_sources: volumes
            .filter_map(|volume| path_on_cluster(source_of(volume)?, &site.container))
            .collect(),
        gpus: request.gpus,
        needs_slurm,
        calls,
        features,
    })
}

impl Container {
    /// The further feature that a call of this function needs in a container.
    pub fn bridge(function: Function) -> Option<&'static str> {
        let found = BRIDGES.iter().find(|(bridged, _)| *bridged == function);
        found.map(|(_, feature)| *feature)
    }
}

fn setting_calls(settings: &ContainerSettings) -> Vec<Call> {
    let runtime = match settings.runtime {
        ContainerRuntime::Apptainer => None,
        ContainerRuntime::Singularity => Some("singularity"),
        ContainerRuntime::Pyxis => Some("pyxis"),
    };
    let root = match settings.root {
        ContainerRoot::Sandbox => None,
        ContainerRoot::Overlay => Some("overlay"),
        ContainerRoot::ReadOnly => Some("read-only"),
    };
    [
        (Function::ContainerRuntime, runtime),
        (Function::ContainerRoot, root),
        (Function::ContainerScratch, settings.scratch.as_deref()),
        (Function::ImageCache, settings.cache.as_deref()),
    ]
    .into_iter()
    .filter_map(|(function, value)| Some(Call::new(function).word(value?)))
    .collect()
}

/// Only the entries that this job can use, so that a new one changes no other script.
fn source_calls(request: &Request, site: &Site) -> Vec<Call> {
    let image = request.image.as_text();
    let images = site
        .images
        .iter()
        .filter(|(name, _)| image.as_ref().is_none_or(|image| image == *name))
        .map(|(name, source)| Call::new(Function::ImageSource).words([name, source]));

    let volumes_are_late = request.may_be_mapping || !request.late.is_empty();
    let is_used = |from: &str| {
        let mut sources = request.volumes.iter().map(source_of);
        volumes_are_late || sources.any(|source| source.is_none_or(|it| below(it, from).is_some()))
    };
    let mounts = site.container.mounts.iter();
    let mounts = mounts
        .filter(|(from, _)| is_used(from))
        .map(|(from, to)| Call::new(Function::MountSource).words([from, to]));
    images.chain(mounts).collect()
}

fn container_call(request: &Request) -> Call {
    let mut call = Call::new(Function::Container)
        .word(&request.image)
        .options("--user", &request.user)
        .options("--username", &request.username)
        .options("--password", &request.password)
        .options("--volume", &request.volumes)
        .options("--host-env", &request.host_env);
    // What is late comes first, because Docker's options yield to `env`.
    for (flag, template) in &request.late {
        call = call.option(flag, template);
    }
    call.options("--env", &request.env)
}

/// What stands before a volume's first colon, if that is known now. It is empty if there is none.
fn source_of(volume: &Template) -> Option<&str> {
    let Some(Part::Text(text)) = volume.parts().first() else {
        return None;
    };
    match text.split_once(':') {
        Some((source, _)) => Some(source),
        None => (volume.parts().len() == 1).then_some(""),
    }
}

/// The longest entry of `mounts` that holds the source decides, as in the runtime.
fn path_on_cluster(source: &str, settings: &ContainerSettings) -> Option<String> {
    let moved = settings
        .mounts
        .iter()
        .filter_map(|(from, to)| Some((to, below(source, from)?)))
        .min_by_key(|(_, rest)| rest.len());
    match moved {
        Some((to, rest)) => Some(format!("{to}{rest}")),
        None => source.starts_with('/').then(|| source.to_owned()),
    }
}

fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder.trim_end_matches('/'))?;
    (!path.is_empty() && (rest.is_empty() || rest.starts_with('/'))).then_some(rest)
}
