//! The calls that describe a workflow: all of `jobs.sh`, and the top of each script's `about`.

use indexmap::IndexSet;

use super::call::push_paragraph;
use super::{Call, Function, JobPlan, LegPlan};
use crate::expand::{Concurrency, Workflow};
use crate::site::Site;
use crate::workflow::{Cron, Event, Input, InputKind};

/// The layout of a run, which the driver and the scripts must agree on.
pub const FORMAT: u64 = 2;

const PREFERRED_EVENTS: [&str; 3] = ["workflow_dispatch", "push", "pull_request"];

pub fn table(workflow: &Workflow, site: &Site, jobs: &[JobPlan]) -> Vec<Call> {
    let mut calls = vec![Call::new(Function::FormatRow).word(FORMAT.to_string())];
    let config = site.other_name.as_ref();
    calls.extend(config.map(|name| Call::new(Function::ConfigRow).word(name)));
    calls.push(heading(Function::WorkflowRow, workflow));
    calls.extend(state(Function::StateRow, site));
    let team = site.share_with.as_ref();
    calls.extend(team.map(|group| Call::new(Function::ShareRow).word(group)));
    calls.extend(
        site.vars
            .iter()
            .map(|(name, value)| Call::new(Function::VarRow).words([name, value])),
    );
    calls.extend(workflow.events.iter().map(event));
    calls.extend(schedules(workflow, site, jobs));
    calls.extend(inputs(workflow).map(|it| input(Function::InputRow, it)));
    calls.extend(concurrency(
        Function::ConcurrencyRow,
        workflow.concurrency.as_ref(),
    ));
    for job in jobs {
        let legs = job.legs.iter().map(leg_row);
        push_paragraph(&mut calls, [job_row(job)].into_iter().chain(legs));
    }
    calls
}

pub fn heading(function: Function, workflow: &Workflow) -> Call {
    let names: Vec<&str> = workflow.events.iter().map(|it| it.name.as_str()).collect();
    let preferred = PREFERRED_EVENTS.into_iter().find(|it| names.contains(it));
    let event = preferred.or(names.first().copied()).unwrap_or_default();
    Call::new(function).words([&workflow.id, &workflow.name, &workflow.path, event])
}

pub fn state(function: Function, site: &Site) -> Option<Call> {
    Some(Call::new(function).word(site.state.as_ref()?))
}

pub fn inputs(workflow: &Workflow) -> impl Iterator<Item = &Input> {
    let events = workflow.events.iter();
    let dispatch = events.filter(|event| event.name == "workflow_dispatch");
    dispatch.flat_map(|event| &event.inputs)
}

pub fn input(function: Function, input: &Input) -> Call {
    let default = input.default.as_ref().and_then(|it| it.value.as_value());
    let choices = match &input.kind {
        InputKind::Choice(choices) => choices.as_slice(),
        _ => &[],
    };
    Call::new(function)
        .words([input.name.value.as_str(), input.kind.name()])
        .flag_if(input.required, "--required")
        .options("--default", default.map(|value| value.to_text()))
        .options("--choice", choices)
}

pub fn concurrency(function: Function, given: Option<&Concurrency>) -> Option<Call> {
    Some(
        Call::new(function)
            .word(&given?.group)
            .words(&given?.cancel),
    )
}

fn event(event: &Event) -> Call {
    let filters = event.filters.iter().flat_map(|(filter, patterns)| {
        patterns
            .iter()
            .map(move |pattern| format!("{filter}={pattern}"))
    });
    Call::new(Function::EventRow)
        .word(&event.name)
        .words(filters)
}

fn schedules(workflow: &Workflow, site: &Site, jobs: &[JobPlan]) -> Vec<Call> {
    let row = |cron: &Cron| {
        Call::new(Function::ScheduleRow)
            .words([&cron.written, cron.plain.as_deref().unwrap_or("never")])
            .words(submitter_flags(site, jobs))
    };
    let crons = workflow.events.iter().flat_map(|event| &event.schedules);
    crons.map(row).collect()
}

/// For scrontab's own job, which only submits the run.
fn submitter_flags(site: &Site, jobs: &[JobPlan]) -> Vec<String> {
    let scripts = jobs
        .iter()
        .flat_map(|job| &job.legs)
        .flat_map(|leg| &leg.script);
    let mut directives = scripts.flat_map(|script| &script.resources.directives);
    let account_of_a_job = directives.find_map(|it| it.flag.strip_prefix("--account="));
    let defaults = &site.defaults;
    let flags = [
        ("partition", defaults.partition.as_deref()),
        ("account", defaults.account.as_deref().or(account_of_a_job)),
        ("qos", defaults.qos.as_deref()),
        // Some sites refuse `--mem`, and others give a whole node to a job without it.
        ("mem", defaults.mem.as_ref().map(|_| "1G")),
    ];
    let flag = |(name, value): (&str, Option<&str>)| Some(format!("--{name}={}", value?));
    flags.into_iter().filter_map(flag).collect()
}

fn job_row(job: &JobPlan) -> Call {
    let secrets: IndexSet<&String> = job.legs.iter().flat_map(|leg| &leg.secrets).collect();
    Call::new(Function::JobRow)
        .words([&job.path, &job.folder])
        .options("--needs", &job.needs)
        .options("--secret", secrets)
        .options("--max-parallel", job.max_parallel.map(|it| it.to_string()))
        .flag_if(job.is_call, "--call")
        .flag_if(job.legs.iter().any(|leg| leg.is_late), "--late")
        .options("--left-out", &job.left_out)
        .options("--if", job.condition.as_ref().map(|leg| &leg.file))
        .flag_if(job.is_broken, "--broken")
}

fn leg_row(leg: &LegPlan) -> Call {
    let row = Call::new(Function::LegRow).words([&leg.name, &leg.file]);
    let Some(script) = &leg.script else {
        return row;
    };
    let (resources, container) = (&script.resources, script.container.as_ref());
    let above = |count: u64, default| (count > default).then(|| count.to_string());
    let needs_slurm = resources.needs_slurm || container.is_some_and(|it| it.needs_slurm);
    row.options("--gpus", above(resources.gpus, 0))
        .options("--nodes", above(resources.nodes, 1))
        .options("--retries", above(resources.retries.into(), 0))
        .options(
            "--spare-minutes",
            resources.spare_minutes.map(|it| it.to_string()),
        )
        .options("--checks-left-out", above(script.checks_left_out, 0))
        .flag_if(
            script.has_late_label() && resources.chooses_nodes,
            "--chooses-nodes",
        )
        .flag_if(needs_slurm, "--needs-slurm")
        .flag_if(container.is_some(), "--pulls")
        .flag_if(resources.is_offline, "--offline")
}
