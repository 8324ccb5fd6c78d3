//! Whose code may run, and what it is given.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::events::{Pull, User};
use crate::cli::poll::ledger::{Event, Ledger};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Trust {
    Full,
    NoSecrets,
}

#[derive(Deserialize)]
pub struct Review {
    pub id: u64,
    pub user: Option<User>,
    pub state: String,
    pub commit_id: Option<String>,
}

/// A fork that was deleted has no repository.
pub fn is_fork(pull: &Pull) -> bool {
    match (&pull.head.repo, &pull.base.repo) {
        (Some(head), Some(base)) => head.id != base.id,
        _ => true,
    }
}

/// As on GitHub, Dependabot gets no secrets: its branches install releases that nobody has read.
pub fn trust_in_branch(branch: &str) -> Trust {
    match branch.starts_with("dependabot/") {
        true => Trust::NoSecrets,
        false => Trust::Full,
    }
}

pub fn trust_in_pull(pull: &Pull) -> Trust {
    match is_fork(pull) {
        true => Trust::NoSecrets,
        false => trust_in_branch(&pull.head.branch),
    }
}

/// The author, if the fork is theirs. Anyone can open a pull request from somebody else's fork.
pub fn owning_author(pull: &Pull) -> Option<&str> {
    let author = &pull.user.as_ref()?.login;
    let owner = &pull.head.repo.as_ref()?.owner.as_ref()?.login;
    (author == owner).then_some(author)
}

/// The id and the author of each standing approval of this head, whoever gave it.
///
/// GitHub moves an approval's `commit_id` along with some pushes. So the reviews that existed
/// when the head was first seen are `spent`, and prove nothing.
pub fn approvals<'a>(
    reviews: &'a [Review],
    head: &str,
    spent: &BTreeSet<u64>,
) -> Vec<(u64, &'a str)> {
    let mut last_words = BTreeMap::new();
    for review in reviews {
        if let Some(user) = &review.user
            && !matches!(review.state.as_str(), "COMMENTED" | "PENDING")
        {
            last_words.insert(user.login.as_str(), review);
        }
    }
    last_words.retain(|_, review| {
        review.state == "APPROVED"
            && review.commit_id.as_deref() == Some(head)
            && !spent.contains(&review.id)
    });
    last_words
        .into_iter()
        .map(|(login, review)| (review.id, login))
        .collect()
}

/// Has trust decided anew for the forks that an earlier pass queued and did not get to.
///
/// A rate limit can hold the queue for an hour, in which an approval may be dismissed.
pub fn take_back_forks(ledger: &mut Ledger) {
    let untried_fork = |event: &Event| {
        let pull = Pull::deserialize(&event.payload["pull_request"]).ok()?;
        let is_untried = event.workflows.is_none() && event.failures == 0;
        (is_untried && is_fork(&pull)).then_some(pull.number)
    };
    ledger.queue.retain(|event| {
        let Some(number) = untried_fork(event) else {
            return true;
        };
        let head = ledger.pulls.as_mut().and_then(|it| it.get_mut(&number));
        if let Some(head) = head.filter(|head| head.commit == event.subject.head) {
            head.action = event.payload["action"].as_str().map(str::to_owned);
            head.merge_asked = None;
        }
        false
    });
}

/// Whether a variable of poll's environment goes on to the driver, and so to the jobs.
pub fn may_inherit(name: &str, trust: Trust) -> bool {
    // The driver would take these for secrets, inputs, make's options or a runner's event.
    const NEVER: &[&str] = &[
        "SECRET_",
        "INPUT_",
        "GITHUB_",
        "GH_",
        "RUNNER_",
        "ACTIONS_",
        "MAKEFLAGS",
        "WF_",
    ];
    const CREDENTIALS: &[&str] = &[
        "TOKEN",
        "SECRET",
        "PASSW",
        "CREDENTIAL",
        "_KEY",
        "APIKEY",
        "SSH_AUTH",
    ];
    let upper = name.to_uppercase();
    // TOKENIZERS_PARALLELISM is a setting.
    let words = upper.replace("TOKENIZER", "");
    let is_credential = CREDENTIALS.iter().any(|part| words.contains(part));
    !NEVER.iter().any(|start| name.starts_with(start)) && (trust == Trust::Full || !is_credential)
}
