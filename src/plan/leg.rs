//! One leg: its allocation, and the calls of its `job`.

use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};

use super::about::{hand_over, secrets, setting};
use super::account::{self, Conduct};
use super::call::{paths, push_paragraph, reads};
use super::container::container;
use super::resources::{Request, resources};
use super::steps::{Steps, output_calls};
use super::{
    Call, Function, LegPlan, Planner, Resources, Script, Srun, devices, facts, features,
    job_outputs, outputs, table,
};
use crate::actions;
use crate::diagnostic::{Code, Diagnostic};
use crate::expand::{Caller, Definition, Job, Leg, Outputs, Runner, Work};
use crate::launch::around;

impl Planner<'_> {
    pub(super) fn leg(&mut self, job: &Job, leg: &Leg) -> LegPlan {
        let (body, late, mut script) = match &leg.work {
            Work::Steps(runner) => {
                let (body, late, script) = self.script(job, leg, runner);
                (body, late, Some(script))
            }
            Work::Call(caller) => (call_body(caller), Vec::new(), None),
            Work::Never => (vec![Call::new(Function::Nothing)], Vec::new(), None),
        };
        let is_late = !late.is_empty() || waits_for_needs(job, leg);
        let mut about = self.about(job, leg, &body, &late);
        about.extend(late);
        if let Some(script) = &mut script {
            features::complete(
                &mut script.features,
                &about,
                &body,
                script.container.is_some(),
            );
            script.facts = facts::of(&script.features, &about, &body);
        }

        let extension = if script.is_some() { "sbatch" } else { "sh" };
        LegPlan {
            name: leg.name.clone(),
            file: format!("{}/{}.{extension}", job.folder, leg.stem),
            secrets: secrets_of_run(job, leg, &body),
            about,
            job: body,
            script,
            is_late,
        }
    }

    /// The calls of `job`, those by which the driver sizes the leg, and the rest of its script.
    fn script(
        &mut self,
        job: &Job,
        leg: &Leg,
        runner: &Rc<Runner>,
    ) -> (Vec<Call>, Vec<Call>, Script) {
        self.check_outputs(job, runner);
        let name = format!("{}/{}", self.workflow.id, job.folder);
        let mut steps = Steps::plan(runner, &name, self);
        let title = format!("{name}/{}", leg.stem);
        let in_container = runner.container.iter().flat_map(around::of_container);
        steps.demands.extend(in_container);
        steps
            .demands
            .extend(around::of_name(&title, runner.labels.span));
        let container = runner.container.as_ref();
        let container =
            container.and_then(|field| self::container(field, self.site, self.diagnostics));
        let request = Request {
            site: self.site,
            job: &name,
            labels: &runner.labels.known,
            late_labels: &runner.labels.late,
            unseen_label: None,
            image: container.as_ref().map(|it| it.written_image.as_str()),
            span: runner.labels.span,
            container_gpus: container.as_ref().and_then(|it| it.gpus),
            timeout_minutes: runner.timeout.as_ref(),
            demands: &steps.demands,
        };
        let resources = resources(&request, self.diagnostics);
        self.warn_of_labels(&runner.labels, &request, &resources);
        devices::check(runner, &resources, request.job, self.diagnostics);
        let (mut late, by_late_label) = self.late_labels(&runner.labels, &request, &resources);
        late.extend(
            resources
                .late
                .iter()
                .map(|flag| Call::new(Function::Sbatch).word(flag)),
        );

        let mirrors = match actions::reads_mirrors(&steps.features) {
            true => self.site.repositories.clone(),
            false => IndexMap::new(),
        };
        let conduct = Conduct::of(runner, &steps, &resources);
        conduct.report(job, self.site, self.diagnostics);
        let mut body = surroundings(runner, &resources, &steps, &conduct, &mirrors);
        let own_settings = account::own_settings(&conduct);
        let mut features = steps.features;
        if let Some(container) = &container {
            push_paragraph(&mut body, container.calls.iter().cloned());
            features.extend(&container.features);
        }
        body.extend(own_settings);
        body.extend(steps.calls);
        let when_pulling = |text| Call::new(Function::WhenPulling).document("PULL", text);
        push_paragraph(&mut body, resources.pull.iter().map(when_pulling));
        push_paragraph(&mut body, output_calls(&runner.outputs, 0));
        if let Some(given) = runner.secrets.as_ref().filter(|_| reads(&body, "secrets")) {
            body.splice(
                0..0,
                secrets(given).chain([Call::new(Function::PassSecrets)]),
            );
        }
        if paths(&body).any(|path| reads_definition(&path)) {
            body.insert(0, defined_in(&runner.definition));
        }
        self.refuse_unreachable_matrix(job, runner, &body);

        let script = Script {
            job_name: self.job_name(job, leg),
            runner: Rc::clone(runner),
            resources,
            by_late_label,
            container,
            mirrors,
            features,
            facts: Vec::new(),
            checks_left_out: steps.checks_left_out,
        };
        (body, late, script)
    }

    /// An output of the job that nothing can read may stay empty.
    fn check_outputs(&mut self, job: &Job, runner: &Runner) {
        let is_read = !runner.outputs.is_empty() && job_outputs::have_reader(job, self.workflow);
        let none = Outputs::new();
        let read = if is_read { &runner.outputs } else { &none };
        outputs::check_steps(&runner.steps, read, self.diagnostics);
    }

    fn job_name(&self, job: &Job, leg: &Leg) -> String {
        let name = format!("{}.{}", self.workflow.id, job.folder);
        match leg.stem == job.folder {
            true => name,
            false => format!("{name}.{}", leg.stem),
        }
    }

    /// A matrix that was expanded at build time is not a context at run time.
    fn refuse_unreachable_matrix(&mut self, job: &Job, runner: &Runner, body: &[Call]) {
        if job.strategy.late_matrix.is_none() && reads(body, "matrix") {
            let message = "an action of this job reads a matrix value that comes from `inputs`";
            let span = runner.steps.first().map_or(job.id.span, |step| step.span);
            let error = Diagnostic::new(Code::LateKey, message).at(span);
            self.diagnostics
                .push(error.help("hand the value to the action under `with`"));
        }
    }
}

