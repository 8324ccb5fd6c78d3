//! Moves the unfinished runs on, and notes how they stand.

use super::Pass;
use crate::cli::poll::decide::outcome::{Ending, Outcome};
use crate::cli::poll::ledger::Fate;
use crate::cli::store::{read_run, tracking};

impl Pass<'_> {
    pub(super) fn follow_runs(&mut self) -> Result<(), String> {
        for index in 0..self.ledger.entries.len() {
            if let Fate::Run(mut outcome) = self.ledger.entries[index].fate.clone() {
                let result = self.follow(&mut outcome);
                self.tolerate(result);
                self.ledger.entries[index].fate = Fate::Run(outcome);
            }
        }
        self.save()
    }

    fn follow(&mut self, outcome: &mut Outcome) -> Result<(), String> {
        let id = outcome.id;
        let folder = self.home.state.runs.join(id.to_string());
        // `make rerun` gives a finished run another attempt.
        if outcome.ending != Ending::Unfinished
            && tracking::latest_attempt(&folder) <= Some(outcome.attempt)
        {
            return Ok(());
        }
        if matches!(folder.try_exists(), Ok(false)) {
            outcome.cut_short();
            return Err(format!(
                "run {id} was removed before a pass saw its end, so it counts as cancelled"
            ));
        }

        let settled = match self.is_dry {
            true => None,
            false => Some(self.driver.settle(&folder)?),
        };
        *outcome = Outcome::of(&read_run(&folder)?);
        match settled.filter(|it| !it.succeeded) {
            Some(failed) => Err(format!("cannot move run {id} on:\n{}", failed.stderr)),
            None => Ok(()),
        }
    }
}
