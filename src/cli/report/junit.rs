//! The latest attempt as JUnit XML: the workflow is a suite, and each leg is a test case.

use minijinja::value::Serde;
use minijinja::{Value, context};

use super::render::fill;
use crate::cli::store::{Leg, Run, State};

pub fn render(run: &Run) -> String {
    let attempt = run.latest();
    let legs = attempt.legs.iter().map(|leg| run.origin(attempt, leg).1);
    let count = |element| {
        legs.clone()
            .filter(|it| outcome(it) == Some(element))
            .count()
    };
    let values = context! {
        id => run.id,
        workflow => &run.workflow,
        attempt => attempt.number,
        facts => Serde(run.facts()),
        started => attempt.started,
        seconds => attempt.end(run.now).saturating_sub(attempt.started),
        failures => count("failure"),
        errors => count("error"),
        skipped => count("skipped"),
        cases => Value::from_iter(legs.clone().map(|leg| case(leg, run.now))),
    };
    fill("junit.xml", values)
}

/// The element that says why a case did not pass. An unfinished run must not look green.
fn outcome(leg: &Leg) -> Option<&'static str> {
    match leg.result.as_ref().map(|it| (it.state, it.counts_as)) {
        Some((State::Skipped, _)) => Some("skipped"),
        Some((_, State::Success)) => None,
        Some((State::Failure, _)) => Some("failure"),
        _ => Some("error"),
    }
}

fn case(leg: &Leg, now: u64) -> Value {
    let steps = leg.steps.iter().map(|step| {
        context! { title => &step.title, state => step.state.name(), log => Serde(&step.log) }
    });
    context! {
        job => &leg.job,
        title => leg.title(),
        seconds => leg.seconds_run(now).unwrap_or(0),
        outcome => outcome(leg),
        state => leg.state().name(),
        reason => leg.result.as_ref().map_or("it has not ended", |it| &it.reason),
        preamble => Serde(&leg.preamble),
        ending => Serde(&leg.ending),
        steps => Value::from_iter(steps),
    }
}
