//! Starts the queued events: first staleness, then the commit's `dispatch`, then each run once.

use std::env;

use serde_json::{Value, json};

use super::Pass;
use crate::cli::freshness::{built_workflows, judge};
use crate::cli::poll::decide::outcome::Outcome;
use crate::cli::poll::decide::statuses::current;
use crate::cli::poll::decide::trust::Trust;
use crate::cli::poll::ledger::{Event, Fate, Source};
use crate::cli::store::tracking;

/// The passes that try an event before it is reported as an error.
const MOST_FAILURES: u32 = 5;
/// The driver's own words could name the cluster's files and accounts, so they stay here.
const NOT_SUBMITTED: &str =
    "It could not be started. The output of `wf2slurm poll` on the cluster says why.";

impl Pass<'_> {
    pub(super) fn start_events(&mut self) -> Result<(), String> {
        if self.ledger.queue.is_empty() {
            return Ok(());
        }
        // Before anything else is submitted, which could be taken for the run that is sought.
        for index in 0..self.ledger.queue.len() {
            self.adopt_run(index);
        }
        let repository = self.github.repository()?;

        let mut index = 0;
        while index < self.ledger.queue.len() {
            let result = self.start(index, &repository);
            let event = &mut self.ledger.queue[index];
            event.failures += u32::from(result.is_err());
            if result.is_ok() || event.failures >= MOST_FAILURES {
                let event = self.ledger.queue.remove(index);
                self.close(event);
            } else {
                index += 1;
            }
            self.tolerate(result);
            self.save()?;
        }
        Ok(())
    }

    fn start(&mut self, index: usize, repository: &Value) -> Result<(), String> {
        let event = self.ledger.queue[index].clone();
        if self.is_dry && event.trust == Trust::NoSecrets {
            // Even to list its workflows would run its code.
            self.say(&format!(
                "Would start the workflows of {}, without secrets.",
                event.subject.title()
            ));
            return Ok(());
        }
        let payload = self.check_out(&event, repository)?;
        let workflows = match event.workflows.clone() {
            Some(workflows) => workflows,
            None => self.choose_workflows(&event, &payload)?,
        };
        self.ledger.queue[index].workflows = Some(workflows.clone());

        let title = event.subject.title();
        let mut problems = Vec::new();
        for workflow in &workflows {
            if self.is_dry {
                self.say(&format!("Would start {workflow} for {title}."));
                continue;
            }
            self.ledger.queue[index].submitting_after =
                Some(tracking::highest_id(&self.home.state.runs));
            self.save()?;
            let submitted = self.driver.submit(&event, &payload, workflow)?;
            if self.adopt_run(index) {
                self.say(&submitted.stderr);
                continue;
            }
            let cause = submitted.stderr;
            problems.push(format!("cannot start {workflow} for {title}:\n{cause}"));
            // It goes to the back, so that the others start all the same.
            if let Some(waiting) = &mut self.ledger.queue[index].workflows {
                waiting.rotate_left(1);
            }
        }
        match problems.is_empty() {
            true => Ok(()),
            false => Err(problems.join("\n")),
        }
    }

    /// Returns the whole payload.
    fn check_out(&self, event: &Event, repository: &Value) -> Result<Value, String> {
        let mut payload = event.payload.clone();
        payload["repository"] = repository.clone();
        // Git does not tell who pushed.
        if payload["sender"].is_null() {
            let account = env::var("USER").or_else(|_| env::var("LOGNAME"));
            payload["sender"] = json!({"login": account.unwrap_or("wf2slurm".to_owned())});
        }
        let default_branch = repository["default_branch"].as_str().unwrap_or("main");
        let actor = payload["sender"]["login"].as_str().unwrap_or_default();
        self.clone.describe(default_branch, actor)?;
        // Only a schedule's payload does not tell the driver the ref.
        let is_schedule = matches!(event.subject.source, Source::Schedule(_));
        self.clone
            .check_out(&event.commit, is_schedule.then_some(default_branch))?;
        Ok(payload)
    }

    fn choose_workflows(&mut self, event: &Event, payload: &Value) -> Result<Vec<String>, String> {
        let title = event.subject.title();
        let head = self.clone.commits(&event.subject.head, 1)?;
        if event.name != "schedule" && head.iter().any(|commit| commit.skips_ci()) {
            self.say(&format!(
                "Nothing starts for {title}: its message says to skip CI."
            ));
            return Ok(Vec::new());
        }
        let mut chosen = self.fresh_workflows(event)?;
        if !chosen.is_empty() {
            let listed = self.driver.list(event, payload)?;
            if !listed.succeeded {
                return Err(format!(
                    "cannot tell what starts for {title}:\n{}",
                    listed.stderr
                ));
            }
            self.say(&listed.stderr);
            chosen.retain(|workflow| listed.stdout.lines().any(|line| line == workflow));
        }
        if chosen.is_empty() {
            self.say(&format!("Nothing starts for {title}."));
        }
        Ok(chosen)
    }

    /// A stale workflow is an error on any event, since its `on:` may be stale too.
    fn fresh_workflows(&mut self, event: &Event) -> Result<Vec<String>, String> {
        let out = self.clone.out();
        let built: Vec<String> = built_workflows(&out)
            .into_iter()
            .map(|it| it.folder)
            .collect();
        if built.is_empty() {
            self.say(&format!(
                "There are no scripts in {}.",
                event.subject.title()
            ));
            return Ok(built);
        }
        let mut unclaimed = judge(&out, &event.commit, None)?.stale;
        if unclaimed.is_empty() {
            return Ok(built);
        }

        let mut fresh = Vec::new();
        for workflow in built {
            let reasons = judge(&out, &event.commit, Some(&workflow))?.stale;
            unclaimed.retain(|reason| !reasons.contains(reason));
            match reasons.first() {
                Some(reason) => self.refuse_as_stale(event, &workflow, reason),
                None => fresh.push(workflow),
            }
        }
        if let Some(reason) = unclaimed.first() {
            self.refuse_as_stale(event, "", reason);
        }
        Ok(fresh)
    }

    fn refuse_as_stale(&mut self, event: &Event, workflow: &str, reason: &str) {
        self.record(
            &event.subject,
            workflow,
            Fate::Refused(format!("Stale scripts: {reason}")),
        );
    }

    /// Looks for the run that was being submitted, also by a pass that was killed meanwhile.
    fn adopt_run(&mut self, index: usize) -> bool {
        let event = &mut self.ledger.queue[index];
        let (Some(after), Some(workflows)) = (event.submitting_after.take(), &mut event.workflows)
        else {
            return false;
        };
        let makefiles = workflows
            .first()
            .map(|workflow| self.clone.out().join(workflow));
        let runs = &self.home.state.runs;
        let Some(id) = makefiles.and_then(|it| tracking::started_after(runs, after, &it)) else {
            return false;
        };
        let (workflow, subject) = (workflows.remove(0), event.subject.clone());
        self.record(
            &subject,
            &workflow,
            Fate::Run(Outcome {
                id,
                ..Outcome::default()
            }),
        );
        self.say(&format!(
            "Started run {id} of {workflow} for {}.",
            subject.title()
        ));
        true
    }

    /// Leaves no workflow of the event without its last word.
    fn close(&mut self, event: Event) {
        if self.is_dry {
            return;
        }
        for workflow in event.workflows.unwrap_or(vec![String::new()]) {
            self.record(
                &event.subject,
                &workflow,
                Fate::Refused(NOT_SUBMITTED.to_owned()),
            );
        }
        let entries = current(&self.ledger.entries).into_iter();
        let waiting =
            entries.filter(|it| it.subject == event.subject && matches!(it.fate, Fate::Waits));
        for workflow in Vec::from_iter(waiting.map(|it| it.workflow.clone())) {
            self.record(&event.subject, &workflow, Fate::NotStarted);
        }
    }
}
