//! From what has changed since the last pass to events and their payloads.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::{Value, json};

use super::trust::{Trust, trust_in_branch, trust_in_pull};
use crate::cli::poll::ledger::{Event, Head, Source, Subject};
use crate::workflow::Cron;

/// Those of `commit_skips_ci` in the driver, which sees only the message of a merge commit.
pub const SKIP_MARKS: [&str; 5] = [
    "skip ci",
    "ci skip",
    "no ci",
    "skip actions",
    "actions skip",
];

#[derive(Deserialize)]
pub struct Pull {
    pub number: u64,
    pub state: String,
    pub user: Option<User>,
    pub head: Side,
    pub base: Side,
    /// `None` in a list, and while GitHub works it out.
    pub mergeable: Option<bool>,
}

#[derive(Deserialize)]
pub struct Side {
    pub sha: String,
    #[serde(rename = "ref")]
    pub branch: String,
    pub repo: Option<Repository>,
}

#[derive(Deserialize)]
pub struct Repository {
    pub id: u64,
    pub owner: Option<User>,
}

#[derive(Deserialize)]
pub struct User {
    pub login: String,
}

/// A commit as a push's payload has it.
pub struct Commit(Value);

impl Commit {
    /// Reads a line for each field, and then the message.
    pub fn read(text: &str) -> Option<Self> {
        let [
            id,
            tree,
            time,
            author,
            author_email,
            committer,
            committer_email,
            message,
        ] = text.splitn(8, '\n').collect::<Vec<_>>()[..]
        else {
            return None;
        };
        Some(Self(json!({
            "id": id,
            "tree_id": tree,
            "timestamp": time,
            "message": message.trim_end(),
            "author": {"name": author, "email": author_email},
            "committer": {"name": committer, "email": committer_email},
        })))
    }

    pub fn skips_ci(&self) -> bool {
        let message = self.0["message"]
            .as_str()
            .unwrap_or_default()
            .to_lowercase();
        SKIP_MARKS
            .iter()
            .any(|mark| message.contains(&format!("[{mark}]")))
            || message.ends_with("skip-checks: true")
            || message.ends_with("skip-checks:true")
    }
}

/// What a workflow's `jobs.sh` says of its events.
pub struct Table {
    pub workflow: String,
    pub has_pull_request: bool,
    crons: Vec<Cron>,
}

impl Table {
    pub fn read(workflow: &str, text: &str) -> Self {
        let text = text.replace("\\\n", " ");
        let first_words = |function: &'static str| {
            let rows = text
                .lines()
                .filter_map(move |line| line.strip_prefix(function));
            rows.filter_map(|row| shlex::Shlex::new(row).next())
        };
        Self {
            workflow: workflow.to_owned(),
            has_pull_request: first_words("event ").any(|name| name == "pull_request"),
            crons: first_words("schedule ")
                .filter_map(|it| Cron::read(&it))
                .collect(),
        }
    }
}

/// A branch or a tag that is new, or that names another commit than it did.
#[derive(Debug, PartialEq)]
pub struct Move<'a> {
    pub name: &'a str,
    pub before: Option<&'a str>,
    pub after: &'a str,
}

pub fn moves<'a>(
    old: &'a BTreeMap<String, String>,
    new: &'a BTreeMap<String, String>,
) -> Vec<Move<'a>> {
    let compared = new.iter().map(|(name, after)| Move {
        name,
        before: old.get(name).map(String::as_str),
        after,
    });
    compared.filter(|it| it.before != Some(it.after)).collect()
}

pub fn push(moved: &Move, head: &Commit, commits: &[Commit], is_forced: bool) -> Event {
    let zeros = "0".repeat(moved.after.len());
    let payload = json!({
        "ref": moved.name,
        "before": moved.before.unwrap_or(&zeros),
        "after": moved.after,
        "created": moved.before.is_none(),
        "deleted": false,
        "forced": is_forced,
        "head_commit": head.0,
        "commits": Vec::from_iter(commits.iter().map(|it| &it.0)),
    });
    let branch = moved.name.strip_prefix("refs/heads/");
    Event {
        trust: branch.map_or(Trust::Full, trust_in_branch),
        ..event(
            "push",
            Source::Ref(moved.name.to_owned()),
            moved.after,
            payload,
        )
    }
}

/// The record of a head that is new to the ledger, or `None` if nothing has changed.
pub fn new_head(known: Option<&Head>, commit: &str, was_closed: bool) -> Option<Head> {
    let action = match known {
        Some(known) if known.commit == commit => return None,
        Some(_) => "synchronize",
        None if was_closed => "reopened",
        None => "opened",
    };
    Some(Head {
        commit: commit.to_owned(),
        action: Some(action.to_owned()),
        before: known.map(|it| it.commit.clone()),
        ..Head::default()
    })
}

/// `merge` is a commit and its parents. `None` unless it merges the very head that was allowed.
pub fn pull_request(pull: &Pull, whole: &Value, head: &Head, merge: &[String]) -> Option<Event> {
    let [commit, base, merged] = merge else {
        return None;
    };
    if *merged != head.commit || pull.head.sha != head.commit {
        return None;
    }
    let mut payload = json!({
        "action": head.action,
        "number": pull.number,
        "pull_request": whole,
        "sender": whole["user"],
    });
    if let Some(before) = &head.before {
        (payload["before"], payload["after"]) = (json!(before), json!(head.commit));
    }
    Some(Event {
        commit: commit.clone(),
        since: Some(base.clone()),
        trust: trust_in_pull(pull),
        ..event(
            "pull_request",
            Source::Pull(pull.number),
            &head.commit,
            payload,
        )
    })
}

/// One event for each schedule that fell due, however often it did.
pub fn schedules(tables: &[Table], commit: &str, after: u64, until: u64) -> Vec<Event> {
    let crons = tables.iter().flat_map(|table| &table.crons);
    let due = crons.filter(|cron| cron.falls_between(after, until));
    let texts: BTreeSet<&String> = due.map(|cron| &cron.written).collect();
    let to_event = |text: &String| {
        event(
            "schedule",
            Source::Schedule(text.clone()),
            commit,
            json!({"schedule": text}),
        )
    };
    texts.into_iter().map(to_event).collect()
}

fn event(name: &str, source: Source, head: &str, payload: Value) -> Event {
    Event {
        subject: Subject {
            source,
            head: head.to_owned(),
        },
        name: name.to_owned(),
        commit: head.to_owned(),
        payload,
        since: None,
        trust: Trust::Full,
        workflows: None,
        submitting_after: None,
        failures: 0,
    }
}
