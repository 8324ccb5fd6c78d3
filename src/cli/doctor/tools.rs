//! The tools that a leg's setup actions expect the cluster to have.

use crate::actions::{BuiltIn, makes_conda_environments};
use crate::expand::{StepBody, Variables};
use crate::plan::Script;
use crate::shell::quote;

/// Runtime names, each with the inputs that say what the action looks for.
const SETUP_ACTIONS: &[(&str, &[&str])] = &[
    ("ccache", &["variant"]),
    ("cuda-toolkit", &["cuda"]),
    ("get-cmake", &["cmakeVersion", "ninjaVersion"]),
    ("sccache", &["version"]),
    ("setup-cmake", &["cmake-version"]),
    ("setup-conda-run", &[]),
    ("setup-go", &["go-version"]),
    ("setup-java", &["java-version"]),
    ("setup-micromamba", &[]),
    ("setup-miniconda", &[]),
    ("setup-mpi", &["mpi"]),
    ("setup-ninja", &["version"]),
    ("setup-node", &["node-version"]),
    ("setup-python", &["python-version", "python-version-file"]),
    ("setup-uv", &["version", "version-file"]),
];

/// One use of a setup action.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Tool {
    runtime_name: &'static str,
    action: &'static str,
    /// Those that are known now. For the others, any version will do.
    inputs: Vec<(&'static str, String)>,
    /// The config's `conda`, which is active by then and may hold the tool.
    conda: Option<String>,
    /// Whether an earlier step sets up uv, which can download a Python.
    follows_uv: bool,
}

pub fn tools(script: &Script) -> Vec<Tool> {
    let mut tools: Vec<Tool> = Vec::new();
    for step in script.runner.all_steps() {
        let StepBody::BuiltIn { action, with, .. } = &step.body else {
            continue;
        };
        let follows_uv = tools.iter().any(|it| it.runtime_name == "setup-uv");
        tools.extend(Tool::of(action, with, script, follows_uv));
        // The environment that it makes may bring any tool.
        if makes_conda_environments(action) {
            break;
        }
    }
    tools
}

impl Tool {
    fn of(action: &BuiltIn, with: &Variables, script: &Script, follows_uv: bool) -> Option<Self> {
        let (_, inputs) = SETUP_ACTIONS
            .iter()
            .find(|(name, _)| *name == action.runtime_name)?;
        let known = |name: &&'static str| {
            let (_, value) = with
                .iter()
                .find(|(key, _)| key.eq_ignore_ascii_case(name))?;
            Some((*name, value.as_text()?.trim().to_owned()))
        };
        Some(Self {
            runtime_name: action.runtime_name,
            action: action.names[0],
            inputs: inputs.iter().filter_map(known).collect(),
            conda: script.resources.conda.clone(),
            follows_uv: follows_uv && action.runtime_name == "setup-python",
        })
    }

    /// Quoted words for `probe_tool`: the action, the environment, and each input as `name=value`.
    pub fn subject(&self) -> String {
        let mut words = vec![
            self.runtime_name.replace('-', "_"),
            self.conda.clone().unwrap_or_default(),
        ];
        let inputs = self.inputs.iter();
        words.extend(inputs.map(|(name, value)| format!("{}={value}", name.to_lowercase())));
        words.extend(self.follows_uv.then(|| "follows-uv=true".to_owned()));
        let quoted: Vec<String> = words.iter().map(|word| quote(word).to_string()).collect();
        quoted.join(" ")
    }

    pub fn name(&self) -> String {
        let values = self
            .inputs
            .iter()
            .map(|(_, value)| value.replace('\n', ", "));
        let values: Vec<String> = values.filter(|value| !value.is_empty()).collect();
        match values.is_empty() {
            true => format!("the tool of `{}`", self.action),
            false => format!("the tool of `{}` ({})", self.action, values.join(", ")),
        }
    }
}
