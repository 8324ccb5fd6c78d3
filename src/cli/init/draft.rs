//! Words the first config. `##` starts an explanation, and `#` a line that can be switched on.

use std::collections::BTreeSet;

use super::choice::Candidate;
use super::defaults::{defaults, gpu_defaults};
use super::reason::Reason;
use super::survey::Survey;
use crate::cli::cluster::Cluster;
use crate::cli::diagnostics::printable;
use crate::emit::Output;
use crate::site::{
    Gpus, KnownLabel, Os, heading, is_generic_label, known_label, toml_key, toml_text,
};

/// `vendor` knows the draft's lines by these words, which users have in their configs.
pub const LEFT_OUT: &str = "## Left out:";
pub const BRINGS_IT_BACK: &str = "`wf2slurm vendor` brings it back.";

pub fn config(
    candidates: &[Candidate],
    survey: &Survey,
    output: &Output,
    cluster: &Cluster,
) -> String {
    let mut paragraphs = vec![
        top(candidates, output),
        defaults(cluster),
        gpu_defaults(cluster),
    ];
    paragraphs.extend(survey.labels.iter().filter_map(|name| label(name)));
    let skipped = candidates.iter().flat_map(|it| &it.skipped);
    paragraphs.extend(skipped.map(|(job, reason)| vec![heading("jobs", job), skip(reason)]));
    paragraphs.extend([
        mapping(
            "[actions] ## Not built in. Run `wf2slurm vendor`, or choose \"skip\", { run = \"...\" }, or { path = \"...\" } for a copy in this repository.",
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

fn top(candidates: &[Candidate], output: &Output) -> Vec<String> {
    let mut lines =
        vec!["## What this cluster needs beyond the workflows. Every key is optional.".to_owned()];
    lines.extend(workflows(candidates));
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

/// The key stays off where it would change nothing, so that a new workflow is built too.
fn workflows(candidates: &[Candidate]) -> Vec<String> {
    let (chosen, others): (Vec<_>, Vec<_>) =
        candidates.iter().partition(|it| it.left_out.is_none());
    let names: Vec<String> = chosen.iter().map(|it| toml_text(it.name())).collect();
    if chosen.is_empty() || (others.is_empty() && chosen.len() == 1) {
        return Vec::new();
    }
    if others.is_empty() {
        let names = names.join(", ");
        return vec![format!(
            "# workflows = [{names}] ## Those left out stay on GitHub."
        )];
    }

    let mut lines = vec!["workflows = [ ## Those left out stay on GitHub.".to_owned()];
    lines.extend(names.iter().map(|name| format!("  {name},")));
    for other in others {
        let reasons = other.left_out.iter();
        lines.extend(reasons.map(|reason| switched_off(other.name(), reason)));
    }
    lines.push("]".to_owned());
    lines
}

/// The line of a workflow that is left out, under `workflows`.
pub fn switched_off(name: &str, reason: &Reason) -> String {
    format!("  # {}, {}", toml_text(name), explain(reason))
}

/// The line of a job that is left out, in its table.
pub fn skip(reason: &Reason) -> String {
    format!("skip = true {}", explain(reason))
}

fn explain(reason: &Reason) -> String {
    match reason.wants_copy() {
        true => format!("{LEFT_OUT} {reason}. {BRINGS_IT_BACK}"),
        false => format!("{LEFT_OUT} {reason}."),
    }
}

fn label(name: &str) -> Option<Vec<String>> {
    let about = match known_label(name) {
        None if !is_generic_label(name) => "An unknown label asks for nothing.",
        Some(KnownLabel {
            os: Os::Linux,
            gpus: Gpus::Uncounted | Gpus::Guess(_),
            ..
        }) => "The label does not say how many GPUs.",
        _ => return None,
    };
    // An entry says that the label is settled, even if it is empty.
    Some(vec![
        format!("# {} ## {about}", heading("labels", name)),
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
