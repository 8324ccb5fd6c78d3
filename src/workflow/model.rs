//! Workflows and action files, typed and validated, with nothing expanded yet.

use std::ops::Range;

use indexmap::IndexMap;

use super::Data;
use super::cron::Cron;
use crate::expr::{Expr, Template};
use crate::source::{Span, Spanned};

/// A string that may hold `${{ }}`.
pub type Text = Spanned<Template>;

/// A value whose shape is known only once its expressions are folded.
pub type Field = Spanned<Data>;

/// An `if`, as one expression. GitHub's implied `success() &&` is not added.
pub type Condition = Spanned<Expr>;

#[derive(Clone, Debug)]
pub struct Workflow {
    pub name: Option<String>,
    pub events: Vec<Event>,
    pub env: Option<Field>,
    pub defaults: RunDefaults,
    pub concurrency: Option<Field>,
    /// In the order written, less any job that has an error of its own.
    pub jobs: IndexMap<String, Job>,
    /// The ids of the jobs that are missing from `jobs`. The others' `needs` may still name them.
    pub broken_jobs: Vec<String>,
    /// For each job, sound or not, the positions of the diagnostics that reading it gave.
    pub reports: IndexMap<String, Range<usize>>,
}

impl Workflow {
    pub fn event(&self, name: &str) -> Option<&Event> {
        self.events.iter().find(|event| event.name == name)
    }
}

/// One entry under `on`.
#[derive(Clone, Debug, Default)]
pub struct Event {
    pub name: String,
    /// `branches`, `paths-ignore`, `types` and the like.
    pub filters: IndexMap<String, Vec<String>>,
    pub schedules: Vec<Cron>,
    pub inputs: Vec<Input>,
    /// Only `workflow_call` declares secrets and outputs.
    pub secrets: Vec<SecretDeclaration>,
    pub outputs: IndexMap<String, Text>,
}

#[derive(Clone, Debug)]
pub struct Input {
    pub name: Spanned<String>,
    pub kind: InputKind,
    pub required: bool,
    pub default: Option<Field>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum InputKind {
    String,
    Boolean,
    Number,
    Choice(Vec<String>),
}

#[derive(Clone, Debug)]
pub struct SecretDeclaration {
    pub name: String,
    pub required: bool,
}

#[derive(Clone, Debug, Default)]
pub struct RunDefaults {
    pub shell: Option<Text>,
    pub working_directory: Option<Text>,
}

#[derive(Clone, Debug)]
pub struct Job {
    pub id: Spanned<String>,
    /// Spelt as the needed jobs spell their own ids.
    pub needs: Vec<Spanned<String>>,
    pub condition: Option<Condition>,
    pub strategy: Option<Field>,
    pub concurrency: Option<Field>,
    pub body: JobBody,
}

#[derive(Clone, Debug)]
pub enum JobBody {
    Steps(Box<StepsJob>),
    Call(Call),
}

#[derive(Clone, Debug)]
pub struct StepsJob {
    pub runs_on: Field,
    pub env: Option<Field>,
    pub defaults: RunDefaults,
    pub container: Option<Field>,
    pub services: Option<Field>,
    pub environment: Option<Field>,
    pub timeout_minutes: Option<Field>,
    pub continue_on_error: Option<Field>,
    pub outputs: IndexMap<String, Text>,
    pub steps: Vec<Step>,
}

/// A job that `uses` another workflow.
#[derive(Clone, Debug)]
pub struct Call {
    pub uses: Spanned<String>,
    pub with: Vec<(Spanned<String>, Field)>,
    pub secrets: CallSecrets,
}

#[derive(Clone, Debug)]
pub enum CallSecrets {
    Inherit,
    Named(Vec<(Spanned<String>, Text)>),
}

#[derive(Clone, Debug)]
pub struct Step {
    /// The step's first key.
    pub span: Span,
    pub id: Option<String>,
    pub name: Option<Text>,
    pub condition: Option<Condition>,
    pub env: Option<Field>,
    pub continue_on_error: Option<Field>,
    pub timeout_minutes: Option<Field>,
    pub body: StepBody,
}

#[derive(Clone, Debug)]
pub enum StepBody {
    Run {
        script: Text,
        shell: Option<Text>,
        working_directory: Option<Text>,
    },
    Uses {
        uses: Spanned<String>,
        with: Option<Field>,
    },
}

/// An `action.yml`.
#[derive(Clone, Debug)]
pub struct Action {
    /// Each input with its default.
    pub inputs: IndexMap<String, Option<Text>>,
    pub runs: ActionRuns,
}

#[derive(Clone, Debug)]
pub enum ActionRuns {
    Composite {
        steps: Vec<Step>,
        outputs: IndexMap<String, Text>,
    },
    JavaScript {
        main: String,
        pre: Option<Hook>,
        post: Option<Hook>,
    },
    Docker,
}

/// The `pre` or `post` script of a JavaScript action.
#[derive(Clone, Debug)]
pub struct Hook {
    pub script: String,
    pub condition: Option<Condition>,
}
