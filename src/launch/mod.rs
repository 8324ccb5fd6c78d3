//! Finds the launchers in a step's script: what they need from Slurm, and how they must be edited.

mod accelerate;
mod arithmetic;
pub mod around;
mod call;
mod colossalai;
mod declared;
mod deepspeed;
mod demand;
mod docker;
mod each_node;
mod files;
mod findings;
mod flags;
mod folder;
mod follow;
mod horovod;
mod make;
mod makefile;
mod mpi;
mod port;
mod prefix;
mod search;
mod seen;
mod settings;
mod signs;
mod size;
mod srun;
mod sudo;
#[cfg(test)]
mod tests;
mod threads;
mod torchrun;
mod value;
mod variables;
mod wrapper;

use indexmap::IndexMap;

use self::call::Within;
use self::declared::Declared;
use self::findings::Findings;
use self::variables::Variables;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::expr::{Part, Template};
use crate::site::Site;
use crate::source::Span;

pub use demand::{Demand, Helper, Memory, Need, Place};
pub use files::Files;
pub use seen::Seen;
pub use signs::{NUMBERED_DEVICES, Sign};
pub use size::Size;
pub use srun::megabytes;
pub use value::{Piece, Value};

/// One `run` step, with everything folded that can be.
pub struct StepScript<'a> {
    /// How the header's comments name the step.
    pub name: &'a str,
    /// Its job's name in the config.
    pub job: &'a str,
    pub span: Span,
    /// What the file holds at `span`.
    pub written: &'a str,
    pub script: &'a Template,
    /// Whether bash or sh runs it. Another language is not searched for launchers.
    pub is_shell: bool,
    /// The step's `working-directory`, with `defaults` applied.
    pub directory: Option<&'a Template>,
    /// The declared `env`: the workflow's, overridden by the job's, then by the step's.
    pub env: &'a IndexMap<String, Template>,
    /// The `inputs` of each composite action around the step, outermost first.
    pub composite_inputs: &'a [IndexMap<String, Template>],
    /// Whether the config's `each-node` names the step.
    pub each_node: bool,
    pub files: &'a Files<'a>,
    /// The folder of the composite action that the step is in.
    pub action_folder: Option<&'a str>,
    /// The folders into which earlier steps have checked the repository out.
    pub checkouts: &'a [String],
}

impl StepScript<'_> {
    /// A step without a `name` is called by the start of its script.
    fn has_own_name(&self) -> bool {
        let name = self.name.trim_end_matches("...");
        let start = name.strip_prefix("Run ");
        start.is_none_or(|it| !self.script.printed().trim_start().starts_with(it))
    }
}

pub struct Launches {
    pub script: Template,
    /// A sentence for each edit, without `#`, for comments above the step.
    pub notes: Vec<String>,
    pub demands: Vec<Demand>,
    /// In their order, with those of the scripts and make targets that the step calls.
    pub commands: Vec<Seen>,
}

pub fn analyse(step: &StepScript, site: &Site, diagnostics: &mut Diagnostics) -> Launches {
    let mut launches = Launches {
        script: step.script.clone(),
        notes: Vec::new(),
        demands: Vec::new(),
        commands: Vec::new(),
    };
    if step.each_node {
        launches.demands.push(Demand {
            need: Need::Helper(Helper::EachNodeStep),
            source: "each-node".to_owned(),
            step: step.name.to_owned(),
            span: step.span,
            through_srun: false,
            place: Place::Step,
        });
    }

    let script = match step.is_shell {
        true => step.files.step(step.script),
        false => step.files.step(&Template::default()),
    };
    let declared = Declared::of(step);
    let mut findings = Findings::new(step, site, &script);
    settings::inspect_declared(&declared, &mut findings);
    if let Some((source, sign)) = signs::in_python(step) {
        findings.ask_within(Within::default(), source, Need::Sign(sign));
    }
    if let Some(sign) = signs::in_title(step.name).filter(|_| step.has_own_name()) {
        findings.ask_within(Within::default(), "its name", Need::Sign(sign));
    }
    if let Some(error) = script.error()
        && let Some(name) = named_launcher(step)
    {
        let message = format!(
            "this script cannot be read ({error}), so any `{name}` in it is left as written"
        );
        let help = "if it is valid bash, give the job its `nodes` and `gpus` in wf2slurm.toml";
        findings.report(Diagnostic::new(Code::ScriptNotRead, message).help(help));
    }
    search::search(
        &script,
        script.commands(),
        None,
        Variables::new(&declared),
        Within::default(),
        &mut findings,
    );

    for diagnostic in findings.diagnostics {
        diagnostics.push(diagnostic);
    }
    if !findings.edits.is_empty() {
        launches.script = script.edit(&findings.edits);
    }
    launches.notes = findings.notes;
    launches.commands = findings.commands;
    launches.demands.append(&mut findings.demands);
    launches
}

fn named_launcher(step: &StepScript) -> Option<&'static str> {
    let inputs = step.composite_inputs.iter().flat_map(IndexMap::values);
    let templates = [step.script]
        .into_iter()
        .chain(step.env.values())
        .chain(inputs);
    let mut parts = templates.flat_map(Template::parts);
    parts.find_map(|part| match part {
        Part::Text(text) => search::NAMES
            .iter()
            .copied()
            .find(|name| text.contains(name)),
        Part::Expr(_) => None,
    })
}
