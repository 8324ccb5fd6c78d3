//! The files of one leg in one attempt.

use std::path::{Path, PathBuf};

use super::table::Row;
use super::{first_line, log, modified, text, verdict};
use crate::cli::report::model::{Excerpt, Leg, State, Step};

pub struct Reader {
    pub jobs: PathBuf,
    pub logs: PathBuf,
    pub is_local: bool,
    /// How much to keep of a leg's log.
    pub log_bytes: u64,
}

impl Reader {
    pub fn leg(&self, row: Row) -> Leg {
        let folder = self.jobs.join(&row.place);
        let file = |name: &str| folder.join(format!("leg.{name}"));
        let result = verdict(&file("result"));
        let mut steps = steps(&text(&file("steps")).unwrap_or_default());
        if let Some(result) = &result {
            // The job was killed in the middle of these.
            for step in steps.iter_mut().filter(|step| step.ended.is_none()) {
                (step.state, step.ended) = (result.state, Some(result.time));
            }
        }

        // A file's time comes from another clock, or from when the folder was copied.
        let first_sign = steps.first().map(|step| step.started);
        let first_sign = first_sign.or(result.as_ref().map(|result| result.time));
        let no_later = |time: u64| time.min(first_sign.unwrap_or(time));
        let claim = first_line(&file("claim")).unwrap_or_default();
        let has_started = claim.starts_with("slurm ") || claim.starts_with("local ");
        let (job, _) = row.place.rsplit_once('/').unwrap_or_default();
        let (nodes, gpus_per_node) = size(&file("size")).unwrap_or((row.nodes, row.gpus));

        let log = self.logs.join(format!("{}.log", row.place));
        let (preamble, ending) = log::share_out(&log, &mut steps, self.log_bytes);
        Leg {
            slurm_id: first_line(&file("id")).filter(|_| !self.is_local),
            nodes,
            gpus_per_node,
            is_kept: file("kept").exists(),
            submitted: modified(&file("id")).map(no_later),
            released: modified(&self.jobs.join(format!("{job}.go"))).map(no_later),
            started: modified(&file("claim"))
                .filter(|_| has_started)
                .map(no_later),
            result,
            summary: log::whole(&file("summary"), self.log_bytes / 4),
            preamble,
            ending,
            log_path: log.display().to_string(),
            steps,
            place: row.place,
            job: row.job,
            name: row.name,
        }
    }
}

fn size(file: &Path) -> Option<(u64, u64)> {
    let line = first_line(file)?;
    let (nodes, gpus) = line.split_once(' ')?;
    Some((nodes.parse().ok()?, gpus.parse().ok()?))
}

/// A step has a line when it starts and one when it ends. A skipped one has only the second.
fn steps(lines: &str) -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    for (time, state, title) in lines.lines().filter_map(event) {
        let ends_a_step = !matches!(state, State::Running | State::Skipped);
        if ends_a_step && let Some(index) = open.pop() {
            (steps[index].state, steps[index].ended) = (state, Some(time));
            continue;
        }
        steps.push(Step {
            title: log::plain(title),
            state,
            depth: open.len(),
            started: time,
            ended: (state != State::Running).then_some(time),
            log: Excerpt::default(),
        });
        if state == State::Running {
            open.push(steps.len() - 1);
        }
    }
    steps
}

fn event(line: &str) -> Option<(u64, State, &str)> {
    let mut fields = line.splitn(3, '\t');
    let time = fields.next()?.parse().ok()?;
    Some((time, State::named(fields.next()?)?, fields.next()?))
}
