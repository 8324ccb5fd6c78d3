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

pub struct Partition {
    pub name: String,
    pub is_default: bool,
    pub has_gpus: bool,
}

/// The partitions that are up. There are none where there is no Slurm.
pub fn partitions() -> Vec<Partition> {
    let listing = ask(&["sinfo", "--noheader", "--format=%P|%a|%G"], "").unwrap_or_default();
    let mut partitions: Vec<Partition> = Vec::new();
    for line in listing.lines() {
        let [marked, "up", gres] = line.split('|').collect::<Vec<_>>()[..] else {
            continue;
        };
        let name = marked.trim_end_matches('*');
        let has_gpus = gres.split(',').any(|kind| kind.starts_with("gpu:"));
        // A partition has a line for each kind of node in it.
        match partitions.iter_mut().find(|known| known.name == name) {
            Some(known) => known.has_gpus |= has_gpus,
            None => partitions.push(Partition {
                name: name.to_owned(),
                is_default: marked != name,
                has_gpus,
            }),
        }
    }
    partitions
}
