//! The flags and the script of a probe.

use crate::cli::cluster::Cluster;
use crate::cli::doctor::needs::{Need, engine_of, preparations};
use crate::cli::doctor::request::Request;
use crate::emit::shell_of;
use crate::plan::Script;
use crate::shell::quote;
use crate::site::Site;

const MINUTES: u64 = 3;
const MEMORY: &str = "512M";
/// The flags of a job that say where it runs, and under whose name.
const KEPT: [&str; 10] = [
    "clusters",
    "partition",
    "account",
    "qos",
    "constraint",
    "reservation",
    "exclude",
    "licenses",
    "comment",
    "wckey",
];
/// The runtime's own functions, and then the questions.
const AFTER_THE_LOG_FILTER: &str = concat!(
    include_str!("../../../../templates/runtime/modules.sh"),
    include_str!("../../../../templates/runtime/container/engine.sh"),
    include_str!("../../../../templates/runtime/container/identity.sh"),
    include_str!("../../../../templates/doctor/prepare.sh"),
    include_str!("../../../../templates/doctor/node.sh"),
);

/// What a node is asked. Each is a function `node_NAME` of `templates/doctor/node.sh`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Check {
    Commands,
    Submit,
    Internet,
    Gpu,
    Log,
    Engine,
}

impl Check {
    fn name(self) -> &'static str {
        match self {
            Self::Commands => "commands",
            Self::Submit => "submit",
            Self::Internet => "internet",
            Self::Gpu => "gpu",
            Self::Log => "log",
            Self::Engine => "engine",
        }
    }
}

/// A container runtime, and what a job does before it starts it.
#[derive(Clone)]
pub struct Engine {
    pub name: &'static str,
    preparations: Vec<Need>,
}

impl Engine {
    pub fn of(script: &Script, site: &Site) -> Option<Self> {
        script.container.as_ref().map(|_| Self {
            name: engine_of(site),
            preparations: preparations(script),
        })
    }

    pub fn has_setup(&self) -> bool {
        self.preparations.iter().any(Need::is_setup)
    }
}

#[derive(Clone)]
pub struct Probe {
    flags: Vec<String>,
    cluster: Option<String>,
    pub has_gpu: bool,
    pub engine: Option<Engine>,
}

/// A probe as it is submitted.
pub struct Job<'a> {
    pub place: &'a str,
    pub cluster: Option<&'a str>,
    pub flags: &'a [String],
    /// It takes one argument: the file for its report.
    pub script: String,
}

impl Probe {
    /// The smallest job that runs where this one would.
    pub fn like(request: &Request, cluster: &Cluster, most_minutes: Option<u64>) -> Self {
        let kept = |name| Some(format!("--{name}={}", request.get(name)?));
        let mut flags: Vec<String> = KEPT.into_iter().filter_map(kept).collect();
        let minutes = most_minutes.or(request.minutes()).unwrap_or(MINUTES);
        flags.push(format!("--time={}", minutes.min(MINUTES)));
        flags.push("--nodes=1".to_owned());
        if cluster.config.counts_memory || request.memory().is_some() {
            flags.push(format!("--mem={MEMORY}"));
        }

        let has_gpu = request.gpus_per_node() > 0;
        if has_gpu {
            let kinds = request.gres_per_node().into_keys();
            let mut models = kinds.filter_map(|it| Some(it.strip_prefix("gres/gpu:")?.to_owned()));
            let model = models.next().map(|it| it + ":").unwrap_or_default();
            // A site may accept only the spelling that the job has.
            let mut spellings = ["gpus-per-node", "gpus"].into_iter();
            flags.push(match spellings.find(|it| request.get(it).is_some()) {
                Some(name) => format!("--{name}={model}1"),
                None => format!("--gres=gpu:{model}1"),
            });
        }
        Self {
            flags,
            cluster: request.get("clusters").map(str::to_owned),
            has_gpu,
            engine: None,
        }
    }

    /// In the order of the report's lines.
    pub fn checks(&self) -> Vec<Check> {
        let mut checks = vec![Check::Commands, Check::Submit, Check::Internet, Check::Log];
        checks.extend(self.has_gpu.then_some(Check::Gpu));
        checks.extend(self.engine.as_ref().map(|_| Check::Engine));
        checks
    }

    pub fn job<'a>(&'a self, place: &'a str, url: &str, run_setup: bool) -> Job<'a> {
        let needs = self.engine.iter().flat_map(|engine| &engine.preparations);
        let needs = needs.filter(|need| run_setup || !need.is_setup());
        let engine = self.engine.as_ref().map_or("", |engine| engine.name);
        let checks = self.checks().into_iter().map(Check::name);
        let settings = [
            format!("WF_URL={}", quote(url)),
            format!("WF_RUNTIME={engine}"),
            format!("WF_FLAGS=({})", words(&self.flags)),
            format!(
                "WF_PREPARATIONS=({})",
                words(needs.flat_map(Need::question))
            ),
            format!("probe_node \"$1\" {}", words(checks)),
        ];
        Job {
            place,
            cluster: self.cluster.as_deref(),
            flags: &self.flags,
            script: format!(
                "#!/bin/bash\n{}{AFTER_THE_LOG_FILTER}{}\n",
                shell_of(&["runtime/core/log"]),
                settings.join("\n")
            ),
        }
    }
}

fn words(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let quoted = words.into_iter().map(|word| quote(word.as_ref()));
    Vec::from_iter(quoted).join(" ")
}
