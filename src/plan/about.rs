//! A leg's `about`: its place in the workflow, and what the driver decides before it starts.

use super::call::{paths, reads};
use super::{Call, Function, Planner, table};
use crate::expand::{Caller, Job, Leg, Variables};
use crate::expr::{Expr, Template};

impl Planner<'_> {
    /// `body` is the leg's `job`, and `late` its sizing. They decide what it must be given.
    pub(super) fn about(&self, job: &Job, leg: &Leg, body: &[Call], late: &[Call]) -> Vec<Call> {
        let mut calls = Vec::new();
        for caller in &job.callers {
            calls.push(Call::new(Function::Job).word(&caller.id));
            calls.extend(needs(&caller.needs));
            calls.extend(hand_over(caller));
        }
        let reads_needs = [&calls, body, late].iter().any(|it| reads(it, "needs"));
        let is_alone_blind = reads_needs || reads(&calls, "matrix");

        calls.push(Call::new(Function::Job).words([&job.id.value, &job.folder, &leg.stem]));
        calls.extend(needs(&job.needs));
        if !job.indirect_needs.is_empty() {
            calls.push(Call::new(Function::IfSees).words(job.needs_of_condition()));
        }
        calls.extend(job.condition.iter().flat_map(Expr::clauses).map(clause));
        let strategy = &job.strategy;
        calls.extend(setting(Function::Matrix, &strategy.late_matrix));
        calls.extend(setting(Function::FailFast, &strategy.fail_fast));
        calls.extend(setting(Function::MaxParallel, &strategy.max_parallel));
        calls.extend(table::concurrency(
            Function::Concurrency,
            leg.concurrency.as_ref(),
        ));

        let mut top = vec![table::heading(Function::Workflow, self.workflow)];
        top.extend(table::state(Function::State, self.site));
        top.extend(is_alone_blind.then(|| Call::new(Function::NeedsARun)));
        if [&calls, body, late].into_iter().any(may_read_inputs) {
            let inputs = table::inputs(self.workflow);
            top.extend(inputs.map(|input| table::input(Function::Input, input)));
        }
        top.extend(self.vars_read_by(calls.iter().chain(body).chain(late)));
        top.extend(calls);
        top
    }

    /// A script that runs alone has no `jobs.sh` to give it these.
    fn vars_read_by<'c>(&self, calls: impl Iterator<Item = &'c Call>) -> Vec<Call> {
        if self.site.vars.is_empty() {
            return Vec::new();
        }
        let read: Vec<_> = paths(calls).filter(|path| path[0] == "vars").collect();
        let is_read = |name: &str| {
            let mut keys = read.iter().map(|path| path.get(1));
            keys.any(|key| key.is_none_or(|key| key.eq_ignore_ascii_case(name)))
        };
        let vars = self.site.vars.iter().filter(|(name, _)| is_read(name));
        vars.map(|(name, value)| Call::new(Function::Var).words([name, value]))
            .collect()
    }
}

/// Gives a called workflow its inputs and secrets.
pub fn hand_over(caller: &Caller) -> Vec<Call> {
    let inputs = caller.inputs.iter().map(|input| {
        let known = input.value.as_text().map(Template::literal);
        Call::new(Function::With)
            .words([input.name.as_str(), input.kind.name()])
            .word(known.as_ref().unwrap_or(&input.value))
    });
    let call = Call::new(Function::Call)
        .word(&caller.uses)
        .flag_if(caller.secrets.is_none(), "--inherit-secrets");
    let secrets = caller.secrets.iter().flat_map(secrets);
    inputs.chain(secrets).chain([call]).collect()
}

pub fn secrets(given: &Variables) -> impl Iterator<Item = Call> {
    given
        .iter()
        .map(|(name, value)| Call::new(Function::Secret).word(name).word(value))
}

pub fn setting(function: Function, value: &Option<Template>) -> Option<Call> {
    Some(Call::new(function).word(value.as_ref()?))
}

fn needs(ids: &[String]) -> Option<Call> {
    (!ids.is_empty()).then(|| Call::new(Function::Needs).words(ids))
}

/// A guard reads only what is known on submitting, and `FORCE=1` takes it as true.
fn clause(clause: &Expr) -> Call {
    let paths = clause.paths();
    let is_frozen = |path: &Vec<&str>| matches!(path[0], "github" | "vars" | "inputs");
    let is_guard = !paths.is_empty() && paths.iter().all(is_frozen) && !clause.uses_status();
    Call::new(Function::If)
        .flag_if(is_guard, "--guard")
        .word(clause)
}

/// Inputs are also in the event's payload, which a step can read as a file.
fn may_read_inputs(calls: &[Call]) -> bool {
    let mut words = calls.iter().flat_map(Call::all_words);
    words.any(|word| {
        let in_payload = |path: Vec<&str>| match path[..] {
            ["inputs", ..] | ["github"] | ["github", "event" | "event_path"] => true,
            ["github", "event", key, ..] => key.eq_ignore_ascii_case("inputs"),
            _ => false,
        };
        word.mentions("GITHUB_EVENT_PATH")
            || word.expressions().flat_map(Expr::paths).any(in_payload)
    })
}
