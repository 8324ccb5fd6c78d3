//! Asks the machine that we run on about itself.

use std::env;
use std::io::{self, Seek, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

/// Slurm's clients wait a long time for a controller that is down.
const SECONDS_TO_ANSWER: &str = "60";
const TIMED_OUT: i32 = 124;

pub fn find_program(name: &str) -> Option<PathBuf> {
    let path = env::var_os("PATH")?;
    let mut candidates = env::split_paths(&path).map(|folder| folder.join(name));
    candidates.find(|candidate| candidate.is_file())
}

/// Runs a command with `input` on its stdin. Returns its stdout, or else its complaint.
pub fn ask(command: &[&str], input: &str) -> Result<String, String> {
    let run = || -> io::Result<_> {
        let mut stdin = tempfile::tempfile()?;
        stdin.write_all(input.as_bytes())?;
        stdin.rewind()?;
        let mut limited = Command::new("timeout");
        limited
            .arg(SECONDS_TO_ANSWER)
            .args(command)
            .stdin(Stdio::from(stdin))
            .output()
    };
    let output = run().map_err(|error| format!("cannot run {}: {error}", command[0]))?;
    let text = |bytes| String::from_utf8_lossy(bytes).trim().to_owned();
    match output.status.code() {
        Some(0) => Ok(text(&output.stdout)),
        Some(TIMED_OUT) => Err(format!(
            "{} gave no answer in {SECONDS_TO_ANSWER} s",
            command[0]
        )),
        _ => Err(text(&output.stderr)),
    }
}

/// Runs one of Slurm's commands for the cluster of this name, or else for this machine's.
pub fn ask_cluster(
    program: &str,
    cluster: Option<&str>,
    arguments: &[&str],
) -> Result<String, String> {
    let flag = cluster.map(|name| format!("--clusters={name}"));
    let mut command = vec![program];
    command.extend(flag.as_deref());
    ask(&[&command, arguments].concat(), "")
}
