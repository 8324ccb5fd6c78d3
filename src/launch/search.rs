//! Walks a script's commands, and hands each launcher to the file that knows it.

use std::mem;
use std::ops::Range;

use super::call::{Arg, Call, Front, Within};
use super::findings::Findings;
use super::value::Value;
use super::variables::{Fields, Variables};
use super::{
    accelerate, colossalai, deepspeed, docker, follow, horovod, make, mpi, prefix, settings, signs,
    srun, sudo, threads, torchrun, wrapper,
};
use crate::shell::{Command, Script, Word};

const DEEPEST: usize = 8;

/// One of these is somewhere in a step that has a launcher.
pub const NAMES: &[&str] = &[
    "srun",
    "torchrun",
    "torch.distributed.",
    "sudo",
    "deepspeed",
    "accelerate",
    "colossalai",
    "horovodrun",
    "mpirun",
    "mpiexec",
];

/// Searches commands of the script that `findings` is at, or of the one that `outer` holds.
pub fn search<'a>(
    script: &Script,
    commands: impl IntoIterator<Item = &'a Command>,
    outer: Option<&Arg>,
    mut variables: Variables,
    around: Within,
    findings: &mut Findings,
) {
    let mut outside_function = None;
    for command in commands {
        if command.function.is_some() && outside_function.is_none() {
            let inside = variables.without_arguments();
            outside_function = Some(mem::replace(&mut variables, inside));
        } else if let Some(before) = outside_function.take_if(|_| command.function.is_none()) {
            variables.take_arguments(&before);
        }
        if outer.is_none() {
            findings.move_to(command.range.start);
        }
        let mut own = None;
        for assignment in command
            .assignments
            .iter()
            .filter(|_| !command.words.is_empty())
        {
            own.get_or_insert_with(|| variables.clone())
                .assign(assignment, false);
        }
        let within = Within {
            background: around.background || command.background,
            conditional: around.conditional || command.conditional,
            ..around
        };
        for reading in variables.expand(&command.words) {
            let words = command.words.iter().zip(reading);
            let args: Vec<Arg> = words
                .flat_map(|(word, fields)| arguments(script, word, fields, outer, findings))
                .collect();
            let call = Call {
                args: &args,
                variables: own.as_ref().unwrap_or(&variables),
                within,
            };
            inspect(&call, findings);
        }
        variables.follow(command);
        settings::inspect_assigned(
            command,
            own.as_ref().unwrap_or(&variables),
            within,
            findings,
        );
    }
}

pub fn inspect(call: &Call, findings: &mut Findings) {
    if call.args.is_empty() || call.within.depth > DEEPEST {
        return;
    }
    findings.see(call);
    let (program, flags) =
        as_module(call).unwrap_or((call.program().unwrap_or_default(), call.after(1)));
    signs::inspect(call, program, flags, findings);
    threads::inspect(call, program, flags, findings);
    let subcommand = flags.first().and_then(|arg| arg.value.text());
    match (program, subcommand) {
        ("srun", _) => srun::inspect(call, findings),
        ("torchrun" | "torch.distributed.run" | "torch.distributed.launch", _) => {
            torchrun::inspect(call, program, flags, findings);
        }
        ("deepspeed", _) => deepspeed::inspect(call, flags, findings),
        ("accelerate", Some("launch")) => accelerate::inspect(call, &flags[1..], findings),
        ("accelerate-launch" | "accelerate.commands.launch", _) => {
            accelerate::inspect(call, flags, findings);
        }
        ("colossalai", Some("run")) => colossalai::inspect(call, &flags[1..], findings),
        ("horovodrun", _) => horovod::inspect(call, flags, findings),
        ("mpirun" | "mpiexec" | "mpiexec.hydra" | "mpirun.openmpi" | "mpirun.mpich", _) => {
            mpi::inspect(call, program, findings);
        }
        ("sudo", _) => sudo::inspect(call, findings),
        ("docker" | "docker-compose" | "nvidia-docker", _) => docker::inspect(findings),
        ("cd" | "pushd" | "popd", _) => findings.change_folder(call),
        ("make" | "gmake", _) => make::inspect(call, findings),
        ("echo", _) => settings::inspect_handed_on(call, findings),
        ("eval", _) => search_string(call, &joined(call.after(1)), findings),
        _ => {
            if let Some(string) = shell_string(call) {
                search_string(call, string, findings);
            } else if !prefix::inspect(call, findings) && !follow::inspect(call, findings) {
                wrapper::inspect(call, findings);
            }
        }
    }
}

