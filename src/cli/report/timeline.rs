//! Lays an attempt's times out along one axis, in percent of its width.

use serde::Serialize;

use crate::cli::store::{Attempt, Leg, State};
use crate::cli::words::duration;

/// Seconds between two marks of the axis.
const INTERVALS: [u64; 16] = [
    1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 43200,
];
const MOST_MARKS: u64 = 6;

pub struct Timeline {
    start: u64,
    seconds: u64,
    now: u64,
}

#[derive(Serialize)]
pub struct Mark {
    left: String,
    label: String,
}

#[derive(Serialize)]
pub struct Bar {
    /// `waiting`, `queued`, `overhead`, or a step's state.
    kind: &'static str,
    left: String,
    width: String,
    label: String,
    seconds: u64,
}

impl Timeline {
    pub fn of(attempt: &Attempt, now: u64) -> Self {
        let ends = attempt.legs.iter().map(|leg| leg.end(now));
        let end = ends.fold(attempt.end(now), u64::max);
        Self {
            start: attempt.started,
            seconds: end.saturating_sub(attempt.started).max(1),
            now,
        }
    }

    pub fn marks(&self) -> Vec<Mark> {
        let least = self.seconds.div_ceil(MOST_MARKS);
        let fitting = INTERVALS.into_iter().find(|interval| *interval >= least);
        let interval = fitting.unwrap_or(least.div_ceil(86400) * 86400);
        let mark = |offset| Mark {
            left: self.percent(offset),
            label: duration(offset),
        };
        // The last label needs room to its right.
        let offsets = (0..self.seconds - self.seconds / 12).step_by(interval as usize);
        offsets.map(mark).collect()
    }

    /// Later bars lie over earlier ones.
    pub fn bars(&self, leg: &Leg) -> Vec<Bar> {
        let end = leg.end(self.now);
        let queueing = leg.queueing(self.now);
        let mut bars = Vec::new();
        if let Some(submitted) = leg.submitted {
            let until = queueing.map_or(leg.started.unwrap_or(end), |(from, _)| from);
            bars.push(self.bar("waiting", "waiting for other jobs", submitted, until));
        }
        bars.extend(queueing.map(|(from, until)| self.bar("queued", "queued", from, until)));
        bars.retain(|bar| bar.seconds > 0);
        if let Some(started) = leg.started {
            bars.push(self.bar("overhead", "setting up or cleaning up", started, end));
        }

        let steps = leg.steps.iter();
        let steps = steps.filter(|step| step.depth == 0 && step.state != State::Skipped);
        bars.extend(steps.map(|step| {
            let ended = step.ended.unwrap_or(end);
            self.bar(step.state.name(), &step.title, step.started, ended)
        }));
        bars
    }

    fn bar(&self, kind: &'static str, label: &str, from: u64, until: u64) -> Bar {
        let offset = |time: u64| time.saturating_sub(self.start).min(self.seconds);
        Bar {
            kind,
            left: self.percent(offset(from)),
            width: self.percent(offset(until).saturating_sub(offset(from))),
            label: label.to_owned(),
            seconds: until.saturating_sub(from),
        }
    }

    fn percent(&self, seconds: u64) -> String {
        format!("{:.2}%", seconds as f64 * 100.0 / self.seconds as f64)
    }
}
