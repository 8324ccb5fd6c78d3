//! Brings GitHub's statuses and comments up to what the ledger says.

use super::Pass;
use crate::cli::poll::decide::comment::{MARKER, comments};
use crate::cli::poll::decide::fingerprint;
use crate::cli::poll::decide::statuses::{Post, due};
use crate::cli::poll::github::Failure;
use crate::cli::poll::ledger::{Comment, short};

/// GitHub allows 80 writes a minute. The rest waits for the next pass.
const MOST_STATUSES: usize = 60;

impl Pass<'_> {
    pub(super) fn post_statuses(&mut self) -> Result<(), String> {
        for commit in self.ledger.unsure.clone() {
            self.read_back(&commit)?;
        }
        for post in due(&self.ledger).into_iter().take(MOST_STATUSES) {
            let state = format!("{:?}", post.status.state).to_lowercase();
            let (context, commit) = (&post.context, short(&post.commit));
            let what = format!(
                "{state} for {context} on {commit}: {}",
                post.status.description
            );
            if self.is_dry || self.post(post)? {
                self.announce("Posted", "Would post", &what);
            }
        }
        Ok(())
    }

    /// A request that failed, or whose pass was killed, may have been stored all the same.
    fn read_back(&mut self, commit: &str) -> Result<(), String> {
        let statuses = match self.github.statuses(commit) {
            Err(Failure::Refused(..)) => Vec::new(),
            answer => answer?,
        };
        let posted = self.ledger.posted.entry(commit.to_owned()).or_default();
        posted.extend(statuses.into_iter().rev());
        self.ledger.unsure.remove(commit);
        Ok(())
    }

    /// False if GitHub will never take it.
    fn post(&mut self, post: Post) -> Result<bool, String> {
        self.ledger.unsure.insert(post.commit.clone());
        self.save()?;
        let is_taken = match self
            .github
            .post_status(&post.commit, &post.context, &post.status)
        {
            Ok(()) => true,
            Err(Failure::Refused(422, cause)) => {
                self.tolerate(Err(format!("{cause}; {} is given up", post.context)));
                false
            }
            Err(failure) => return Err(failure.into()),
        };
        self.ledger.unsure.remove(&post.commit);
        let posted = self.ledger.posted.entry(post.commit).or_default();
        posted.insert(post.context, post.status);
        Ok(is_taken)
    }

    pub(super) fn post_comments(&mut self) -> Result<(), String> {
        if !self.settings.comment {
            return Ok(());
        }
        let texts = comments(&self.ledger.entries);
        self.ledger
            .comments
            .retain(|number, _| texts.contains_key(number));
        for (number, text) in texts {
            let known = self.ledger.comments.entry(number).or_default();
            let (mut id, fingerprint) = (known.id, fingerprint(&text));
            if known.fingerprint == fingerprint {
                continue;
            }
            match self.write_comment(number, id, &text) {
                Ok(written) => {
                    id = written;
                    self.announce(
                        "Wrote",
                        "Would write",
                        &format!("the comment on pull request {number}."),
                    );
                }
                // A locked conversation would refuse it in every pass.
                Err(Failure::Refused(_, cause)) => self.tolerate(Err(cause)),
                Err(failure) => return Err(failure.into()),
            }
            self.ledger
                .comments
                .insert(number, Comment { id, fingerprint });
        }
        Ok(())
    }

    fn write_comment(
        &mut self,
        number: u64,
        known: Option<u64>,
        text: &str,
    ) -> Result<Option<u64>, Failure> {
        if self.is_dry {
            return Ok(known);
        }
        if let Some(id) = known {
            match self.github.edit_comment(id, text) {
                // Someone has deleted it.
                Err(Failure::Refused(404, _)) => {}
                result => return result.map(|()| known),
            }
        }
        // An earlier pass may have added one, and not lived to note it.
        match self.github.find_comment(number, MARKER)? {
            Some(id) => self.github.edit_comment(id, text).map(|()| Some(id)),
            None => self.github.add_comment(number, text).map(Some),
        }
    }
}
