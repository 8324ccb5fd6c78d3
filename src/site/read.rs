//! Turns the checked document into a [`Site`].

use indexmap::IndexMap;

use super::check::{Checked, Table, check};
use super::{
    ActionRule, CONFIG_NAME, ContainerRoot, ContainerRuntime, ContainerSettings, GitHubSettings,
    JobSettings, Site, heading, minutes_of,
};
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::source::{FileId, SourceMap, Span, Spanned};

/// Reads a config. An entry with an error is reported and left out.
pub fn read_site(file: FileId, sources: &SourceMap, diagnostics: &mut Diagnostics) -> Site {
    let errors_before = diagnostics.errors_pushed();
    let document = check(file, &sources.get(file).text, diagnostics);
    let is_whole = diagnostics.errors_pushed() == errors_before;
    let top = Section {
        table: Some(&document),
        span: Span::default(),
    };

    let mut actions = IndexMap::new();
    for (name, entry) in top.section("actions").entries() {
        match action_rule(entry) {
            Some(rule) => {
                actions.insert(name.clone(), Spanned::new(rule, entry.span));
            }
            // Otherwise the missing key is probably one that has been reported already.
            None if is_whole => diagnostics.push(unclear_rule(name, entry.span)),
            None => {}
        }
    }

    let defaults = top.section("defaults");
    let config = &sources.get(file).path;
    let version = top.get("version");
    Site {
        other_name: (config != CONFIG_NAME).then(|| config.clone()),
        version: version.and_then(|entry| Some(Spanned::new(text_of(entry)?, entry.span))),
        workflows: top.get("workflows").map(|_| top.list("workflows")),
        state: top.text("state"),
        share_with: top.text("share-with"),
        keep_sudo: top.flag("keep-sudo"),
        shared_runtime: top.flag("shared-runtime"),
        keep_wrappers: top.flag("keep-wrappers"),
        uses_gpus_per_node: top.text("gpu-flag").as_deref() == Some("gpus-per-node"),
        accept: top.list("accept"),
        defaults: job_settings(config, "[defaults]".to_owned(), defaults),
        gpu_defaults: job_settings(config, "[defaults.gpu]".to_owned(), defaults.section("gpu")),
        labels: named_settings(config, top, "labels"),
        jobs: named_settings(config, top, "jobs"),
        vars: top.texts("vars"),
        container: container_settings(top.section("container")),
        github: top.get("github").map(Section::of).map(github_settings),
        images: top.texts("images"),
        repositories: top.texts("repositories"),
        actions,
    }
}

fn named_settings(config: &str, top: Section, name: &str) -> IndexMap<String, JobSettings> {
    top.section(name)
        .entries()
        .map(|(key, entry)| {
            (
                key.clone(),
                job_settings(config, heading(name, key), Section::of(entry)),
            )
        })
        .collect()
}

fn job_settings(config: &str, table: String, section: Section) -> JobSettings {
    let modules = section.list("modules");
    JobSettings {
        table,
        config: config.to_owned(),
        span: section.span,
        partition: section.text("partition"),
        account: section.text("account"),
        qos: section.text("qos"),
        constraint: section.text("constraint"),
        nodes: section.count("nodes"),
        gpus: section.count("gpus"),
        cpus: section.count("cpus"),
        gres: section.text("gres"),
        mem: section.text("mem"),
        time: section
            .count("time")
            .or_else(|| minutes_of(&section.text("time")?)),
        retries: section.count("retries"),
        sbatch: section.list("sbatch"),
        modules: modules.into_iter().map(|module| module.value).collect(),
        conda: section.text("conda"),
        has_private_home: section.text("home").map(|home| home == "private"),
        env: section.texts("env"),
        setup: section.text("setup"),
        offline: section.get("offline").map(|_| section.flag("offline")),
        pull: section.text("pull"),
        each_node: section.list("each-node"),
        skip: section.flag("skip"),
        skip_legs: section.list("skip-legs"),
        skip_steps: section.list("skip-steps"),
    }
}

