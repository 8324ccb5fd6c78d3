//! Finds the launchers in a step's script: what they need from Slurm, and how they must be edited.

mod accelerate;
mod arithmetic;
mod call;
mod colossalai;
mod declared;
mod deepspeed;
mod demand;
mod docker;
mod each_node;
mod findings;
mod flags;
mod horovod;
mod mpi;
mod port;
mod prefix;
mod search;
mod size;
mod srun;
mod sudo;
#[cfg(test)]
mod tests;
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
use crate::shell::Script;
use crate::site::Site;
use crate::source::Span;

pub use demand::{Demand, Helper, Memory, Need};
pub use size::Size;
pub use srun::megabytes;
pub use value::Value;

/// One `run` step, with everything folded that can be.
pub struct StepScript<'a> {
    /// How the header's comments name the step.
    pub name: &'a str,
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
}

pub struct Launches {
    pub script: Template,
    /// A sentence for each edit, without `#`, for comments above the step.
    pub notes: Vec<String>,
    pub demands: Vec<Demand>,
}

pub fn analyse(step: &StepScript, site: &Site, diagnostics: &mut Diagnostics) -> Launches {
    let mut launches = Launches {
        script: step.script.clone(),
        notes: Vec::new(),
        demands: Vec::new(),
    };
    if step.each_node {
        launches.demands.push(Demand {
            need: Need::Helper(Helper::EachNodeStep),
            source: "each-node".to_owned(),
            step: step.name.to_owned(),
            span: step.span,
            through_srun: false,
        });
    }
    let launcher = named_launcher(step);
    if launcher.is_none() && !docker::is_named_in(step) {
        return launches;
    }

    let script = Script::parse(step.script);
    let declared = Declared::of(step);
    let mut findings = Findings::new(step, site, &script);
    if let (Some(error), Some(name)) = (script.error(), launcher) {
        let message = format!(
            "this script cannot be read ({error}), so any `{name}` in it is left as written"
        );
        let help = "if it is valid bash, give the job its `nodes` and `gpus` in wf2slurm.toml";
        findings.report(Diagnostic::new(Code::ScriptNotRead, message).help(help));
    }
    search::search(
        &script,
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
    launches.demands.append(&mut findings.demands);
    launches
}

/// Most steps name no launcher, and need not be parsed.
fn named_launcher(step: &StepScript) -> Option<&'static str> {
    let inputs = step.composite_inputs.iter().flat_map(IndexMap::values);
    let templates = [step.script]
        .into_iter()
        .chain(step.env.values())
        .chain(inputs);
    let mut parts = templates
        .filter(|_| step.is_shell)
        .flat_map(Template::parts);
    parts.find_map(|part| match part {
        Part::Text(text) => search::NAMES
            .iter()
            .copied()
            .find(|name| text.contains(name)),
        Part::Expr(_) => None,
    })
}
