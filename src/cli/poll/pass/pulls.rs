//! Takes each new head of a pull request through trust and its merge commit, into the queue.

use std::collections::{BTreeMap, BTreeSet};
use std::thread::sleep;
use std::time::Duration;

use serde_json::Value;

use super::Pass;
use crate::cli::poll::decide::events::{self, Pull};
use crate::cli::poll::decide::trust::{approvals, is_fork, owning_author, take_back_forks};
use crate::cli::poll::github::Failure;
use crate::cli::poll::ledger::{Fate, Head, Source, Subject};
use crate::cli::poll::now;
use crate::cli::words::counted;

const ASKS_FOR_MERGE: u32 = 3;
const SECONDS_FOR_MERGE: u64 = 3600;
const CONFLICT: &str =
    "This pull request has a conflict with its base, so there is no merge commit to test.";
const NO_MERGE: &str =
    "GitHub made no merge commit of this head within an hour. Push again, or close and reopen.";

impl Pass<'_> {
    pub(super) fn look_at_pulls(&mut self) -> Result<(), String> {
        take_back_forks(&mut self.ledger);
        let open = self.github.open_pulls()?;
        if self.ledger.pulls.is_none() {
            return self.take_note_of_pulls(&open);
        }
        let listed: BTreeSet<u64> = open.iter().map(|pull| pull.number).collect();
        let known: BTreeSet<u64> = self.heads().keys().copied().collect();
        for number in known.difference(&listed) {
            let result = self.drop_if_closed(*number);
            self.tolerate(result);
        }

        for pull in &open {
            let was_closed = self.ledger.closed_pulls.remove(&pull.number);
            let known = self.heads().get(&pull.number);
            let head = events::new_head(known, &pull.head.sha, was_closed).or(known.cloned());
            if let Some(mut head) = head.filter(|head| head.action.is_some()) {
                let result = self.advance(pull, &mut head);
                self.tolerate(result);
                self.heads().insert(pull.number, head);
            }
        }
        self.save()
    }

    fn heads(&mut self) -> &mut BTreeMap<u64, Head> {
        self.ledger.pulls.get_or_insert_default()
    }

    fn take_note_of_pulls(&mut self, open: &[Pull]) -> Result<(), String> {
        let settled = |pull: &Pull| Head {
            commit: pull.head.sha.clone(),
            ..Head::default()
        };
        self.heads()
            .extend(open.iter().map(|pull| (pull.number, settled(pull))));
        let what = format!("{}.", counted(open.len(), "open pull request"));
        self.announce("Took note of", "Would take note of", &what);
        self.save()
    }

    /// A list that changes between two of its pages can miss one that is open.
    fn drop_if_closed(&mut self, number: u64) -> Result<(), String> {
        match self.github.pull(number) {
            Ok((pull, _)) if pull.state == "open" => {}
            Ok(_) | Err(Failure::Refused(404 | 410, _)) => {
                self.heads().remove(&number);
                self.ledger.closed_pulls.insert(number);
            }
            Err(failure) => return Err(failure.into()),
        }
        Ok(())
    }

    fn advance(&mut self, pull: &Pull, head: &mut Head) -> Result<(), String> {
        let subject = Subject {
            source: Source::Pull(pull.number),
            head: head.commit.clone(),
        };
        if is_fork(pull) && !self.settings.forks {
            self.say(&format!(
                "Nothing starts for {}: it is from a fork.",
                subject.title()
            ));
            head.action = None;
        } else if !is_fork(pull) || self.fork_may_run(pull, head, &subject)? {
            self.queue_merge(pull.number, head, &subject)?;
        } else {
            head.merge_asked = None;
        }
        Ok(())
    }

    fn fork_may_run(
        &mut self,
        pull: &Pull,
        head: &mut Head,
        subject: &Subject,
    ) -> Result<bool, String> {
        let Some(spent) = &mut head.spent_reviews else {
            if let Some(author) = owning_author(pull)
                && self.may_write(author)?
            {
                return Ok(true);
            }
            let reviews = self.github.reviews(pull.number)?;
            self.record_for_base(pull, subject, Fate::Waits)?;
            head.spent_reviews = Some(reviews.iter().map(|review| review.id).collect());
            self.say(&format!("Waiting for an approval of {}.", subject.title()));
            return Ok(false);
        };
        let reviews = self.github.reviews(pull.number)?;
        for (id, login) in approvals(&reviews, &head.commit, spent) {
            if self.may_write(login)? {
                self.say(&format!("{login} has approved {}.", subject.title()));
                return Ok(true);
            }
            spent.insert(id);
        }
        Ok(false)
    }

    /// A refusal is a no. Any other failure leaves the question to the next pass.
    fn may_write(&mut self, login: &str) -> Result<bool, String> {
        match self.github.may_write(login) {
            Err(Failure::Refused(_, cause)) => {
                self.say(&format!(
                    "{login} counts as having no write access. {cause}."
                ));
                Ok(false)
            }
            answer => Ok(answer?),
        }
    }

    fn queue_merge(
        &mut self,
        number: u64,
        head: &mut Head,
        subject: &Subject,
    ) -> Result<(), String> {
        let (pull, whole) = self.await_merge(number)?;
        if pull.head.sha != head.commit || pull.state != "open" {
            // The next pass sees what has become of it.
            return Ok(());
        }
        let is_overdue = now() > *head.merge_asked.get_or_insert(now()) + SECONDS_FOR_MERGE;
        let merge = match pull.mergeable {
            Some(true) => self.clone.fetch_merge(number)?,
            _ => Vec::new(),
        };
        if let Some(event) = events::pull_request(&pull, &whole, head, &merge) {
            self.ledger.queue.push(event);
        } else if pull.mergeable == Some(false) || is_overdue {
            let reason = if pull.mergeable == Some(false) {
                CONFLICT
            } else {
                NO_MERGE
            };
            self.record_for_base(&pull, subject, Fate::Refused(reason.to_owned()))?;
        } else {
            self.say(&format!(
                "GitHub has no merge commit yet for {}.",
                subject.title()
            ));
            return Ok(());
        }
        head.action = None;
        Ok(())
    }

    fn await_merge(&mut self, number: u64) -> Result<(Pull, Value), Failure> {
        for _ in 1..ASKS_FOR_MERGE {
            let (pull, whole) = self.github.pull(number)?;
            if pull.mergeable.is_some() {
                return Ok((pull, whole));
            }
            sleep(Duration::from_secs(1));
        }
        self.github.pull(number)
    }

    /// The base branch names the workflows, so that nothing of the head is even read.
    fn record_for_base(
        &mut self,
        pull: &Pull,
        subject: &Subject,
        fate: Fate,
    ) -> Result<(), String> {
        let tables = self
            .clone
            .tables(&format!("refs/remotes/origin/{}", pull.base.branch))?;
        for table in tables.iter().filter(|table| table.has_pull_request) {
            self.record(subject, &table.workflow, fate.clone());
        }
        Ok(())
    }
}