fn container_settings(section: Section) -> ContainerSettings {
    ContainerSettings {
        runtime: match section.text("runtime").as_deref() {
            Some("pyxis") => ContainerRuntime::Pyxis,
            Some("singularity") => ContainerRuntime::Singularity,
            _ => ContainerRuntime::Apptainer,
        },
        root: match section.text("root").as_deref() {
            Some("overlay") => ContainerRoot::Overlay,
            Some("read-only") => ContainerRoot::ReadOnly,
            _ => ContainerRoot::Sandbox,
        },
        cache: section.text("cache"),
        scratch: section.text("scratch"),
        mounts: section.texts("mounts"),
    }
}

fn github_settings(section: Section) -> GitHubSettings {
    GitHubSettings {
        api: section.text("api"),
        repository: section.text("repository"),
        token_file: section.text("token-file"),
        secrets: section.text("secrets"),
        forks: section.flag("forks"),
        schedules: section.flag("schedules"),
        comment: section.flag("comment"),
    }
}

fn action_rule(entry: &Spanned<Checked>) -> Option<ActionRule> {
    if let Checked::Text(_) = entry.value {
        return Some(ActionRule::Skip);
    }
    let section = Section::of(entry);
    match (section.text("run"), section.text("path")) {
        (Some(script), None) => Some(ActionRule::Run(script)),
        (None, Some(path)) => {
            let parts = path.split('/').filter(|part| !matches!(*part, "" | "."));
            Some(ActionRule::Path(parts.collect::<Vec<_>>().join("/")))
        }
        _ => None,
    }
}

fn unclear_rule(name: &str, span: Span) -> Diagnostic {
    Diagnostic::new(
        Code::ConfigValue,
        format!("`{name}` needs exactly one of `run` and `path`"),
    )
    .at(span)
    .help("write `\"skip\"`, `{ run = \"...\" }` or `{ path = \"...\" }`")
}

/// A checked table, or the absence of one.
#[derive(Clone, Copy, Default)]
struct Section<'a> {
    table: Option<&'a Table>,
    span: Span,
}

impl<'a> Section<'a> {
    fn of(entry: &'a Spanned<Checked>) -> Self {
        match &entry.value {
            Checked::Table(table) => Self {
                table: Some(table),
                span: entry.span,
            },
            _ => Self::default(),
        }
    }

    fn entries(self) -> impl Iterator<Item = (&'a String, &'a Spanned<Checked>)> {
        self.table.into_iter().flatten()
    }

    fn get(self, key: &str) -> Option<&'a Spanned<Checked>> {
        self.table?.get(key)
    }

    fn section(self, key: &str) -> Self {
        self.get(key).map(Self::of).unwrap_or_default()
    }

    fn flag(self, key: &str) -> bool {
        matches!(
            self.get(key).map(|entry| &entry.value),
            Some(Checked::Bool(true))
        )
    }

    fn count(self, key: &str) -> Option<u32> {
        match self.get(key)?.value {
            Checked::Count(count) => Some(count),
            _ => None,
        }
    }

    fn text(self, key: &str) -> Option<String> {
        text_of(self.get(key)?)
    }

    fn list(self, key: &str) -> Vec<Spanned<String>> {
        let Some(Checked::List(items)) = self.get(key).map(|entry| &entry.value) else {
            return Vec::new();
        };
        items
            .iter()
            .filter_map(|item| Some(Spanned::new(text_of(item)?, item.span)))
            .collect()
    }

    fn texts(self, key: &str) -> IndexMap<String, String> {
        self.section(key)
            .entries()
            .filter_map(|(name, entry)| Some((name.clone(), text_of(entry)?)))
            .collect()
    }
}

fn text_of(entry: &Spanned<Checked>) -> Option<String> {
    match &entry.value {
        Checked::Text(text) => Some(text.clone()),
        _ => None,
    }
}
