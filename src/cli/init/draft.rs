//! Words the first config. `##` starts an explanation, and `#` a line that can be switched on.

use std::collections::BTreeSet;

use super::survey::Survey;
use crate::cli::diagnostics::printable;
use crate::cli::machine::Partition;
use crate::emit::Output;
use crate::site::{Gpus, KnownLabel, Os, heading, known_label, toml_key, toml_text};

/// Labels that many kinds of runner share, so that they are no place for settings.
const GENERIC_LABELS: &[&str] = &["self-hosted", "linux", "x64", "x86_64", "arm64"];

pub fn config(survey: &Survey, output: &Output, partitions: &[Partition]) -> String {
    let mut paragraphs = vec![top(survey, output), defaults(partitions), gpu_defaults(partitions)];
    paragraphs.extend(survey.labels.iter().filter_map(|name| label(name)));
    paragraphs.extend([
        mapping(
            "[actions] ## Not built in. Choose \"skip\", { run = \"...\" }, or { path = \"...\" } for a copy in this repository.",
            &survey.actions,
            "skip",
        ),
        mapping("[images] ## Pulled when first used, unless the cluster has them already.", &survey.images, "/path/to/image.sif"),
        mapping("[container.mounts] ## Where these volumes are on the cluster.", &survey.volumes, "/path/to/folder"),
        mapping("[repositories] ## Mirrors, for nodes without internet.", &survey.repositories, "/path/to/mirror"),
    ]);
    paragraphs.retain(|lines| !lines.is_empty());
    let paragraphs: Vec<String> = paragraphs
        .iter()
        .map(|lines| lines.join("\n") + "\n")
        .collect();
    printable(&paragraphs.join("\n"))
}

fn top(survey: &Survey, output: &Output) -> Vec<String> {
    let mut lines =
        vec!["## What this cluster needs beyond the workflows. Every key is optional.".to_owned()];
    if survey.workflows.len() > 1 {
        let names: Vec<String> = survey
            .workflows
            .iter()
            .map(|name| toml_text(name))
            .collect();
        lines.push(format!(
            "# workflows = [{}] ## Those left out stay on GitHub.",
            names.join(", ")
        ));
    }
    lines.push(
        "# state = \"$SCRATCH/wf2slurm\" ## Where runs live. All nodes must share it.".to_owned(),
    );
    lines.push(format!(
        "# shared-runtime = true ## One runtime for all scripts: {} lines to check in, instead of {}.",
        output.lines_if_shared(),
        output.lines()
    ));
    lines
}

fn defaults(partitions: &[Partition]) -> Vec<String> {
    vec![
        "[defaults] ## Every job.".to_owned(),
        partition(partitions.iter().collect(), false, "cpu"),
        "# account = \"my-project\"".to_owned(),
        "# modules = [\"cuda\"]".to_owned(),
    ]
}

fn gpu_defaults(partitions: &[Partition]) -> Vec<String> {
    let with_gpus: Vec<&Partition> = partitions
        .iter()
        .filter(|partition| partition.has_gpus)
        .collect();
    vec![
        "[defaults.gpu] ## Jobs that end up with GPUs.".to_owned(),
        partition(with_gpus, true, "gpu"),
    ]
}

/// The line is switched on only where the cluster's default would not do.
fn partition(choices: Vec<&Partition>, may_choose: bool, example: &str) -> String {
    let default = choices.iter().find(|partition| partition.is_default);
    let by_name = choices.iter().find(|partition| partition.name == example);
    let Some(chosen) = default.or(by_name).or(choices.first()) else {
        return format!("# partition = \"{example}\"");
    };
    let switch = if may_choose && default.is_none() {
        ""
    } else {
        "# "
    };
    let names: Vec<&str> = choices
        .iter()
        .map(|partition| partition.name.as_str())
        .collect();
    format!(
        "{switch}partition = {} ## sinfo lists {}.",
        toml_text(&chosen.name),
        names.join(", ")
    )
}

fn label(name: &str) -> Option<Vec<String>> {
    let about = match known_label(name) {
        None if !GENERIC_LABELS.contains(&name.to_lowercase().as_str()) => {
            "An unknown label asks for nothing."
        }
        Some(KnownLabel {
            os: Os::Linux,
            gpus: Gpus::Uncounted,
            ..
        }) => "The label does not say how many GPUs.",
        _ => return None,
    };
    Some(vec![
        format!("{} ## {about}", heading("labels", name)),
        "# gpus = 1".to_owned(),
    ])
}

fn mapping(heading: &str, names: &BTreeSet<String>, example: &str) -> Vec<String> {
    if names.is_empty() {
        return Vec::new();
    }
    let entries = names
        .iter()
        .map(|name| format!("# {} = \"{example}\"", toml_key(name)));
    [heading.to_owned()].into_iter().chain(entries).collect()
}
