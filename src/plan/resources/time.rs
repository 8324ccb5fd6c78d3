//! The time limit. The script times `timeout-minutes` itself, so Slurm's limit is a little later.

use super::runner::configured;
use super::sizes::Asked;
use super::{Directive, Job};
use crate::launch::{Need, Size};
use crate::site::JobSettings;

const GITHUB_DEFAULT: u64 = 360;
const TO_CLEAN_UP: u64 = 5;
const FOR_OTHER_STEPS: u64 = 30;

pub fn minutes(job: &Job, defaults: &[&JobSettings]) -> Asked {
    let time = |table: &JobSettings| configured(table, |table| table.time);
    let from_labels = job.runner.label_settings.iter().copied().filter_map(time);
    let default = Size::Known(GITHUB_DEFAULT + TO_CLEAN_UP);
    (job.runner.fixed(|table| table.time))
        .or_else(|| declared(job))
        .or_else(|| {
            from_labels
                .chain(of_sruns(job))
                .max_by_key(|asked| asked.least)
        })
        .or_else(|| defaults.iter().rev().copied().find_map(time))
        .unwrap_or_else(|| {
            Asked::new(
                default,
                format!("GitHub's default, plus {TO_CLEAN_UP} to clean up"),
            )
        })
}

/// The fewest minutes that `make` may cut the header's time to, so that it fits a limit.
pub fn least_minutes(directives: &[Directive]) -> u64 {
    let least = |time: &Directive| {
        let minutes = u64::from(crate::site::minutes_of(time.flag.strip_prefix("--time=")?)?);
        Some(match time.origin.as_str() {
            origin if origin.starts_with("GitHub's") || origin.ends_with("real value") => 0,
            origin if origin.starts_with("timeout-minutes") => minutes - TO_CLEAN_UP,
            _ => minutes,
        })
    };
    directives.iter().find_map(least).unwrap_or_default()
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
