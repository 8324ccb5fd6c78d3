//! Programs that only run the command after them, such as `env`, `timeout` and `conda run`.

use super::call::{Arg, Call};
use super::findings::Findings;
use super::flags::{Style, Syntax};
use super::{search, settings};

/// Searches the command that a prefix runs, and says whether the call is one.
pub fn inspect(call: &Call, findings: &mut Findings) -> bool {
    let Some(command) = command_of(call) else {
        return false;
    };
    inspect_with_assignments(call, command, findings);
    true
}

/// Searches a command that may start with `NAME=value` arguments.
pub fn inspect_with_assignments(call: &Call, mut command: &[Arg], findings: &mut Findings) {
    let mut variables = call.variables.clone();
    while let Some((first, rest)) = command.split_first() {
        let Some((name, _)) = first.value.prefix().split_once('=') else {
            break;
        };
        let value = first.value.after(name.len() + 1);
        settings::inspect(name, &value, call.within, findings);
        variables.set(name, value);
        command = rest;
    }
    let inner = Call {
        variables: &variables,
        ..call.running(command)
    };
    search::inspect(&inner, findings);
}

fn command_of<'a>(call: &Call<'a>) -> Option<&'a [Arg]> {
    // The words of its name, its flags that have a value, and the operands before the command.
    let (words, valued, operands) = match (call.program()?, call.text(1)) {
        ("command", Some("-v" | "-V")) => return None,
        ("command" | "nohup" | "setsid" | "unbuffer", _) => (1, "", 0),
        ("exec", _) => (1, "a", 0),
        ("env", _) => (1, "unset|u chdir|C", 0),
        ("time", _) => (1, "format|f output|o", 0),
        ("timeout", _) => (1, "signal|s kill-after|k", 1),
        ("nice", _) => (1, "adjustment|n", 0),
        ("stdbuf", _) => (1, "input|i output|o error|e", 0),
        ("taskset", _) => (1, "", 1),
        ("numactl", _) => (1, "cpunodebind|N membind|m physcpubind|C interleave|i", 0),
        ("conda" | "mamba" | "micromamba", Some("run")) => (2, "name|n prefix|p cwd", 0),
        ("uv" | "poetry" | "pixi" | "pdm" | "pipenv", Some("run")) => (2, PROJECT_FLAGS, 0),
        _ => return None,
    };
    let syntax = Syntax {
        valued,
        bare: "",
        style: Style::Getopt,
    };
    syntax.read(call.after(words)).rest.get(operands..)
}

const PROJECT_FLAGS: &str =
    "directory env-file environment|e extra group only-group package project python|p with";
