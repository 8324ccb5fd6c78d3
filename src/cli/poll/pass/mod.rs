//! The stages of one pass. A stage that fails leaves its work to the next pass, and the others go on.

mod publish;
mod pulls;
mod refs;
mod runs;
mod start;

use std::path::{Path, PathBuf};

use super::clone::OwnClone;
use super::decide::statuses::forget;
use super::driver::Driver;
use super::github::GitHub;
use super::home::Home;
use super::ledger::{Entry, Fate, LEDGER, Ledger, Subject};
use super::now;
use super::settings::Settings;
use crate::cli::diagnostics::printable;
use crate::cli::print;

const MEMORY: &str = "requests.json";

pub struct Pass<'a> {
    settings: &'a Settings,
    home: &'a Home,
    clone: OwnClone<'a>,
    driver: Driver<'a>,
    github: GitHub,
    ledger: Ledger,
    is_dry: bool,
    has_spoken: bool,
    problems: Vec<String>,
}

impl<'a> Pass<'a> {
    pub fn prepare(
        settings: &'a Settings,
        home: &'a Home,
        checkout: &Path,
        out: PathBuf,
        is_dry: bool,
    ) -> Result<Self, String> {
        let ledger = home.load(LEDGER).map_err(|cause| {
            format!("{cause}; if you remove it, the next pass takes note afresh and starts nothing")
        })?;
        let clone = OwnClone::open(home, checkout, out)?;
        Ok(Self {
            settings,
            home,
            driver: Driver {
                home,
                settings,
                out: clone.out(),
            },
            clone,
            github: GitHub::new(settings, home.load(MEMORY).unwrap_or_default())?,
            ledger,
            is_dry,
            has_spoken: false,
            problems: Vec::new(),
        })
    }

    /// Returns what went wrong.
    pub fn make(mut self) -> Vec<String> {
        let stages = [
            Self::look_at_refs,
            Self::look_at_pulls,
            Self::look_at_schedules,
            Self::start_events,
            Self::follow_runs,
            Self::post_statuses,
            Self::post_comments,
            Self::finish,
        ];
        for stage in stages {
            let result = stage(&mut self);
            self.tolerate(result);
            // A rate limit must be remembered even if this pass is killed later on.
            if self.github.has_stopped() {
                let saved = self.home.save(MEMORY, self.github.memory());
                self.tolerate(saved.map(drop));
            }
        }
        self.problems
    }

    fn finish(&mut self) -> Result<(), String> {
        if self.is_dry && !self.has_spoken && self.problems.is_empty() {
            self.say("There is nothing to start or to post.");
        }
        self.home.save(MEMORY, self.github.memory())?;
        forget(&mut self.ledger, now());
        self.save()
    }

    fn save(&self) -> Result<(), String> {
        match self.is_dry {
            true => Ok(()),
            false => self.home.save(LEDGER, &self.ledger).map(drop),
        }
    }

    fn record(&mut self, subject: &Subject, workflow: &str, fate: Fate) {
        self.ledger.entries.push(Entry {
            subject: subject.clone(),
            workflow: workflow.to_owned(),
            time: now(),
            fate,
        });
    }

    fn tolerate(&mut self, result: Result<(), String>) {
        if let Err(problem) = result.map_err(|problem| self.settings.token.mask(&problem))
            && !self.problems.contains(&problem)
        {
            self.problems.push(problem);
        }
    }

    /// A pass in which nothing happens says nothing, so that cron sends no mail.
    fn say(&mut self, text: &str) {
        if !text.is_empty() {
            self.has_spoken = true;
            print(&printable(&self.settings.token.mask(&format!("{text}\n"))));
        }
    }

    fn announce(&mut self, done: &str, intended: &str, what: &str) {
        let verb = if self.is_dry { intended } else { done };
        self.say(&format!("{verb} {what}"));
    }
}
