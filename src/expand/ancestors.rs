//! In a job's `if`, `needs` also holds the jobs that are needed only through others.
//! GitHub is reported to do that, though its documentation says otherwise.

use indexmap::IndexSet;

use super::Expander;
use crate::diagnostic::{Code, Diagnostic};
use crate::workflow::{Job, Workflow};

impl Expander<'_, '_> {
    /// The ids of such jobs that the condition reads, by name or as a part of all `needs`.
    pub(super) fn indirect_needs(&mut self, job: &Job, workflow: &Workflow) -> Vec<String> {
        let Some(condition) = &job.condition else {
            return Vec::new();
        };
        let mut paths = condition.value.paths();
        paths.retain(|path| path[0] == "needs");
        if paths.is_empty() {
            return Vec::new();
        }
        let is_read = |id: &&str| {
            let mut keys = paths.iter().map(|path| path.get(1));
            keys.any(|key| key.is_none_or(|key| key.eq_ignore_ascii_case(id)))
        };
        let indirect = ancestors(job, workflow).into_iter().skip(job.needs.len());
        let read: Vec<String> = indirect.filter(is_read).map(str::to_owned).collect();
        if let Some(first) = read.first() {
            let message = format!("this reads `{first}`, which the job needs only through others");
            let help = "GitHub is reported to allow that in a job's `if`, and so does wf2slurm, \
                        but it is not documented; list each job that it reads under `needs`";
            let warning = Diagnostic::new(Code::IndirectNeeds, message);
            self.report(warning.at(condition.span).help(help));
        }
        read
    }
}

/// The job's own needs come first.
fn ancestors<'w>(job: &'w Job, workflow: &'w Workflow) -> IndexSet<&'w str> {
    let needs_of = |job: &'w Job| job.needs.iter().map(|need| need.value.as_str());
    let mut found: IndexSet<&str> = needs_of(job).collect();
    let mut next = 0;
    while let Some(&id) = found.get_index(next) {
        found.extend(workflow.jobs.get(id).into_iter().flat_map(needs_of));
        next += 1;
    }
    found
}