/// What comes before the first step.
fn surroundings(
    runner: &Runner,
    resources: &Resources,
    steps: &Steps,
    conduct: &Conduct,
    mirrors: &IndexMap<String, String>,
) -> Vec<Call> {
    let mut calls = Vec::new();
    calls.extend(setting(Function::Timeout, &runner.timeout));
    calls.extend(setting(
        Function::ContinueOnError,
        &runner.continue_on_error,
    ));
    if !resources.modules.is_empty() {
        calls.push(Call::new(Function::Modules).words(&resources.modules));
    }
    if resources.has_private_home {
        calls.push(Call::new(Function::PrivateHome));
    }
    for (name, value) in &resources.env {
        calls.push(Call::new(Function::SiteEnv).words([name, value]));
    }
    for text in &resources.setup {
        calls.push(Call::new(Function::Setup).document("SETUP", text));
    }
    if steps.uses_conda || resources.conda.is_some() || account::changes_conda(conduct) {
        calls.push(Call::new(Function::Conda).words(&resources.conda));
    }
    if resources.is_offline {
        calls.push(Call::new(Function::Offline).flag_if(!resources.pull.is_empty(), "--models"));
    }
    calls.extend(conduct.python_check());
    if let Some(srun) = resources.srun {
        calls.push(Call::new(Function::Srun).flag_if(srun == Srun::Queues, "--queue"));
    }
    calls.extend(
        resources
            .uses_each_node
            .then(|| Call::new(Function::EachNode)),
    );
    calls.extend(resources.uses_sudo.then(|| Call::new(Function::Sudo)));
    for (name, place) in mirrors {
        calls.push(Call::new(Function::Mirror).words([name, place]));
    }
    for (name, value) in &runner.env {
        calls.push(Call::new(Function::Env).word(name).word(value));
    }
    calls
}

fn reads_definition(path: &[&str]) -> bool {
    match path {
        ["job"] => true,
        ["job", key, ..] => key.to_lowercase().starts_with("workflow_"),
        _ => false,
    }
}

fn defined_in(definition: &Definition) -> Call {
    let other = definition.repository.iter();
    Call::new(Function::DefinedIn)
        .word(&definition.path)
        .words(other.flat_map(|it| [&it.name, &it.git_ref, &it.commit]))
}

fn call_body(caller: &Caller) -> Vec<Call> {
    let mut calls = hand_over(caller);
    calls.extend(table::concurrency(
        Function::Concurrency,
        caller.concurrency.as_ref(),
    ));
    calls.extend(output_calls(&caller.outputs, 0).map(|call| Call {
        function: Function::CallOutput,
        ..call
    }));
    calls
}

/// Whether the driver has something to decide before Slurm may hold the leg in its queue.
fn waits_for_needs(job: &Job, leg: &Leg) -> bool {
    let limit = job.strategy.max_parallel.as_ref();
    let is_own_late = match &leg.work {
        Work::Steps(_) => false,
        Work::Call(caller) => caller.concurrency.is_some(),
        Work::Never => true,
    };
    is_own_late
        || leg.concurrency.is_some()
        || job.strategy.late_matrix.is_some()
        || limit.is_some_and(|limit| limit.as_text().is_none())
}

/// Behind a call that names its secrets, `secrets` is the call's, and the caller reads the run's.
fn secrets_of_run(job: &Job, leg: &Leg, body: &[Call]) -> Vec<String> {
    if job.callers.iter().any(|caller| caller.secrets.is_some()) {
        return Vec::new();
    }
    let has_own = matches!(&leg.work, Work::Steps(runner) if runner.secrets.is_some());
    let calls = body
        .iter()
        .filter(|call| !has_own || call.function == Function::Secret);
    let names = paths(calls).filter_map(|path| match path[..] {
        ["secrets", name] => Some(name.to_uppercase()),
        _ => None,
    });
    names.collect::<IndexSet<_>>().into_iter().collect()
}
