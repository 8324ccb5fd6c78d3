//! Queues the events of branches, tags and schedules.

use super::Pass;
use crate::cli::poll::decide::events::{self, Move};
use crate::cli::poll::ledger::Event;
use crate::cli::poll::now;
use crate::cli::words::counted;

const MOST_COMMITS_IN_PAYLOAD: usize = 20;

impl Pass<'_> {
    pub(super) fn look_at_refs(&mut self) -> Result<(), String> {
        let new = self.clone.fetch_refs()?;
        let Some(old) = self.ledger.refs.clone() else {
            let what = format!(
                "{}. What moves from now on is tested.",
                counted(new.len(), "ref")
            );
            self.announce("Took note of", "Would take note of", &what);
            self.ledger.refs = Some(new);
            return self.save();
        };
        let mut pushes = Vec::new();
        for moved in events::moves(&old, &new) {
            pushes.extend(self.push_event(&moved)?);
        }
        self.ledger.queue.extend(pushes);
        self.ledger.refs = Some(new);
        self.save()
    }

    /// `None` for a tag of something other than a commit.
    fn push_event(&self, moved: &Move) -> Result<Option<Event>, String> {
        let Some(head) = self.clone.commits(moved.after, 1)?.pop() else {
            return Ok(None);
        };
        let commits = match moved.before {
            Some(before) => self.clone.commits(
                &format!("{before}..{}", moved.after),
                MOST_COMMITS_IN_PAYLOAD,
            ),
            None => Ok(Vec::new()),
        };
        let is_forced = moved
            .before
            .is_some_and(|it| !self.clone.is_ancestor(it, moved.after));
        Ok(Some(events::push(
            moved,
            &head,
            &commits.unwrap_or_default(),
            is_forced,
        )))
    }

    pub(super) fn look_at_schedules(&mut self) -> Result<(), String> {
        let until = now();
        let Some(after) = self
            .ledger
            .scheduled_until
            .filter(|_| self.settings.schedules)
        else {
            self.ledger.scheduled_until = self.settings.schedules.then_some(until);
            return Ok(());
        };
        let repository = self.github.repository()?;
        let branch = repository["default_branch"].as_str().unwrap_or_default();
        let refs = self.ledger.refs.as_ref();
        if let Some(commit) = refs.and_then(|refs| refs.get(&format!("refs/heads/{branch}"))) {
            let due = events::schedules(&self.clone.tables(commit)?, commit, after, until);
            self.ledger.queue.extend(due);
        }
        // A clock that is set back must not repeat a time.
        self.ledger.scheduled_until = Some(until.max(after));
        self.save()
    }
}
