//! What passes remember. A later release must still read it, so new fields need a default.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::decide::outcome::Outcome;
use super::decide::statuses::Status;
use super::decide::trust::Trust;

pub const LEDGER: &str = "ledger.json";

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Ledger {
    /// The commit of each branch and tag. `None` until a pass has taken note of them.
    pub refs: Option<BTreeMap<String, String>>,
    /// The open pull requests, by number. The same holds.
    pub pulls: Option<BTreeMap<u64, Head>>,
    pub closed_pulls: BTreeSet<u64>,
    pub scheduled_until: Option<u64>,
    /// The events whose workflows have not all started, from the oldest.
    pub queue: Vec<Event>,
    /// From the oldest.
    pub entries: Vec<Entry>,
    /// What GitHub shows, by commit and context.
    pub posted: BTreeMap<String, BTreeMap<String, Status>>,
    /// The commits that may have a status which `posted` lacks.
    pub unsure: BTreeSet<String>,
    /// By pull request.
    pub comments: BTreeMap<u64, Comment>,
}

/// A pull request's present head.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Head {
    pub commit: String,
    /// The payload's `action`. `None` once nothing is left to do for this head.
    pub action: Option<String>,
    pub before: Option<String>,
    /// The reviews that cannot approve it. `None` until they have been noted.
    pub spent_reviews: Option<BTreeSet<u64>>,
    /// When a pass first asked for its merge commit.
    pub merge_asked: Option<u64>,
}

/// What a result is about.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Subject {
    pub source: Source,
    /// The commit that gets the statuses.
    pub head: String,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Source {
    Ref(String),
    Pull(u64),
    Schedule(String),
}

/// An event that is trusted to run.
#[derive(Clone, Serialize, Deserialize)]
pub struct Event {
    pub subject: Subject,
    pub name: String,
    /// The commit to test.
    pub commit: String,
    /// Without `repository`, which is added as the event starts.
    pub payload: Value,
    /// The commit to compare with for path filters, if the payload does not tell.
    pub since: Option<String>,
    pub trust: Trust,
    /// The workflows that are still to start. `None` until they are chosen.
    pub workflows: Option<Vec<String>>,
    /// The highest run id before the first of them was submitted.
    pub submitting_after: Option<u64>,
    pub failures: u32,
}

/// What became of one workflow for one event.
#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    pub subject: Subject,
    /// Empty for a problem that is no single workflow's.
    pub workflow: String,
    pub time: u64,
    pub fate: Fate,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Fate {
    /// A fork's head that nobody has approved.
    Waits,
    /// It waited, and then turned out not to start on this event.
    NotStarted,
    Refused(String),
    Run(Outcome),
}

#[derive(Default, Serialize, Deserialize)]
pub struct Comment {
    pub id: Option<u64>,
    /// Of the text that GitHub has.
    pub fingerprint: u64,
}

impl Subject {
    /// For messages.
    pub fn title(&self) -> String {
        let head = short(&self.head);
        match &self.source {
            Source::Ref(name) => {
                format!("{} at {head}", name.splitn(3, '/').last().unwrap_or(name))
            }
            Source::Pull(number) => format!("pull request {number} at {head}"),
            Source::Schedule(cron) => format!("the schedule `{cron}` at {head}"),
        }
    }
}

pub fn short(commit: &str) -> &str {
    commit.get(..7).unwrap_or(commit)
}
