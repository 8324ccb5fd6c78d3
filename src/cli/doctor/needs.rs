//! What a leg needs from the cluster besides its allocation, and what to do when that is missing.

use super::activated;
use super::tools::{Tool, tools};
use crate::expand::StepBody;
use crate::plan::{Container, Script};
use crate::site::{ContainerRuntime, Site};

/// In the order in which they are reported.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Need {
    Module(String),
    /// `NAME=value`. It only prepares for what follows.
    Variable(String),
    Setup(String),
    Conda(String),
    /// For JavaScript actions. It may come from the config's `conda`, if that is not empty.
    Node(String),
    Tool(Tool),
    Runtime(&'static str),
    Cache(String),
    ImageFile(String),
    PulledImage {
        engine: &'static str,
        source: String,
    },
    Mount(String),
    Mirror(String),
}

/// What the job's shell does first, in its order.
pub fn preparations(script: &Script) -> Vec<Need> {
    let resources = &script.resources;
    let modules = resources.modules.iter().cloned().map(Need::Module);
    let variables = resources.env.iter();
    let variables = variables.map(|(name, value)| Need::Variable(format!("{name}={value}")));
    let setups = resources.setup.iter().cloned().map(Need::Setup);
    modules.chain(variables).chain(setups).collect()
}

/// What must be there after the preparations.
pub fn expectations(script: &Script, site: &Site) -> Vec<Need> {
    let mut needs = Vec::from_iter(script.resources.conda.clone().map(Need::Conda));
    match &script.container {
        Some(container) => needs.extend(of_container(container, site)),
        None => {
            let environments = activated::environments(&script.runner);
            needs.extend(environments.into_iter().map(Need::Conda));
            needs.extend(tools(script).into_iter().map(Need::Tool));
        }
    }
    let mut steps = script.runner.all_steps();
    // An image may bring its own.
    if script.container.is_none() && steps.any(|it| matches!(it.body, StepBody::JavaScript(_))) {
        needs.push(Need::Node(
            script.resources.conda.clone().unwrap_or_default(),
        ));
    }
    let folders = script.mirrors.values().filter(|it| !it.contains(':'));
    needs.extend(folders.cloned().map(Need::Mirror));
    needs
}

pub fn engine_of(site: &Site) -> &'static str {
    match site.container.runtime {
        ContainerRuntime::Apptainer => "apptainer",
        ContainerRuntime::Singularity => "singularity",
        ContainerRuntime::Pyxis => "pyxis",
    }
}

fn of_container(container: &Container, site: &Site) -> Vec<Need> {
    let engine = engine_of(site);
    let mut needs = vec![Need::Runtime(engine)];
    needs.extend(site.container.cache.clone().map(Need::Cache));
    needs.extend(container.image.as_ref().map(|image| {
        let source = site.images.get(image).cloned();
        let source = source.unwrap_or_else(|| format!("docker://{image}"));
        match source.split_once(':') {
            _ if source.starts_with(['/', '~', '$']) => Need::ImageFile(source),
            Some((kind, file)) if kind.ends_with("-archive") && !file.contains(':') => {
                Need::ImageFile(file.to_owned())
            }
            _ => Need::PulledImage { engine, source },
        }
    }));
    // The runtime mounts neither of these from the host.
    let mounts = container.mount_sources.iter();
    let mounts = mounts.filter(|it| !it.ends_with("/docker.sock") && !it.starts_with("/dev/shm"));
    needs.extend(mounts.cloned().map(Need::Mount));
    needs
}

impl Need {
    pub fn is_setup(&self) -> bool {
        matches!(self, Self::Setup(_))
    }

    /// The kind and the subject that `templates/doctor/probe.sh` takes.
    pub fn question(&self) -> [String; 2] {
        let (kind, subject) = match self {
            Self::Module(name) => ("module", name.clone()),
            Self::Variable(entry) => ("variable", entry.clone()),
            Self::Setup(script) => ("setup", script.clone()),
            Self::Conda(name) => ("conda", name.clone()),
            Self::Node(conda) => ("node", conda.clone()),
            Self::Tool(tool) => ("tool", tool.subject()),
            Self::Runtime(name) => ("runtime", (*name).to_owned()),
            Self::Cache(path) => ("cache", path.clone()),
            Self::ImageFile(path) | Self::Mount(path) => ("path", path.clone()),
            Self::PulledImage { engine, source } => ("pulled", format!("{engine} {source}")),
            Self::Mirror(path) => ("mirror", path.clone()),
        };
        [kind.to_owned(), subject]
    }

    pub fn name(&self) -> String {
        match self {
            Self::Module(name) => format!("the module `{name}`"),
            Self::Variable(_) => "the config's `env`".to_owned(),
            Self::Setup(_) => "the config's `setup`".to_owned(),
            Self::Conda(name) => format!("the conda environment `{name}`"),
            Self::Node(_) => "the `node` for JavaScript actions".to_owned(),
            Self::Tool(tool) => tool.name(),
            Self::Runtime(name) => format!("the container runtime `{name}`"),
            Self::Cache(path) => format!("the image cache {path}"),
            Self::ImageFile(source) | Self::PulledImage { source, .. } => {
                format!("the image {source}")
            }
            Self::Mount(path) => format!("the mount source {path}"),
            Self::Mirror(path) => format!("the mirror {path}"),
        }
    }

    /// Completes a sentence that starts with the name.
    pub fn complaint(&self) -> &'static str {
        match self {
            Self::Module(_) => "cannot be loaded",
            Self::Variable(_) | Self::Setup(_) => "fails on this machine",
            Self::Conda(_) => "cannot be activated",
            Self::Cache(_) => "is not writable",
            Self::PulledImage { .. } => "has not been pulled yet",
            Self::Mirror(_) => "is not a git repository",
            Self::Node(_)
            | Self::Tool(_)
            | Self::Runtime(_)
            | Self::ImageFile(_)
            | Self::Mount(_) => "is missing",
        }
    }

    pub fn fix(&self) -> &'static str {
        match self {
            Self::Module(_) => "in wf2slurm.toml, give `modules` a name from `module avail`",
            Self::Variable(_) | Self::Setup(_) => "correct it in wf2slurm.toml",
            Self::Conda(_) => {
                "create it, or load the conda that has it with `modules` or `setup` in wf2slurm.toml"
            }
            Self::Node(_) => "in wf2slurm.toml, load Node.js with `modules`, `conda` or `setup`",
            Self::Tool(_) => "install it, or load it with `modules` or `setup` in wf2slurm.toml",
            Self::Runtime(_) => {
                "in wf2slurm.toml, load it with `modules`, or set `runtime` under [container]"
            }
            Self::Cache(_) => "set `cache` under [container] in wf2slurm.toml to a folder of yours",
            Self::ImageFile(_) => "put the image there, or correct [images] in wf2slurm.toml",
            Self::PulledImage { .. } => {
                "jobs pull their images; if the nodes have no internet, run `make pull` first"
            }
            Self::Mount(_) => {
                "make it, or say where it is under [container] in wf2slurm.toml:\n\
                 mounts = { \"/as/in/the/workflow\" = \"/on/the/cluster\" }"
            }
            Self::Mirror(_) => {
                "make it with `git clone --mirror`, or correct [repositories] in wf2slurm.toml"
            }
        }
    }
}
