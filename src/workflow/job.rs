//! `jobs`: each job, whether it has steps or calls a workflow.

use indexmap::IndexMap;

use super::model::{Call, CallSecrets, Job, JobBody, StepsJob};
use super::needs::JobNeeds;
use super::reader::{Reader, Record};
use super::scope::Scope;
use super::shape::{self, Shape};
use super::steps::StepOwner;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Spanned;
use crate::yaml::{Content, Node};

const MAX_JOBS: usize = 1000;

const COMMON_KEYS: &[&str] = &[
    "name",
    "needs",
    "if",
    "strategy",
    "concurrency",
    "permissions",
];

const STEPS_JOB_KEYS: &[&str] = &[
    "runs-on",
    "steps",
    "env",
    "defaults",
    "container",
    "services",
    "environment",
    "timeout-minutes",
    "cancel-timeout-minutes",
    "continue-on-error",
    "outputs",
    "snapshot",
];

const CALL_KEYS: &[&str] = &["uses", "with", "secrets"];

/// Keys that GitHub honours and a cluster cannot, with the reason.
const LEFT_OUT: &[(&str, &str)] = &[
    (
        "snapshot",
        "it saves an image of a runner that GitHub hosts",
    ),
    (
        "cancel-timeout-minutes",
        "Slurm decides how long a cancelled job has to clean up",
    ),
];

type JobEntry<'n> = (Spanned<String>, &'n Node);

impl Reader<'_> {
    pub fn job_entries<'n>(&mut self, node: &'n Node) -> Option<Vec<JobEntry<'n>>> {
        if matches!(&node.content, Content::Mapping(pairs) if pairs.is_empty()) {
            return self.wrong_type(node, "at least one job");
        }
        let entries = self.named_entries(node)?;
        if let Some((id, _)) = entries.get(MAX_JOBS) {
            let message = format!("the workflow has more than {MAX_JOBS} jobs");
            let error = Diagnostic::new(Code::TooManyJobs, message).at(id.span);
            self.report(error.help("split it into several workflows"));
            return None;
        }
        Some(entries)
    }

    /// The sound jobs, and the ids of the others.
    pub fn jobs(&mut self, entries: &[JobEntry]) -> (IndexMap<String, Job>, Vec<String>) {
        let mut graph = Vec::new();
        let mut read = Vec::new();
        for (id, node) in entries {
            let errors_before = self.errors();
            let start = self.position();
            self.check_id(id);
            let mut record = self.open_record(node, "a job");
            let needs = record
                .as_ref()
                .and_then(|record| self.optional(record, "needs", Self::names));
            let job = record.as_mut().and_then(|record| self.job(id, record));
            read.push(job.filter(|_| self.errors() == errors_before));
            let reports = start..self.position();
            self.reports_of_jobs.insert(id.value.clone(), reports);
            graph.push(JobNeeds {
                id: &id.value,
                needs: needs.unwrap_or_default(),
            });
        }

        let mut jobs = IndexMap::new();
        let mut broken = Vec::new();
        for (((id, _), job), needs) in entries.iter().zip(read).zip(self.resolve_needs(&graph)) {
            if let (Some(job), Some(needs)) = (job, needs) {
                jobs.insert(id.value.clone(), Job { needs, ..job });
            } else {
                broken.push(id.value.clone());
            }
        }
        (jobs, broken)
    }

    /// The rule for the ids of jobs and of steps.
    pub fn check_id(&mut self, id: &Spanned<String>) {
        let text = &id.value;
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
        let help = if !text.chars().all(is_allowed) {
            "use only letters, digits, `_` and `-`"
        } else if !text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
            "start it with a letter or `_`"
        } else if text.starts_with("__") {
            "GitHub keeps ids that start with `__` for itself"
        } else if text.len() >= 100 {
            "keep it under 100 characters"
        } else {
            return;
        };
        let error = Diagnostic::new(Code::InvalidId, format!("`{text}` is not a valid id"));
        self.report(error.at(id.span).help(help));
    }

    /// Everything but `needs`, which takes all the jobs to resolve.
    fn job(&mut self, id: &Spanned<String>, record: &mut Record) -> Option<Job> {
        let is_call = record.get("uses").is_some() && record.get("runs-on").is_none();
        let (what, own_keys) = if is_call {
            ("a job that calls a workflow", CALL_KEYS)
        } else {
            ("a job with steps", STEPS_JOB_KEYS)
        };
        self.restrict(record, what, &[COMMON_KEYS, own_keys].concat());

        // Folders and Slurm jobs are named after the id, so the name is only checked.
        self.optional_text(record, "name", Scope::LEG);
        self.optional(record, "permissions", Self::permissions);
        let condition = self.optional_condition(record, "if", Scope::JOB_IF);
        let strategy = self.optional_field(record, "strategy", &shape::STRATEGY, Scope::STRATEGY);
        let concurrency = self.concurrency(record, Scope::LEG);
        let body = if is_call {
            JobBody::Call(self.call(record)?)
        } else {
            JobBody::Steps(Box::new(self.steps_job(record)?))
        };
        Some(Job {
            id: id.clone(),
            needs: Vec::new(),
            condition,
            strategy,
            concurrency,
            body,
        })
    }

    fn steps_job(&mut self, record: &Record) -> Option<StepsJob> {
        for (key, reason) in LEFT_OUT {
            if let Some(span) = record.key_span(key) {
                let message = format!("`{key}` is left out: {reason}");
                let warning = Diagnostic::new(Code::KeyLeftOut, message).at(span);
                self.report(warning.help("the job runs as it would without this key"));
            }
        }
        let runs_on = self.required(record, "runs-on", |reader, node| {
            reader.field(node, &shape::RUNS_ON, Scope::LEG)
        });
        let mut per_leg = |key, shape| self.optional_field(record, key, shape, Scope::LEG);
        Some(StepsJob {
            container: per_leg("container", &shape::CONTAINER),
            services: per_leg("services", &shape::SERVICES),
            environment: per_leg("environment", &shape::ENVIRONMENT),
            timeout_minutes: per_leg("timeout-minutes", &Shape::Number),
            continue_on_error: per_leg("continue-on-error", &Shape::Boolean),
            env: self.optional_field(record, "env", &shape::VARIABLES, Scope::LEG_WITH_SECRETS),
            defaults: self.run_defaults(record, Scope::JOB_DEFAULTS),
            outputs: self.declarations(record, "outputs", |reader, name, node| {
                Some((name.value, reader.text(node, Scope::ON_RUNNER)?))
            }),
            steps: record
                .get("steps")
                .and_then(|node| self.steps(node, StepOwner::Job))
                .unwrap_or_default(),
            runs_on: runs_on?,
        })
    }

    fn call(&mut self, record: &Record) -> Option<Call> {
        let uses = self.required(record, "uses", Self::name);
        let with = self.declarations(record, "with", |reader, name, node| {
            Some((name, reader.field(node, &Shape::Scalar, Scope::LEG)?))
        });
        let secrets = match record.get("secrets") {
            Some(node) if matches!(node.content, Content::Scalar(_)) => {
                self.one_of(node, "value", &["inherit"])?;
                CallSecrets::Inherit
            }
            _ => CallSecrets::Named(self.declarations(record, "secrets", |reader, name, node| {
                Some((name, reader.text(node, Scope::LEG_WITH_SECRETS)?))
            })),
        };
        Some(Call {
            uses: uses?,
            with,
            secrets,
        })
    }
}