/// Searches a string that a shell will run.
pub fn search_string(call: &Call, string: &Arg, findings: &mut Findings) {
    let script = Script::parse(&string.value.template("${?}"));
    let within = call.running(&[]).within;
    search(
        &script,
        script.commands(),
        Some(string),
        call.variables.clone(),
        within,
        findings,
    );
}

/// The module of `python -m MODULE`, and its arguments.
fn as_module<'a>(call: &Call<'a>) -> Option<(&'a str, &'a [Arg])> {
    let is_python = call.program().is_none_or(|name| name.starts_with("python"));
    let mut index = match (call.program(), call.text(1)) {
        (Some("coverage" | "uv"), Some("run")) => 2,
        _ if is_python => 1,
        _ => return None,
    };
    loop {
        match call.text(index)? {
            "-m" | "-um" => return Some((call.text(index + 1)?, call.after(index + 2))),
            "-W" | "-X" => index += 2,
            "-c" => return None,
            flag if flag.starts_with("-m") => return Some((&flag[2..], call.after(index + 1))),
            flag if flag.starts_with('-') => index += 1,
            _ => return None,
        }
    }
}

/// The STRING of `bash -c STRING`.
fn shell_string<'a>(call: &Call<'a>) -> Option<&'a Arg> {
    call.program()
        .filter(|name| matches!(*name, "bash" | "sh"))?;
    let mut has_string = false;
    let mut index = 1;
    while let Some(flag) = call.text(index).filter(|text| text.starts_with('-')) {
        let is_short = !flag.starts_with("--");
        has_string |= is_short && flag.contains('c');
        index += if is_short && flag.ends_with('o') {
            2
        } else {
            1
        };
    }
    call.args.get(index).filter(|_| has_string)
}

/// The string that `eval` makes of its arguments.
fn joined(args: &[Arg]) -> Arg {
    if let [only] = args {
        return only.clone();
    }
    let mut value = Value::default();
    for arg in args {
        value.append(&arg.value);
        value.append(&" ".into());
    }
    Arg {
        value,
        word: None,
        front: args.first().and_then(|first| first.front),
    }
}

fn arguments(
    script: &Script,
    word: &Word,
    fields: Fields,
    outer: Option<&Arg>,
    findings: &Findings,
) -> Vec<Arg> {
    let front = match outer {
        Some(outer) => front_in_string(script.text(), &word.range, outer, findings.script.text()),
        None => Some(Front {
            at: word.range.start,
            joined: false,
        }),
    };
    let word = Some(word.range.clone()).filter(|_| outer.is_none() && fields.len() == 1);
    let argument = |value| Arg {
        value,
        word: word.clone(),
        front,
    };
    fields.into_iter().map(argument).collect()
}

/// Finds a word of a string in the step's own text. One that a variable brought is out of reach,
/// unless it opens the string.
fn front_in_string(string: &str, word: &Range<usize>, outer: &Arg, step: &str) -> Option<Front> {
    if let Some(range) = &outer.word {
        let written = &string[word.clone()];
        let starts = |text: &str| {
            let found = text.match_indices(written).map(|(at, _)| at);
            found.collect::<Vec<_>>()
        };
        let (in_string, in_step) = (starts(string), starts(&step[range.clone()]));
        let which = in_string.iter().position(|at| *at == word.start);
        let at = which
            .filter(|_| in_string.len() == in_step.len())
            .map(|which| in_step[which]);
        let opens_word = |at: &usize| {
            step[..range.start + at].ends_with(|c: char| c.is_whitespace() || "'\";&|(".contains(c))
        };
        if let Some(at) = at.filter(|at| *at > 0).filter(opens_word) {
            return Some(Front {
                at: range.start + at,
                joined: false,
            });
        }
    }
    let front = outer
        .front
        .filter(|_| string[..word.start].trim().is_empty())?;
    Some(Front {
        joined: true,
        ..front
    })
}
