//! Words the first config. `##` starts an explanation, and `#` a line that can be switched on.

use std::collections::BTreeSet;

use super::defaults::{defaults, gpu_defaults};
use super::survey::Survey;
use crate::cli::cluster::Cluster;
use crate::cli::diagnostics::printable;
use crate::emit::Output;
use crate::site::{Gpus, KnownLabel, Os, heading, known_label, toml_key, toml_text};

/// Labels that many kinds of runner share, so that they are no place for settings.
const GENERIC_LABELS: &[&str] = &["self-hosted", "linux", "x64", "x86_64", "arm64"];

pub fn config(survey: &Survey, output: &Output, cluster: &Cluster) -> String {
    let mut paragraphs = vec![
        top(survey, output),
        defaults(cluster),
        gpu_defaults(cluster),
    ];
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
