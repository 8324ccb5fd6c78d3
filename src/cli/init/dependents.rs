//! The jobs that must not run once others are left out.
//!
//! A skipped job holds nothing back. So a job that sums up results would pass with the tests
//! missing, and one that publishes would publish what nobody has tested.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::reason::Reason;
use crate::expr::Expr;
use crate::plan::{Call, JobPlan, Plan, Word};

/// Those that need a skipped job, however indirectly. Only work on accelerators goes on.
pub fn stranded(plan: &Plan, skipped: &IndexMap<String, Reason>) -> IndexMap<String, Reason> {
    let for_accelerators = leading_to_accelerators(plan);
    let mut found = IndexMap::new();
    // For each job or call that is not whole, the skipped jobs that it lacks.
    let mut lacks: HashMap<&str, Vec<(String, &Reason)>> = HashMap::new();
    for job in &plan.jobs {
        let name = format!("{}/{}", plan.id, job.folder);
        if let Some(reason) = skipped.get(&name) {
            for path in with_callers(&job.path) {
                lacks.entry(path).or_default().push((name.clone(), reason));
            }
        } else if job.left_out.is_none() {
            let stands_alone = for_accelerators.contains(&job.path) && !reads_results(job);
            let needed = needs_of(job).filter_map(|path| lacks.get(path.as_str()));
            let mut missing = needed.flatten();
            let cause =
                missing.find(|(_, reason)| !stands_alone || reason.may_hold_back_image(skipped));
            found.extend(cause.map(|(other, _)| (name, Reason::Needs(other.clone()))));
        }
    }
    found
}

/// The paths of the jobs that may get accelerators, of their callers, and of all that those need.
fn leading_to_accelerators(plan: &Plan) -> HashSet<String> {
    let mut paths = HashSet::new();
    for job in plan.jobs.iter().filter(|job| may_get_accelerators(job)) {
        paths.extend(with_callers(&job.path).map(str::to_owned));
    }
    // Each job stands after those that it needs.
    for job in plan.jobs.iter().rev() {
        if paths.contains(&job.path) {
            paths.extend(needs_of(job));
        }
    }
    paths
}

fn may_get_accelerators(job: &JobPlan) -> bool {
    let mut scripts = job.legs.iter().flat_map(|leg| &leg.script);
    scripts.any(|script| script.resources.gpus > 0 || script.has_late_label())
}

/// Whether its steps can see how the jobs that it needs have ended.
fn reads_results(job: &JobPlan) -> bool {
    let words = job
        .legs
        .iter()
        .flat_map(|leg| &leg.job)
        .flat_map(Call::all_words);
    let mut paths = words.flat_map(Word::expressions).flat_map(Expr::paths);
    paths.any(|path| path[0] == "needs" && path.get(2) != Some(&"outputs"))
}

fn needs_of(job: &JobPlan) -> impl Iterator<Item = String> {
    let scope = job.path.rfind('/').map_or("", |end| &job.path[..=end]);
    job.needs.iter().map(move |id| format!("{scope}{id}"))
}

/// A path is `CALLER/LEG/ID`.
fn with_callers(path: &str) -> impl Iterator<Item = &str> {
    let callers = path.match_indices('/').step_by(2);
    callers.map(|(end, _)| &path[..end]).chain([path])
}
