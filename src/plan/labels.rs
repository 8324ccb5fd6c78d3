//! A `runs-on` that is known only at submit time: the flags of each label that it could give.

use std::collections::BTreeSet;

use indexmap::IndexMap;

use super::mentioned_labels::labels_in_vars;
use super::resources::{Request, UnseenLabel, resources};
use super::{Call, Function, Planner, Resources};
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::expand::{Labels, reason_to_leave_out};
use crate::expr::Template;

impl Planner<'_> {
    pub(super) fn late_labels(
        &mut self,
        labels: &Labels,
        request: &Request,
        base: &Resources,
    ) -> (Vec<Call>, IndexMap<String, Resources>) {
        let mut calls: Vec<_> = labels
            .late
            .iter()
            .map(|it| Call::new(Function::RunsOn).word(it))
            .collect();
        let mut by_label = IndexMap::new();
        if calls.is_empty() {
            return (calls, by_label);
        }
        for label in self.candidates() {
            if let Some(reason) = reason_to_leave_out(&label, self.site) {
                calls.push(Call::new(Function::LeftOutLabel).word(&label).word(&reason));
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
            let call = Call::new(Function::Label).word(&label);
            calls.push(call.words(differences(&sized, base)));
            by_label.insert(label, sized);
        }
        calls.extend(unseen_labels(request, base));
        (calls, by_label)
    }

    /// The config's labels, and the known ones in any file of the workflow: the job that picks a
    /// runner is often in another file than the job that runs there.
    fn candidates(&mut self) -> BTreeSet<String> {
        let configured = self.site.labels.keys();
        let mut labels: BTreeSet<_> = configured.map(|it| it.to_lowercase()).collect();
        labels.extend(labels_in_vars(self.site));
        for (file, written) in &self.workflow.files {
            labels.extend(self.memo.labels_in(*file, written).iter().cloned());
        }
        labels
    }
}

/// For each thing that the driver may find in any other label, the flags that it adds.
fn unseen_labels(request: &Request, base: &Resources) -> impl Iterator<Item = Call> {
    UnseenLabel::ALL.into_iter().filter_map(|(label, name)| {
        let request = Request {
            unseen_label: Some(label),
            ..*request
        };
        let sized = resources(&request, &mut Diagnostics::default());
        let is_stand_in = |flag: &str| {
            let name = flag.split_inclusive('=').next().unwrap_or(flag);
            sized.late.iter().any(|it| it.printed().starts_with(name))
        };
        let known = differences(&sized, base).into_iter();
        let known = known.filter(|it| !is_stand_in(it)).map(Template::literal);
        let flags = Vec::from_iter(known.chain(sized.late.iter().cloned()));
        (!flags.is_empty()).then(|| Call::new(Function::OtherLabel).word(name).words(&flags))
    })
}

fn differences(sized: &Resources, base: &Resources) -> Vec<String> {
    let is_new = |flag: &&String| base.directives.iter().all(|old| old.flag != **flag);
    let flags = sized.directives.iter().map(|directive| &directive.flag);
    let mut flags: Vec<String> = flags.filter(is_new).cloned().collect();
    if sized.gpus == 0 && base.gpus > 0 {
        let has_gpus_flag = base
            .directives
            .iter()
            .any(|it| it.flag.starts_with("--gpus"));
        flags.push(
            if has_gpus_flag {
                "--gpus-per-node=0"
            } else {
                "--gres=none"
            }
            .to_owned(),
        );
    }
    flags
}

fn has_same_setup(one: &Resources, other: &Resources) -> bool {
    one.modules == other.modules
        && one.conda == other.conda
        && one.has_private_home == other.has_private_home
        && one.env == other.env
        && one.setup == other.setup
}

fn setup_is_lost(label: &str, job: &str) -> Diagnostic {
    let message = format!(
        "if this gives `{label}`, the job gets that label's allocation, \
         but not its `modules`, `conda`, `home`, `env` or `setup`"
    );
    let table = crate::site::heading("jobs", job);
    Diagnostic::new(Code::LateLabelSetup, message)
        .help(format!("set them under {table} in wf2slurm.toml"))
}
