//! A `runs-on` that is known only at submit time: the flags of each label that it could give.

use std::collections::BTreeSet;

use super::resources::{Request, resources};
use super::{Call, Planner, Resources};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::expand::{Labels, reason_to_leave_out};
use crate::site::known_label;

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
            .map(|it| Call::new("wf_runs_on").word(it))
            .collect();
        if calls.is_empty() {
            return calls;
        }
        for label in self.candidates(labels) {
            let call = Call::new("wf_label").word(&label);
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

    /// The config's labels, and the known ones that the workflow's files mention anywhere.
    fn candidates(&self, labels: &Labels) -> BTreeSet<String> {
        let is_separator = |c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c);
        let words = labels.files.iter().flat_map(|file| {
            let lines = self.files.get(*file).text.lines();
            let code = lines.filter(|line| !line.trim_start().starts_with('#'));
            code.flat_map(move |line| line.split(is_separator))
        });
        let known = words.filter(|word| looks_like_label(word) && known_label(word).is_some());
        let configured = self.site.labels.keys().map(String::as_str);
        known.chain(configured).map(str::to_lowercase).collect()
    }
}

/// Keeps out flags, variables and paths of contexts, which can hold the same words as labels.
fn looks_like_label(word: &str) -> bool {
    let contexts = [
        "matrix.", "inputs.", "needs.", "steps.", "env.", "vars.", "github.",
    ];
    let is_variable = word.contains('_') && word == word.to_uppercase();
    !is_variable && !word.starts_with(['-', '.']) && !contexts.iter().any(|it| word.starts_with(it))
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
    Diagnostic::warning("late-label-setup", message)
        .help(format!("set them under {table} in wf2slurm.toml"))
}
