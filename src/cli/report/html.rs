//! A run as one page, which has no script and loads nothing.

use minijinja::value::Serde;
use minijinja::{Value, context};

use super::failure::{end_of_failed_step, has_failed};
use super::render::fill;
use super::timeline::Timeline;
use crate::cli::counted;
use crate::cli::store::{Artifact, Attempt, Leg, Run, State, Step};

pub fn render(run: &Run, artifacts: &[Artifact]) -> String {
    let failed = run.latest().legs.iter().filter(|leg| has_failed(leg));
    let attempts = run.attempts.iter().rev().map(|it| attempt(run, it));
    let values = context! {
        id => run.id,
        workflow => &run.workflow,
        is_local => run.is_local,
        facts => Serde(run.facts()),
        now => run.now,
        gpu_hours => run.gpu_hours(),
        failures => Value::from_iter(failed.map(|leg| failure(run, leg))),
        artifacts => Serde(artifacts),
        attempts => Value::from_iter(attempts),
    };
    fill("page.html", values)
}

fn failure(run: &Run, leg: &Leg) -> Value {
    let (origin, record) = run.origin(run.latest(), leg);
    context! {
        title => leg.title(),
        anchor => anchor(origin, record),
        state => leg.state().name(),
        reason => reason(leg),
        lines => end_of_failed_step(record),
    }
}

/// The id of a try's details, if it has any.
fn anchor(attempt: &Attempt, leg: &Leg) -> Option<String> {
    let mut anchor = format!("{}-{}", attempt.number, leg.place.replace(['/', '%'], "~"));
    if leg.try_number > 1 {
        anchor += &format!("~~{}", leg.try_number);
    }
    (leg.started.is_some() || !leg.preamble.head.is_empty()).then_some(anchor)
}

fn attempt(run: &Run, attempt: &Attempt) -> Value {
    let timeline = Timeline::of(attempt, run.now);
    let count = |state: State| {
        let count = attempt.legs.iter().filter(|it| it.state() == state).count();
        (count > 0).then(|| context! { count, state => state.name() })
    };
    let legs = attempt.legs.iter().flat_map(Leg::tries);
    let legs = legs.map(|it| leg(run, attempt, it, &timeline));
    context! {
        number => attempt.number,
        state => attempt.state().name(),
        result => run.result_of(attempt),
        is_over => attempt.result.is_some(),
        started => attempt.started,
        seconds => attempt.end(run.now).saturating_sub(attempt.started),
        counts => Value::from_iter(State::ALL.into_iter().filter_map(count)),
        marks => Serde(timeline.marks()),
        legs => Value::from_iter(legs),
    }
}

fn leg(run: &Run, attempt: &Attempt, leg: &Leg, timeline: &Timeline) -> Value {
    let (origin, record) = run.origin(attempt, leg);
    let mut title = leg.title();
    if record.try_number > 1 {
        title += &format!(", try {}", record.try_number);
    }
    let steps = leg.steps.iter().map(|it| step(it, run.now));
    context! {
        title,
        anchor => anchor(origin, record),
        state => leg.state().name(),
        reason => reason(leg),
        kept_from => leg.is_kept.then_some(origin.number),
        slurm_id => leg.slurm_id.as_deref(),
        size => size(leg).filter(|_| !run.is_local),
        queued => record.queueing(run.now).map(|(from, until)| until - from),
        seconds => record.seconds_run(run.now),
        gpu_hours => run.gpu_hours_of(leg),
        bars => Serde(timeline.bars(leg)),
        summary => Serde(&leg.summary),
        log_path => &leg.log_path,
        preamble => Serde(&leg.preamble),
        ending => Serde(&leg.ending),
        steps => Value::from_iter(steps),
    }
}

fn step(step: &Step, now: u64) -> Value {
    context! {
        title => &step.title,
        state => step.state.name(),
        is_inner => step.depth > 0,
        seconds => step.ended.unwrap_or(now).saturating_sub(step.started),
        log => Serde(&step.log),
    }
}

fn reason(leg: &Leg) -> &str {
    match (&leg.result, leg.steps.last()) {
        (Some(result), _) => &result.reason,
        (None, Some(step)) => &step.title,
        (None, None) if leg.started.is_some() => "setting up",
        (None, None) if leg.released.is_none() => "waiting for the jobs that it needs",
        (None, None) if leg.submitted.is_none() => "not submitted yet",
        (None, None) => "queued",
    }
}

fn size(leg: &Leg) -> Option<String> {
    let gpus = counted(leg.gpus_per_node as usize, "GPU");
    match (leg.nodes, leg.gpus_per_node) {
        (1, 0) => None,
        (1, _) => Some(gpus),
        (nodes, 0) => Some(format!("{nodes} nodes")),
        (nodes, _) => Some(format!("{nodes} × {gpus}")),
    }
}
