//! From the ledger's entries to the statuses that GitHub should show.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::clip;
use super::outcome::{Ending, LegOutcome, Outcome};
use crate::cli::poll::ledger::{Entry, Fate, Head, Ledger};

const MOST_CHARACTERS: usize = 140;
const WAITS: &str = "A fork waits until someone with write access approves this commit. Earlier approvals must be given again.";
const NOT_STARTED: &str = "Approved, but this commit does not start the workflow.";
/// For this long, the result of `make rerun` still reaches GitHub.
const SECONDS_KEPT: u64 = 30 * 24 * 3600;

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Success,
    Pending,
    Error,
    Failure,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Status {
    pub state: Verdict,
    pub description: String,
}

#[derive(Debug, PartialEq)]
pub struct Post {
    pub commit: String,
    pub context: String,
    pub status: Status,
}

impl Status {
    fn new(state: Verdict, description: &str) -> Self {
        Self {
            state,
            description: acceptable(description, MOST_CHARACTERS),
        }
    }
}

/// GitHub refuses longer texts, and characters of four bytes.
fn acceptable(text: &str, most: usize) -> String {
    let is_refused = |letter: char| letter.is_control() || letter.len_utf8() > 3;
    clip(text.replace(is_refused, " ").trim(), most)
}

/// The entries that no later one for the same workflow, ref and commit has replaced.
pub fn current(entries: &[Entry]) -> Vec<&Entry> {
    let keyed = entries.iter().map(|it| ((&it.subject, &it.workflow), it));
    keyed.collect::<IndexMap<_, _>>().into_values().collect()
}

/// What is still to be posted, with the workflows before their jobs in case a limit is reached.
pub fn due(ledger: &Ledger) -> Vec<Post> {
    // A commit may be a branch, a tag and a pull request's head, which share their contexts.
    let mut worst: IndexMap<(&String, String), (&Entry, Status)> = IndexMap::new();
    for entry in current(&ledger.entries) {
        for (context, status) in statuses_of(entry) {
            let key = (&entry.subject.head, acceptable(&context, 255));
            let is_outdone =
                |(other, shown): &(&Entry, Status)| rank(other, shown) >= rank(entry, &status);
            if !worst.get(&key).is_some_and(is_outdone) {
                worst.insert(key, (entry, status));
            }
        }
    }

    let awaited = commits_with_more_to_start(ledger);
    let mut posts = Vec::new();
    for ((commit, context), (entry, status)) in worst {
        let shown = ledger.posted.get(commit).and_then(|it| it.get(&context));
        let mut post = |status| {
            posts.push(Post {
                commit: commit.clone(),
                context: context.clone(),
                status,
            })
        };
        // A run is pending first, however quick it was.
        if let (None, Fate::Run(outcome)) = (shown, &entry.fate)
            && status.state != Verdict::Pending
        {
            post(summary(outcome, Ending::Unfinished, &[]));
        }
        let is_premature = status.state == Verdict::Success && awaited.contains(commit);
        if shown != Some(&status) && !is_premature {
            post(status);
        }
    }
    posts.sort_by_key(|post| post.context.matches('/').count());
    posts
}

/// A branch's success would allow a merge while the pull request's own run has yet to start.
fn commits_with_more_to_start(ledger: &Ledger) -> BTreeSet<&String> {
    let awaits_approval = |head: &Head| head.spent_reviews.is_some() && head.merge_asked.is_none();
    let heads = ledger.pulls.iter().flat_map(BTreeMap::values);
    let unqueued = heads.filter(|head| head.action.is_some() && !awaits_approval(head));
    let queued = ledger.queue.iter().map(|event| &event.subject.head);
    unqueued.map(|head| &head.commit).chain(queued).collect()
}

/// Anyone can open a pull request for a commit, and that must not hide the commit's results.
fn rank(entry: &Entry, status: &Status) -> (bool, Verdict) {
    (
        !matches!(entry.fate, Fate::Waits | Fate::NotStarted),
        status.state,
    )
}

