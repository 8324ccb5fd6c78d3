//! What a site says that a workflow cannot: `wf2slurm.toml`, and the runner labels that need no entry.

mod check;
mod format;
mod keys;
mod labels;
mod name;
mod read;
mod refusals;
mod schema;
#[cfg(test)]
mod tests;
mod vendors;

use indexmap::IndexMap;

pub use self::format::minutes_of;
pub use self::labels::{
    Gpus, KnownLabel, Os, gres_of_image, is_generic_label, is_hosted, known_label, label_rules,
    only_counts_cpus, other_processor,
};
pub use self::name::{CONFIG_NAME, advice_for, build_command};
pub use self::read::read_site;
pub use self::refusals::{key_to_mend, refusal_rules};
pub use self::schema::json_schema;
pub use self::vendors::Vendor;
use crate::diagnostic::Code;
use crate::source::{Span, Spanned};

/// The parsed config. The default is what a repository without one gets.
#[derive(Clone, Debug, Default)]
pub struct Site {
    /// The config's path from the repository's root, if it is not the usual one.
    pub other_name: Option<String>,
    /// The only release that may write the output.
    pub version: Option<Spanned<String>>,
    /// The workflows to build when the command line names none.
    pub workflows: Option<Vec<Spanned<String>>>,
    /// Where runs live. It starts with `/`, `~/` or a variable.
    pub state: Option<String>,
    /// The Unix group that may read runs.
    pub share_with: Option<String>,
    pub keep_sudo: bool,
    pub keep_wrappers: bool,
    /// Whether headers ask for GPUs with `--gpus-per-node`, and not with `--gres`.
    pub uses_gpus_per_node: bool,
    pub shared_runtime: bool,
    /// Codes of warnings that are not shown.
    pub accept: Vec<Spanned<String>>,
    pub defaults: JobSettings,
    pub gpu_defaults: JobSettings,
    pub labels: IndexMap<String, JobSettings>,
    /// By `WORKFLOW/JOB`, as the folders of the output are named.
    pub jobs: IndexMap<String, JobSettings>,
    /// What `vars` holds where a run is given nothing else.
    pub vars: IndexMap<String, String>,
    pub container: ContainerSettings,
    pub github: Option<GitHubSettings>,
    pub images: IndexMap<String, String>,
    pub repositories: IndexMap<String, String>,
    pub actions: IndexMap<String, Spanned<ActionRule>>,
}

/// One table of `defaults`, `labels` or `jobs`. Every value is safe in an `#SBATCH` line.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct JobSettings {
    /// The table's heading, such as `[labels.910B]`, for saying where a value came from.
    pub table: String,
    /// The name of the config that has the table.
    pub config: String,
    /// The table's name in the config.
    pub span: Span,
    pub partition: Option<String>,
    pub account: Option<String>,
    pub qos: Option<String>,
    pub constraint: Option<String>,
    pub nodes: Option<u32>,
    /// Per node.
    pub gpus: Option<u32>,
    /// Per node.
    pub cpus: Option<u32>,
    /// What `--gres` asks for, without the count: `npu`, or `gpu:a100`.
    pub gres: Option<String>,
    pub mem: Option<String>,
    /// Slurm's time limit in minutes.
    pub time: Option<u32>,
    pub retries: Option<u32>,
    /// More flags, each `--name` or `--name=value`, unquoted.
    pub sbatch: Vec<Spanned<String>>,
    pub modules: Vec<String>,
    pub conda: Option<String>,
    pub has_private_home: Option<bool>,
    pub env: IndexMap<String, String>,
    pub setup: Option<String>,
    pub offline: Option<bool>,
    /// Shell that `make pull` runs.
    pub pull: Option<String>,
    /// Names of steps that run once per node. Only under `jobs`.
    pub each_node: Vec<Spanned<String>>,
    /// Only under `jobs` and `labels`.
    pub skip: bool,
    /// Only under `jobs`, as are the names of steps.
    pub skip_legs: Vec<Spanned<String>>,
    pub skip_steps: Vec<Spanned<String>>,
}

/// What `poll` is told. None of it reaches the scripts.
#[derive(Clone, Debug, Default)]
pub struct GitHubSettings {
    pub api: Option<String>,
    pub repository: Option<String>,
    pub token_file: Option<String>,
    pub secrets: Option<String>,
    pub forks: bool,
    pub schedules: bool,
    pub comment: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ContainerSettings {
    pub runtime: ContainerRuntime,
    pub root: ContainerRoot,
    /// Where pulled images are kept.
    pub cache: Option<String>,
    /// Where a leg's writable root is made.
    pub scratch: Option<String>,
    /// From a volume's source as the workflow writes it to the folder on the cluster.
    pub mounts: IndexMap<String, String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ContainerRuntime {
    /// Also finds `singularity` where there is no `apptainer`.
    #[default]
    Apptainer,
    Singularity,
    Pyxis,
}

/// How a container's root file system becomes writable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ContainerRoot {
    #[default]
    Sandbox,
    Overlay,
    ReadOnly,
}

/// What stands in for an action, or a called workflow, of another repository.
#[derive(Clone, Debug, PartialEq)]
pub enum ActionRule {
    Skip,
    /// A bash script.
    Run(String),
    /// A copy in this repository, by its path from the root, with no `./` or `..` in it.
    Path(String),
}

impl Site {
    /// What headers and advice call the config.
    pub fn name(&self) -> &str {
        self.other_name.as_deref().unwrap_or(CONFIG_NAME)
    }

    /// The settings of a `runs-on` label. GitHub ignores the case of labels.
    pub fn label(&self, label: &str) -> Option<&JobSettings> {
        get_ignoring_case(&self.labels, label)
    }

    /// The settings of the job whose scripts go to `workflow/folder`.
    pub fn job(&self, workflow: &str, folder: &str) -> Option<&JobSettings> {
        get_ignoring_case(&self.jobs, &format!("{workflow}/{folder}"))
    }

    /// The rule for a `uses` value. An entry with its `@ref` wins over one without.
    pub fn action(&self, uses: &str) -> Option<&Spanned<ActionRule>> {
        let name = uses.split_once('@').map_or(uses, |(name, _)| name);
        get_ignoring_case(&self.actions, uses).or_else(|| get_ignoring_case(&self.actions, name))
    }

    /// The path or URL that stands for `OWNER/NAME`.
    pub fn mirror(&self, repository: &str) -> Option<&String> {
        get_ignoring_case(&self.repositories, repository)
    }

    pub fn accepts(&self, code: Code) -> bool {
        self.accept
            .iter()
            .any(|accepted| accepted.value == code.name())
    }
}

/// A table's heading as the user would type it, such as `[jobs."e2e/train"]`.
pub fn heading(section: &str, key: &str) -> String {
    format!("[{section}.{}]", toml_key(key))
}

/// A key of a TOML table, quoted if it has to be.
pub fn toml_key(key: &str) -> String {
    let bare = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    if !key.is_empty() && key.chars().all(bare) {
        key.to_owned()
    } else {
        toml_text(key)
    }
}

/// Text as a TOML string on one line.
pub fn toml_text(text: &str) -> String {
    // Every JSON string is a TOML string.
    serde_json::Value::from(text).to_string()
}

fn get_ignoring_case<'a, T>(map: &'a IndexMap<String, T>, name: &str) -> Option<&'a T> {
    map.iter()
        .find(|(key, _)| key.eq_ignore_ascii_case(name))
        .map(|(_, value)| value)
}
