//! A workflow as flat jobs and legs, with everything folded that is known at build time.

use std::iter;
use std::rc::Rc;

use indexmap::IndexMap;

use super::LeftOut;
use crate::actions::BuiltIn;
use crate::expr::{Expr, Template};
use crate::source::{FileId, Span, Spanned};
use crate::workflow::{self, Event, Field, InputKind};

/// Names and their values, in the order written.
pub type Variables = IndexMap<String, Template>;

pub type Outputs = IndexMap<String, Spanned<Template>>;

/// The name of the one script of a matrix that is known only at run time.
pub const ANY_LEG: &str = "*";

#[derive(Debug)]
pub struct Workflow {
    /// Its folder in the output.
    pub id: String,
    pub name: String,
    pub path: String,
    pub events: Vec<Event>,
    pub concurrency: Option<Concurrency>,
    /// Each after the jobs that it needs, and a called workflow's after the job that calls it.
    pub jobs: Vec<Job>,
    /// The ids of the workflow's own jobs that have an error, in them or in what they call.
    pub broken: Vec<String>,
    /// Its own file and those that it calls, as they are written.
    pub files: IndexMap<FileId, Rc<workflow::Workflow>>,
}

/// A job of a called workflow appears once for each leg of its caller.
#[derive(Debug)]
pub struct Job {
    pub id: Spanned<String>,
    /// Its id, or `CALLER_PATH/CALLER_LEG/ID`.
    pub path: String,
    pub folder: String,
    /// The calls around it, outermost first.
    pub callers: Vec<Rc<Caller>>,
    pub needs: Vec<String>,
    /// The jobs that it needs only through others, and that its condition reads.
    pub indirect_needs: Vec<String>,
    /// With the implied `success()`. `None` is `success()` alone.
    pub condition: Option<Expr>,
    pub strategy: Strategy,
    /// Why it has no legs.
    pub left_out: Option<LeftOut>,
    pub legs: Vec<Leg>,
}

impl Job {
    /// The id of the workflow's own job that this is, or that called this.
    pub fn root(&self) -> &str {
        self.callers.first().map_or(&self.id.value, |it| &it.id)
    }

    /// The path of the call that it is in, or nothing. Jobs can need only those that share it.
    pub fn scope(&self) -> &str {
        self.callers.last().map_or("", |caller| &caller.path)
    }

    pub fn needs_of_condition(&self) -> impl Iterator<Item = &String> {
        self.needs.iter().chain(&self.indirect_needs)
    }

    pub fn is_call(&self) -> bool {
        let mut legs = self.legs.iter();
        legs.any(|leg| matches!(leg.work, Work::Call(_)))
    }
}

/// What the driver must know about a matrix. A default is `None`.
#[derive(Debug, Default)]
pub struct Strategy {
    /// As JSON, if it is known only at run time.
    pub late_matrix: Option<Template>,
    pub fail_fast: Option<Template>,
    pub max_parallel: Option<Template>,
}

#[derive(Clone, Debug)]
pub struct Concurrency {
    pub group: Template,
    pub cancel: Option<Template>,
}

#[derive(Debug)]
pub struct Leg {
    /// The stem of its file, or [`ANY_LEG`].
    pub name: String,
    /// Unique in the job's folder.
    pub stem: String,
    pub concurrency: Option<Concurrency>,
    pub work: Work,
}

impl Leg {
    pub fn never(stem: &str) -> Self {
        Self {
            name: stem.to_owned(),
            stem: stem.to_owned(),
            concurrency: None,
            work: Work::Never,
        }
    }
}

#[derive(Debug)]
pub enum Work {
    Steps(Rc<Runner>),
    Call(Rc<Caller>),
    /// The job is left out, or its condition is false with the inputs that it is called with.
    Never,
}

/// One leg of a job that calls a workflow.
#[derive(Debug)]
pub struct Caller {
    pub id: String,
    /// What the jobs inside it have their paths under.
    pub path: String,
    pub needs: Vec<String>,
    pub uses: String,
    /// Every input that the called workflow declares.
    pub inputs: Vec<CallInput>,
    /// `None` for `secrets: inherit`.
    pub secrets: Option<Variables>,
    /// The called workflow's own.
    pub concurrency: Option<Concurrency>,
    pub outputs: Outputs,
}

