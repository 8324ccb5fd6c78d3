//! What `runs` says, in the shape of its JSON.

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use crate::cli::store::{Run, State};
use crate::cli::words::utc;

#[derive(Serialize)]
pub struct Listing {
    /// From the oldest.
    pub runs: Vec<Entry>,
    pub gpu_hours: f64,
    pub flaky: Vec<Flaky>,
    pub unread: Vec<Unread>,
}

#[derive(Serialize)]
pub struct Entry {
    pub id: u64,
    pub workflow: String,
    pub branch: String,
    pub commit: String,
    pub snapshot_of: Option<String>,
    pub event: String,
    pub actor: String,
    pub local: bool,
    pub result: &'static str,
    pub only: Option<String>,
    pub attempts: usize,
    pub started: String,
    /// Of all attempts, without the pauses between them.
    pub seconds: u64,
    pub gpu_hours: f64,
}

/// A leg's results on one commit, by the ids of their runs.
#[derive(Serialize)]
pub struct Flaky {
    pub workflow: String,
    pub job: String,
    pub leg: String,
    #[serde(skip)]
    pub title: String,
    pub commit: String,
    pub failed_in: Vec<u64>,
    pub passed_in: Vec<u64>,
}

#[derive(Serialize)]
pub struct Unread {
    pub folder: String,
    pub closed_by: Option<String>,
    pub reason: String,
}

impl Listing {
    pub fn of(runs: &[Run], unread: Vec<Unread>) -> Self {
        Self {
            runs: runs.iter().map(Entry::of).collect(),
            // An empty `sum` is minus zero.
            gpu_hours: runs.iter().fold(0.0, |sum, run| sum + run.gpu_hours()),
            flaky: flaky_legs(runs),
            unread,
        }
    }
}

impl Entry {
    fn of(run: &Run) -> Self {
        let filled = |text: &String| (!text.is_empty()).then(|| text.clone());
        let attempts = run.attempts.iter();
        let seconds = attempts.map(|it| it.end(run.now).saturating_sub(it.started));
        Self {
            id: run.id,
            workflow: run.workflow.clone(),
            branch: run.branch().to_owned(),
            commit: run.commit.clone(),
            snapshot_of: filled(&run.snapshot_of),
            event: run.event.clone(),
            actor: run.actor.clone(),
            local: run.is_local,
            result: run.result_of(run.latest()),
            only: filled(&run.only),
            attempts: run.attempts.len(),
            started: utc(run.attempts[0].started) + "Z",
            seconds: seconds.sum(),
            gpu_hours: run.gpu_hours(),
        }
    }
}

/// A leg that never started has not failed by itself, and a kept one is counted where it ran.
fn flaky_legs(runs: &[Run]) -> Vec<Flaky> {
    let mut results: IndexMap<_, Vec<_>> = IndexMap::new();
    for run in runs {
        let legs = run.attempts.iter().flat_map(|attempt| &attempt.legs);
        for leg in legs.filter(|leg| leg.started.is_some() && !leg.is_kept) {
            let key = (&run.workflow, &run.commit, &leg.place);
            results.entry(key).or_default().push((run, leg));
        }
    }

    let mut flaky = Vec::new();
    for results in results.values() {
        let ids_with = |state: State| {
            let fitting = results.iter().filter(|(_, leg)| leg.state() == state);
            Vec::from_iter(fitting.map(|(run, _)| run.id).collect::<IndexSet<_>>())
        };
        let (failed_in, passed_in) = (ids_with(State::Failure), ids_with(State::Success));
        if !failed_in.is_empty() && !passed_in.is_empty() {
            let (run, leg) = results[0];
            flaky.push(Flaky {
                workflow: run.workflow.clone(),
                job: leg.job.clone(),
                leg: leg.name.clone(),
                title: leg.title(),
                commit: run.commit.clone(),
                failed_in,
                passed_in,
            });
        }
    }
    flaky
}
