//! The time limit. The script times `timeout-minutes` itself, so Slurm's limit is a little later.

use super::Job;
use super::names::has;
use super::runner::configured;
use super::sizes::Asked;
use crate::launch::{Need, Size};
use crate::site::JobSettings;

const GITHUB_DEFAULT: u64 = 360;
const TO_CLEAN_UP: u64 = 5;
const FOR_OTHER_STEPS: u64 = 30;

pub struct Time {
    pub minutes: Asked,
    /// How many of them a site's limit may cut off. Nobody chose a time that has `None`.
    pub spare: Option<u64>,
}

impl Time {
    fn exactly(minutes: Asked) -> Self {
        Self::with_spare(minutes, 0)
    }

    fn with_spare(minutes: Asked, spare: u64) -> Self {
        Self {
            minutes,
            spare: Some(spare),
        }
    }
}

pub fn time(job: &Job, defaults: &[&JobSettings]) -> Time {
    let time = |table: &JobSettings| configured(table, |table| table.time).map(Time::exactly);
    let from_labels = job.runner.label_settings.iter().copied().filter_map(time);
    let from_sruns = of_sruns(job).map(|it| Time::with_spare(it, FOR_OTHER_STEPS));
    let mut time = (job.runner.fixed(|table| table.time).map(Time::exactly))
        .or_else(|| declared(job).map(|it| Time::with_spare(it, TO_CLEAN_UP)))
        .or_else(|| (from_labels.chain(from_sruns)).max_by_key(|it| it.minutes.least))
        .or_else(|| defaults.iter().rev().copied().find_map(time))
        .unwrap_or_else(github_default);

    // A `--time` among the config's own flags replaces the line.
    let mut tables = defaults.iter().copied().chain(job.runner.own_tables());
    if tables.any(|table| has(table, "time")) {
        time.spare = Some(0);
    }
    time
}

fn github_default() -> Time {
    let minutes = Asked::new(
        Size::Known(GITHUB_DEFAULT + TO_CLEAN_UP),
        format!("GitHub's default, plus {TO_CLEAN_UP} to clean up"),
    );
    Time {
        minutes,
        spare: None,
    }
}

fn declared(job: &Job) -> Option<Asked> {
    let timeout = job.request.timeout_minutes?;
    let size = match timeout.as_text() {
        Some(text) => {
            let minutes = text
                .trim()
                .parse::<f64>()
                .ok()
                .filter(|minutes| *minutes > 0.0)?;
            Size::Known(minutes.min(u32::MAX.into()).ceil() as u64)
        }
        None => Size::Late(timeout.to_expr()),
    };
    Some(Asked {
        least: size.known().unwrap_or(GITHUB_DEFAULT) + TO_CLEAN_UP,
        size: size.plus(TO_CLEAN_UP),
        origin: format!("timeout-minutes, plus {TO_CLEAN_UP} to clean up"),
    })
}

/// A partition that such lines were written for may refuse GitHub's six hours.
fn of_sruns(job: &Job) -> Option<Asked> {
    let limits = job.demands.iter().filter_map(|demand| match demand.need {
        Need::Minutes(limit) => Some(limit),
        _ => None,
    });
    let total = limits.sum::<Option<u64>>().filter(|total| *total > 0)? + FOR_OTHER_STEPS;
    let origin = format!("srun --time, plus {FOR_OTHER_STEPS} for the other steps");
    (total < GITHUB_DEFAULT).then(|| Asked::new(Size::Known(total), origin))
}
