//! A `runs-on` that is known only at submit time: the flags of each label that it could give.

use std::collections::{BTreeSet, HashSet};

use super::resources::{Request, resources};
use super::{Call, Function, Planner, Resources};
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::expand::{Labels, Work, reason_to_leave_out};
use crate::site::known_label;

const FILE_TYPES: &[&str] = &[".py", ".sh", ".txt", ".yaml", ".yml"];

impl Planner<'_> {
    pub(super) fn late_labels(
        &mut self,
        labels: &Labels,
        request: &Request,
        base: &Resources,
    ) -> Vec<Call> {
        let mut calls: Vec<_> = labels
            .late
            .iter()
            .map(|it| Call::new(Function::RunsOn).word(it))
            .collect();
        if calls.is_empty() {
            return calls;
        }
        for label in self.candidates() {
            let call = Call::new(Function::Label).word(&label);
            if let Some(reason) = reason_to_leave_out(&label, self.site) {
                calls.push(call.word(format!("--left-out={reason}")));
                continue;
            }
            let request = Request {
                labels: &[request.labels, std::slice::from_ref(&label)].concat(),
                ..*request
            };
            let sized = resources(&request, &mut Diagnostics::default());
            if !has_same_setup(&sized, base) {
                self.diagnostics
                    .push(setup_is_lost(&label, request.job).at(labels.span));
            }
            calls.push(call.words(differences(&sized, base)));
        }
        calls
    }

    /// The config's labels, and the known ones in any file of the workflow: the job that picks a
    /// runner is often in another file than the job that runs there.
    fn candidates(&mut self) -> BTreeSet<String> {
        let legs = self.workflow.jobs.iter().flat_map(|job| &job.legs);
        let files = legs.flat_map(|leg| match &leg.work {
            Work::Steps(runner) => runner.labels.files.as_slice(),
            _ => &[],
        });
        let mut labels: BTreeSet<_> = self
            .site
            .labels
            .keys()
            .map(|it| it.to_lowercase())
            .collect();
        for file in files.collect::<HashSet<_>>() {
            labels.extend(self.memo.labels_in(*file, self.files).iter().cloned());
        }
        labels
    }
}

/// The known labels that a file mentions, in lower case.
pub fn labels_in(text: &str) -> Vec<String> {
    let code = text
        .lines()
        .map(str::trim_start)
        .filter(|line| !line.starts_with('#'));
    let words: BTreeSet<&str> = code.flat_map(values_in).collect();
    let known = words
        .into_iter()
        .filter(|word| looks_like_label(word) && known_label(word).is_some());
    known.map(str::to_lowercase).collect()
}

/// The words that are whole values in a line of YAML, JSON or shell: not keys, nor prose.
fn values_in(line: &str) -> impl Iterator<Item = &str> {
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
    let line = line.split(" #").next().unwrap_or(line);
    let pieces = line.split_inclusive([':', '=', ',', '[', ']', '{', '}', '\'', '|', '>']);
    let values = pieces.filter(|piece| !piece.ends_with([':', '=']));
    values
        .map(move |piece| piece.trim_matches(|c| !is_in_word(c)))
        .map(|value| value.trim_start_matches("- ").trim_start_matches('"'))
        .filter(move |value| value.chars().all(is_in_word))
}

/// Keeps out flags, files, variables and paths of contexts, which can hold the same words as labels.
fn looks_like_label(word: &str) -> bool {
    let contexts = [
        "matrix.", "inputs.", "needs.", "steps.", "env.", "vars.", "github.",
    ];
    let is_variable = word.contains('_') && word == word.to_uppercase();
    let is_file = word == "nvidia-smi" || FILE_TYPES.iter().any(|it| word.ends_with(it));
    !is_variable
        && !is_file
        && !word.starts_with(['-', '.'])
        && !contexts.iter().any(|it| word.starts_with(it))
}

fn differences(sized: &Resources, base: &Resources) -> Vec<String> {
    let is_new = |flag: &&String| base.directives.iter().all(|old| old.flag != **flag);
    let flags = sized.directives.iter().map(|directive| &directive.flag);
    let mut flags: Vec<String> = flags.filter(is_new).cloned().collect();
    if sized.gpus == 0 && base.gpus > 0 {
        flags.push("--gres=none".to_owned());
    }
    flags
}

fn has_same_setup(one: &Resources, other: &Resources) -> bool {
    one.modules == other.modules
        && one.conda == other.conda
        && one.env == other.env
        && one.setup == other.setup
}

fn setup_is_lost(label: &str, job: &str) -> Diagnostic {
    let message = format!(
        "if this gives `{label}`, the job gets that label's allocation, \
         but not its `modules`, `conda`, `env` or `setup`"
    );
    let table = crate::site::heading("jobs", job);
    Diagnostic::new(Code::LateLabelSetup, message)
        .help(format!("set them under {table} in wf2slurm.toml"))
}
