//! Signs, other than launchers, that a step uses an accelerator.

mod boxes;
mod carriers;
mod flags;
mod selection;
mod tools;
mod variables;
mod words;

use super::call::{Arg, Call};
use super::findings::Findings;
use super::value::Value;
use super::{Need, StepScript};
use crate::site::Vendor;

pub use self::boxes::{in_docker_flags, in_volume};
pub use self::variables::{NUMBERED_DEVICES, in_variable};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sign {
    pub vendor: Option<Vendor>,
    /// The fewest devices that it speaks of.
    pub count: u64,
    /// A job that only builds shows it too, so it counts only beside tests.
    pub is_weak: bool,
}

/// Most lines of a script are these, and none of them is a sign.
const PLUMBING: &str = "echo printf export set local [ [[ test cd mkdir rm cp mv cat exit true";

/// A sign, after the words that give it.
type Found = Option<(String, Sign)>;

impl Sign {
    fn strong(vendor: Option<Vendor>) -> Self {
        Self {
            vendor,
            count: 1,
            is_weak: false,
        }
    }

    fn weak(vendor: Option<Vendor>) -> Self {
        Self {
            is_weak: true,
            ..Self::strong(vendor)
        }
    }
}

/// `program` is the module's name after `python -m`, and `args` are what follows it.
pub fn inspect(call: &Call, program: &str, args: &[Arg], findings: &mut Findings) {
    if program.is_empty() || words::is_among(PLUMBING, program) || hides_devices(call) {
        return;
    }
    let args = Vec::from_iter(args.iter().map(|arg| known_text(&arg.value)));
    let is_own = program.starts_with("python")
        || matches!(program, "bash" | "sh" | "ray")
        || call.text(0) != Some(program);
    let runs_tests = selection::runs_tests(program, &args);
    if runs_tests {
        findings.ask(call, program, Need::Tests);
    }
    let found = [
        tools::in_tool(program, &args, findings.script.text()),
        tools::in_toolkit(program, &args),
        boxes::in_run(program, &args),
        carriers::in_carried(program, &args),
        is_own.then(|| in_script_name(program, &args)).flatten(),
        runs_tests
            .then(|| selection::in_tests(program, &args))
            .flatten(),
        (runs_tests || is_own)
            .then(|| flags::in_flags(program, &args))
            .flatten(),
    ];
    for (source, sign) in found.into_iter().flatten() {
        findings.ask(call, source, Need::Sign(sign));
    }
}

/// Such as `run_gpu.sh` or `examples/cuda/add.py`. Any other may only prepare for a device.
fn in_script_name(program: &str, args: &[&str]) -> Found {
    const DOING: &str = "run train example examples infer inference eval";
    let is_script = |name: &&str| name.ends_with(".py") || name.ends_with(".sh");
    let name = [program]
        .into_iter()
        .chain(args.first().copied())
        .find(is_script)?;
    let sign = words::in_name(name)?;
    let is_weak = !words::words_of(name)
        .iter()
        .any(|word| words::is_among(DOING, word));
    Some((name.to_owned(), Sign { is_weak, ..sign }))
}

/// The name of a job or of a step. Its numbers are more often versions than counts.
pub fn in_title(name: &str) -> Option<Sign> {
    Some(Sign::weak(words::in_name(name)?.vendor))
}

/// Python that the step holds, be it as its script, after `-c` or in a here-document.
pub fn in_python(step: &StepScript) -> Found {
    tools::in_python(&step.script.printed())
}

/// That is how a test is kept on the CPU.
fn hides_devices(call: &Call) -> bool {
    let devices = call.variables.get("CUDA_VISIBLE_DEVICES");
    devices.is_some_and(|it| matches!(it.text(), Some("" | "-1")))
}

/// What is known of an argument's start, or else of its end, as in `$ROOT/tests/gpu`.
pub fn known_text(value: &Value) -> &str {
    match value.starts_known() {
        true => value.prefix(),
        false => value.file_name().unwrap_or_default(),
    }
}

/// Each flag with what may be its value, whether `=` or a blank is between them.
pub fn flag_values<'a>(args: &[&'a str]) -> Vec<(&'a str, &'a str)> {
    let with_value = |(index, arg): (usize, &&'a str)| {
        let next = args.get(index + 1).filter(|_| arg.starts_with('-'));
        arg.split_once('=').or(next.map(|next| (*arg, *next)))
    };
    args.iter().enumerate().filter_map(with_value).collect()
}
