//! `srun`. Its allocation flags move to the header, and the runtime makes the line a job step.

mod formats;
mod shape;
mod syntax;

use super::call::{Call, Srun};
use super::findings::Findings;
use super::flags::{Flag, Flags};
use super::value::Value;
use super::{Helper, Memory, Need, Place, search};
use crate::diagnostic::{Code, Diagnostic};
use crate::site::minutes_of;

pub use formats::megabytes;
pub use syntax::SYNTAX;

/// Flags that choose where a job runs, and that a step ignores or misreads.
const NAMES: &[&str] = &[
    "partition",
    "account",
    "qos",
    "constraint",
    "reservation",
    "exclusive",
    "oversubscribe",
    "nodelist",
    "exclude",
    "prefer",
    "licenses",
    "wckey",
    "nice",
    "tmp",
    "gres-flags",
    "hint",
    "threads-per-core",
    "contiguous",
    "switches",
    "network",
    "mcs-label",
    "segment",
];

/// Flags that only a job of its own can honour.
const FOR_OWN_JOB: &[&str] = &[
    "clusters",
    "begin",
    "dependency",
    "jobid",
    "nodefile",
    "bb",
    "bbf",
];

/// The variables from which srun takes a flag that it is not given.
const VARIABLES: &[(&str, &str)] = &[
    ("partition", "SLURM_PARTITION"),
    ("account", "SLURM_ACCOUNT"),
    ("qos", "SLURM_QOS"),
    ("constraint", "SLURM_CONSTRAINT"),
    ("reservation", "SLURM_RESERVATION"),
    ("gres", "SLURM_GRES"),
    ("time", "SLURM_TIMELIMIT"),
];

pub fn inspect(call: &Call, findings: &mut Findings) {
    let flags = SYNTAX.read(call.after(1));
    let is_query = ["help", "usage", "version", "test-only"]
        .iter()
        .any(|name| flags.has(name));
    if is_query || flags.rest.is_empty() {
        return;
    }
    let line = Line {
        call,
        flags: &flags,
    };
    let states = |names: &[&str]| names.iter().any(|name| line.get(name).is_some());
    let mut inner = call.running(flags.rest);
    inner.within.srun = Some(Srun {
        program: &call.args[0],
        states_gpus: states(shape::GPU_FLAGS),
        states_tasks: states(shape::TASK_FLAGS),
        in_container: flags.has("container")
            || flags.has("container-image")
            || flags.has("container-name"),
    });

    // The header must not take a partition from a line that may never run.
    if findings.place(call.within) == Place::Branch {
        let reason = "the script may or may not reach it".to_owned();
        findings.ask(&inner, "srun", Need::OwnAllocation(reason));
        return search::inspect(&inner, findings);
    }
    findings.ask(&inner, "srun", Need::Helper(Helper::Srun));
    let mut needs = line.names();
    match line
        .why_unplannable(findings)
        .map_or_else(|| shape::needs(&line), Err)
    {
        Ok(sizes) => needs.extend(sizes),
        Err(reason) => needs.push(("srun".to_owned(), Need::OwnAllocation(reason))),
    }
    needs.extend(line.memory());
    // A file's limit says nothing of how long the rest of the job takes.
    if findings.file.is_none() {
        needs.push(("srun --time".to_owned(), Need::Minutes(line.minutes())));
    }
    for (source, need) in needs {
        findings.ask(&inner, source, need);
    }

    for stranger in &flags.strangers {
        let message =
            format!("`{stranger}` is not one of Slurm's own flags, so it stays on the `srun` line");
        findings.report(Diagnostic::new(Code::UnknownSrunFlag, message).help(format!(
            "if the job needs it too, add `sbatch = [\"{stranger}=…\"]` to its table in wf2slurm.toml"
        )));
    }
    drop_folder(call, findings);
    search::inspect(&inner, findings);
}

/// Only a bare `srun` finds the runtime's.
fn drop_folder(call: &Call, findings: &mut Findings) {
    let program = &call.args[0];
    if let Some(word) = program
        .word
        .clone()
        .filter(|_| program.value.text() != Some("srun"))
    {
        findings.replace(word, "srun");
        findings.note("srun is named without its folder, so that it runs as a step of this job.");
    }
}

struct Line<'a> {
    call: &'a Call<'a>,
    flags: &'a Flags<'a>,
}

impl Line<'_> {
    /// A setting's value, and the words that give it.
    fn get(&self, name: &str) -> Option<(String, Value)> {
        if let Some(flag) = self.flags.get(name) {
            return Some((source(flag), flag.value.clone().unwrap_or_default()));
        }
        let (_, variable) = VARIABLES.iter().find(|(flag, _)| *flag == name)?;
        let value = self
            .call
            .variables
            .get(variable)
            .filter(|value| !value.is_empty())?;
        Some((format!("{variable} for srun"), value))
    }

    fn names(&self) -> Vec<(String, Need)> {
        let named = |name: &&'static str| {
            let (source, value) = self.get(name)?;
            let is_switch = self
                .flags
                .get(name)
                .is_some_and(|flag| flag.value.is_none());
            (is_switch || !value.is_empty()).then_some((source, Need::Flag(name, value)))
        };
        NAMES.iter().filter_map(named).collect()
    }

    fn memory(&self) -> Option<(String, Need)> {
        let flag = self
            .flags
            .found
            .iter()
            .rfind(|flag| matches!(flag.name, "mem" | "mem-per-cpu" | "mem-per-gpu"))?;
        let value = flag.value.clone()?;
        let need = match (flag.name, value.text().and_then(megabytes)) {
            ("mem", Some(0)) => Need::Memory(Memory::WholeNode),
            ("mem", Some(amount)) => Need::Memory(Memory::PerNode(amount)),
            ("mem-per-cpu", Some(amount)) => Need::Memory(Memory::PerCpu(amount)),
            (_, Some(amount)) => Need::Memory(Memory::PerGpu(amount)),
            (name, None) => Need::Flag(name, value),
        };
        Some((source(flag), need))
    }

    /// A line that may be in a loop can take any multiple of its limit.
    fn minutes(&self) -> Option<u64> {
        let (_, time) = self.get("time").filter(|_| !self.call.within.conditional)?;
        let minutes = minutes_of(time.text()?)?;
        (minutes > 0).then_some(minutes.into())
    }

    fn why_unplannable(&self, findings: &Findings) -> Option<String> {
        let Self { call, flags } = self;
        let has_size = [shape::TASK_FLAGS, shape::GPU_FLAGS]
            .concat()
            .iter()
            .any(|name| flags.has(name));
        let flag_follows = flags
            .rest
            .get(1)
            .is_some_and(|arg| arg.value.prefix().starts_with('-'));
        let has_company =
            call.within.conditional || findings.script.text().matches("srun").count() > 1;

        let reason = if let Some(flag) = flags
            .found
            .iter()
            .find(|flag| FOR_OWN_JOB.contains(&flag.name))
        {
            format!("it has `{}`", flag.written)
        } else if flags.may_continue() && (!has_size || flag_follows) {
            "its flags are known only when it runs".to_owned()
        } else if flags.rest.iter().any(|arg| arg.value.text() == Some(":")) {
            "it starts a heterogeneous job".to_owned()
        } else if call.within.background && has_company {
            "it runs beside others".to_owned()
        } else {
            return None;
        };
        Some(reason)
    }
}

fn source(flag: &Flag) -> String {
    format!("srun {}", flag.written)
}
