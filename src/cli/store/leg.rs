//! The files of one leg in one attempt.

use std::path::{Path, PathBuf};

use super::files::{first_line, modified, text};
use super::model::{Excerpt, Leg, State, Step, Verdict};
use super::table::Row;
use super::{Format, log};

pub struct Reader {
    pub(super) format: Format,
    pub jobs: PathBuf,
    pub logs: PathBuf,
    pub is_local: bool,
    /// How much to keep of a leg's log, if that is to be read.
    pub log_bytes: Option<u64>,
}

impl Reader {
    pub fn leg(&self, row: &Row) -> Leg {
        let folder = self.jobs.join(&row.place);
        let is_open = |number: &u64| folder.join(format!("try-{number}.open")).exists();
        let last = (2..).take_while(is_open).last().unwrap_or(1);
        Leg {
            result: verdict(&folder.join("leg.result"), self.format),
            earlier_tries: (1..last).map(|number| self.try_of(row, number)).collect(),
            ..self.try_of(row, last)
        }
    }

    fn try_of(&self, row: &Row, number: u64) -> Leg {
        let folder = self.jobs.join(&row.place);
        let file = |kind: &str| match self.format {
            Format::First => folder.join(format!("leg.{kind}")),
            Format::Current => folder.join(format!("try-{number}.{kind}")),
        };
        // The claim of a try that never started is its result.
        let result = ["result", "claim"].map(file);
        let result = result.iter().find_map(|file| verdict(file, self.format));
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

        let log = self.logs.join(match number {
            1 => format!("{}.log", row.place),
            _ => format!("{}+try-{number}.log", row.place),
        });
        let parts = (self.log_bytes).map(|bytes| log::share_out(&log, &mut steps, bytes));
        let (preamble, ending) = parts.unwrap_or_default();
        let summary = (self.log_bytes).map(|bytes| log::whole(&file("summary"), bytes / 4));
        Leg {
            place: row.place.clone(),
            job: row.job.clone(),
            name: row.name.clone(),
            try_number: number,
            earlier_tries: Vec::new(),
            slurm_id: first_line(&file("id")).filter(|_| !self.is_local),
            nodes,
            gpus_per_node,
            is_kept: folder.join("leg.kept").exists(),
            submitted: modified(&file("id")).map(no_later),
            released: modified(&self.jobs.join(format!("{job}.go"))).map(no_later),
            started: modified(&file("claim"))
                .filter(|_| has_started)
                .map(no_later),
            result,
            summary: summary.unwrap_or_default(),
            preamble,
            ending,
            log_path: log.display().to_string(),
            steps,
        }
    }
}

pub(super) fn verdict(file: &Path, format: Format) -> Option<Verdict> {
    let line = first_line(file)?;
    let fields: Vec<&str> = line.split('\t').collect();
    // Since format 2, a cause stands before the reason.
    let reason = fields.get(if format == Format::First { 3 } else { 4 });
    Some(Verdict {
        state: State::named(fields.first()?)?,
        counts_as: State::named(fields.get(1)?)?,
        time: fields.get(2)?.parse().ok()?,
        is_timeout: format != Format::First && fields.get(3) == Some(&"time"),
        reason: log::plain(reason.unwrap_or(&"")),
    })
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