fn statuses_of(entry: &Entry) -> Vec<(String, Status)> {
    let context = match entry.workflow.as_str() {
        "" => "slurm".to_owned(),
        workflow => format!("slurm/{workflow}"),
    };
    let outcome = match &entry.fate {
        Fate::Waits => return vec![(context, Status::new(Verdict::Pending, WAITS))],
        // A success would satisfy a required check, which on GitHub it does not.
        Fate::NotStarted => return vec![(context, Status::new(Verdict::Pending, NOT_STARTED))],
        Fate::Refused(reason) => return vec![(context, Status::new(Verdict::Error, reason))],
        Fate::Run(outcome) => outcome,
    };

    let mut jobs: IndexMap<&str, Vec<&LegOutcome>> = IndexMap::new();
    for leg in &outcome.legs {
        jobs.entry(&leg.job).or_default().push(leg);
    }
    let whole = summary(outcome, outcome.ending, &Vec::from_iter(&outcome.legs));
    let mut statuses = vec![(context.clone(), whole)];
    for (job, legs) in jobs {
        let ending = legs.iter().map(|leg| leg.ending).max().unwrap_or_default();
        statuses.push((format!("{context}/{job}"), summary(outcome, ending, &legs)));
    }
    statuses
}

fn summary(outcome: &Outcome, ending: Ending, legs: &[&LegOutcome]) -> Status {
    let run = format!(" ({})", outcome.name());
    let what = clip(&describe(ending, legs), MOST_CHARACTERS - run.len());
    Status::new(ending.verdict(), &(what + &run))
}

fn describe(ending: Ending, legs: &[&LegOutcome]) -> String {
    let those = |ending| Vec::from_iter(legs.iter().copied().filter(|leg| leg.ending == ending));
    let (failed, left_out) = (those(Ending::Failed), those(Ending::LeftOut));
    let (initial, rest) = ending.word().split_at(1);
    let word = initial.to_uppercase() + rest;
    match (ending, &failed[..], &left_out[..]) {
        (Ending::Failed, [first, others @ ..], _) => describe_failure(first, others.len()),
        (Ending::Cancelled, ..) => {
            // A leg that Slurm refuses fails, and cancels the others.
            let mut suspects = failed.into_iter().chain(those(Ending::Cancelled));
            match suspects.find(|leg| leg.reason.is_some()) {
                Some(leg) => format!("{word} at {}{}", clip(&leg.title, 60), because(leg)),
                None => word,
            }
        }
        (Ending::LeftOut, _, [first, ..]) => word + &because(first),
        (Ending::Passed | Ending::Skipped | Ending::Excused, _, [_, ..]) => {
            word + ", apart from what is left out"
        }
        _ => word,
    }
}

fn describe_failure(first: &LegOutcome, others: usize) -> String {
    let how = match &first.step {
        Some(step) => format!(" at \"{}\"", clip(step, 50)),
        None => because(first),
    };
    let failure = format!("{} failed{how}", clip(&first.title, 60));
    match others {
        0 => failure,
        _ => format!("{failure}, and {others} more"),
    }
}

fn because(leg: &LegOutcome) -> String {
    let reason = leg.reason.as_ref().map(|reason| format!(": {reason}"));
    reason.unwrap_or_default()
}

/// Drops what can no longer matter: replaced entries, and old commits whose results GitHub has.
pub fn forget(ledger: &mut Ledger, now: u64) {
    let is_running =
        |entry: &Entry| matches!(&entry.fate, Fate::Run(it) if it.ending == Ending::Unfinished);
    let mut alive: BTreeSet<String> = due(ledger).into_iter().map(|post| post.commit).collect();
    let mut last = BTreeMap::new();
    for (index, entry) in ledger.entries.iter().enumerate() {
        last.insert((&entry.subject, &entry.workflow), index);
        if is_running(entry) || now < entry.time + SECONDS_KEPT {
            alive.insert(entry.subject.head.clone());
        }
    }
    let open_heads = ledger.pulls.iter().flat_map(BTreeMap::values);
    alive.extend(open_heads.map(|head| head.commit.clone()));

    let last: BTreeSet<usize> = last.into_values().collect();
    let numbered = std::mem::take(&mut ledger.entries).into_iter().enumerate();
    let kept = numbered.filter(|(index, entry)| {
        alive.contains(&entry.subject.head) && (last.contains(index) || is_running(entry))
    });
    ledger.entries = kept.map(|(_, entry)| entry).collect();
    ledger.posted.retain(|commit, _| alive.contains(commit));
}