#[derive(Debug)]
pub struct CallInput {
    pub name: String,
    pub kind: InputKind,
    /// In the caller's terms.
    pub value: Template,
}

/// The workflow file that a job is written in.
#[derive(Debug, Default)]
pub struct Definition {
    /// From the root of its repository.
    pub path: String,
    /// `None` for this repository.
    pub repository: Option<OtherRepository>,
}

#[derive(Debug)]
pub struct OtherRepository {
    pub name: String,
    pub git_ref: String,
    /// The ref again, if no lock says which commit that is.
    pub commit: String,
}

/// What one leg does on its machine.
#[derive(Debug, Default)]
pub struct Runner {
    pub definition: Definition,
    pub labels: Labels,
    pub timeout: Option<Template>,
    pub continue_on_error: Option<Template>,
    /// If it stands for a built-in workflow that does not inherit secrets: those that it is given.
    pub secrets: Option<Variables>,
    /// The workflow's entries, then the job's.
    pub env: Variables,
    pub container: Option<Field>,
    pub steps: Vec<Step>,
    pub outputs: Outputs,
}

impl Runner {
    /// Its steps in their order, with those of each composite action after the step that uses it.
    pub fn all_steps(&self) -> impl Iterator<Item = &Step> {
        let mut to_come: Vec<&Step> = self.steps.iter().rev().collect();
        iter::from_fn(move || {
            let step = to_come.pop()?;
            if let StepBody::Composite { steps, .. } = &step.body {
                to_come.extend(steps.iter().rev());
            }
            Some(step)
        })
    }
}

#[derive(Debug, Default)]
pub struct Labels {
    pub span: Span,
    pub known: Vec<String>,
    /// Each gives a label, or a list of them, at submit time.
    pub late: Vec<Template>,
    /// The type of machine that an earlier job rents for this one.
    pub rented_type: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Step {
    pub span: Span,
    pub name: Template,
    pub id: Option<String>,
    /// With the implied `success()`. `None` is `success()` alone.
    pub condition: Option<Expr>,
    pub env: Variables,
    pub timeout: Option<Template>,
    pub continue_on_error: Option<Template>,
    pub body: StepBody,
}

#[derive(Clone, Debug, Default)]
pub enum StepBody {
    Run(Run),
    BuiltIn {
        action: &'static BuiltIn,
        with: Variables,
        features: Vec<&'static str>,
    },
    Composite {
        action: LocalAction,
        steps: Vec<Step>,
        outputs: Outputs,
    },
    JavaScript(JavaScript),
    LeftOut {
        uses: String,
        reason: LeftOut,
        /// Whether it could have failed the job.
        is_check: bool,
        /// What it would have run, if it is a `run` step.
        script: Option<Template>,
    },
    /// Its condition is false in this leg, so it may use anything.
    #[default]
    Never,
}

#[derive(Clone, Debug)]
pub struct Run {
    pub script: Spanned<Template>,
    pub shell: Option<Template>,
    pub directory: Option<Template>,
    /// Whether the config's `each-node` names it.
    pub each_node: bool,
}

#[derive(Clone, Debug)]
pub struct JavaScript {
    pub action: LocalAction,
    pub main: String,
    pub pre: Option<Hook>,
    pub post: Option<Hook>,
    /// The key under which `pre`, `main` and `post` share their state.
    pub state: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Hook {
    pub script: String,
    /// With the implied `success()`.
    pub condition: Expr,
}

/// An action whose files are in the repository, with what it is given.
#[derive(Clone, Debug)]
pub struct LocalAction {
    pub path: String,
    /// Where the repository has it, if a checkout puts it at another path.
    pub origin: Option<String>,
    /// Whether it stands in for another repository's action, and so needs no checkout.
    pub is_copy: bool,
    /// The folder above `path` that holds the copy of its whole repository, if there is one.
    pub root: Option<String>,
    pub with: Variables,
    /// For the inputs that `with` leaves out.
    pub defaults: Variables,
}

impl LocalAction {
    pub fn inputs(&self) -> Variables {
        let all = self.with.iter().chain(&self.defaults);
        all.map(|(name, value)| (name.clone(), value.clone()))
            .collect()
    }
}
