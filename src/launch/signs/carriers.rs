//! Programs that run a command somewhere else, or under other conditions, and whose flags are not read.

use super::selection::{in_tests, is_test_runner};
use super::tools::vendor_of_tool;
use super::words::is_among;
use super::{Found, Sign};

const ENGINES: &str = "docker podman nerdctl apptainer singularity enroot";
const OTHERS: &str = "mpirun mpiexec xvfb-run flock watch retry su runuser";

/// A maker's tool or a choice of tests in the command that is carried, also inside `bash -c`.
pub fn in_carried(program: &str, args: &[&str]) -> Found {
    if !is_among(OTHERS, program) && !starts_container(program, args) {
        return None;
    }
    let words = args.iter().flat_map(|arg| match is_command_line(arg) {
        true => Vec::from_iter(arg.split([' ', '\n', ';', '"', '\''])),
        false => vec![*arg],
    });
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
    words.iter().enumerate().find_map(|(at, word)| {
        if let Some(vendor) = vendor_of_tool(word) {
            return Some((format!("{program} {word}"), Sign::strong(vendor)));
        }
        is_test_runner(word).then(|| in_tests(word, &words[at + 1..]))?
    })
}

pub fn starts_container(program: &str, args: &[&str]) -> bool {
    let mut start = args.iter().take(3);
    is_among(ENGINES, program) && start.any(|it| is_among("run create exec start", it))
}

/// With `not` it is a filter, or holds one that could not be told from the rest.
fn is_command_line(arg: &str) -> bool {
    arg.contains(' ') && !arg.contains("not ")
}
