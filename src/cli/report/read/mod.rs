//! Reads a run's folder. Its files are shell, and are parsed, never run.

mod leg;
mod log;
mod table;

use std::fs;
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use self::table::Table;
use super::model::{Attempt, Run, State, Verdict};
use crate::expr::Template;
use crate::shell::Script;

/// The layout of run folders that this version knows.
const FORMAT: u64 = 1;

/// The bytes of logs that a report holds, and the least and the most for one leg.
const LOG_BYTES: u64 = 16 << 20;
const LOG_BYTES_PER_LEG: (u64, u64) = (16 << 10, 512 << 10);

pub fn run(folder: &Path) -> Result<Run, String> {
    check_format(folder)?;
    let private = folder.join("private");
    let request = required(&private.join("request"))?;
    let asked = |name| assigned(&request, name).unwrap_or_default();
    let workflow = asked("WF_WORKFLOW");
    let table = Table::read(&private, &workflow, asked("WF_ASKED_LEG"))?;
    let is_local = asked("WF_BACKEND") == "local";

    let numbers = numbered_entries(&private, "attempt-");
    let mut attempts = Vec::new();
    for &number in &numbers {
        let here = private.join(format!("attempt-{number}"));
        let result = verdict(&here.join("result"));
        let rows = table.rows(&here.join("jobs"), result.is_some());
        let share = LOG_BYTES / (rows.len() * numbers.len()).max(1) as u64;
        let reader = leg::Reader {
            jobs: here.join("jobs"),
            logs: folder.join(format!("logs/attempt-{number}")),
            is_local,
            log_bytes: share.clamp(LOG_BYTES_PER_LEG.0, LOG_BYTES_PER_LEG.1),
        };
        let started = assigned(&required(&here.join("request"))?, "WF_STARTED");
        attempts.push(Attempt {
            number,
            started: started
                .and_then(|it| it.parse().ok())
                .ok_or(damaged(folder))?,
            result,
            legs: rows.into_iter().map(|row| reader.leg(row)).collect(),
        });
    }
    if attempts.is_empty() {
        return Err(damaged(folder));
    }
    Ok(Run {
        id: asked("WF_RUN_ID").parse().map_err(|_| damaged(folder))?,
        workflow,
        is_local,
        facts: facts(&text(&private.join("context")).unwrap_or_default()),
        now: epoch(SystemTime::now()),
        attempts,
    })
}

/// The numbers in the names that are `prefix` and a number, from the lowest.
pub fn numbered_entries(folder: &Path, prefix: &str) -> Vec<u64> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let number = |entry: fs::DirEntry| {
        entry
            .file_name()
            .to_str()?
            .strip_prefix(prefix)?
            .parse()
            .ok()
    };
    let mut numbers: Vec<u64> = entries.filter_map(number).collect();
    numbers.sort_unstable();
    numbers
}

fn check_format(folder: &Path) -> Result<(), String> {
    match required(&folder.join("format"))?.trim().parse::<u64>() {
        Ok(1..=FORMAT) => Ok(()),
        Ok(newer @ 1..) => Err(format!(
            "the run in {} has format {newer}, and this wf2slurm reads only format {FORMAT}; \
             use the newer wf2slurm that built its scripts",
            folder.display()
        )),
        _ => Err(damaged(folder)),
    }
}

fn damaged(folder: &Path) -> String {
    format!("{} is not a whole run folder", folder.display())
}

fn facts(context: &str) -> Vec<(&'static str, String)> {
    let variables = [
        ("Repository", "WF_REPOSITORY"),
        ("Ref", "WF_VALUES['github.ref_name']"),
        ("Commit", "WF_COMMIT"),
        ("Event", "WF_EVENT"),
        ("Started by", "WF_VALUES['github.actor']"),
    ];
    let fact = |(name, variable)| Some((name, assigned(context, variable)?));
    variables.into_iter().filter_map(fact).collect()
}

/// The value in a line `NAME=VALUE` that bash's `printf %q` wrote.
fn assigned(text: &str, name: &str) -> Option<String> {
    let mut lines = text.lines();
    let value = lines.find_map(|line| line.strip_prefix(name)?.strip_prefix('='))?;
    let script = Script::parse(&Template::literal(format!("value={value}")));
    let assignment = script.commands().first()?.assignments.first()?;
    assignment.value.literal().map(str::to_owned)
}

fn verdict(file: &Path) -> Option<Verdict> {
    let line = first_line(file)?;
    let mut fields = line.splitn(4, '\t');
    Some(Verdict {
        state: State::named(fields.next()?)?,
        counts_as: State::named(fields.next()?)?,
        time: fields.next()?.parse().ok()?,
        reason: log::plain(fields.next().unwrap_or_default()),
    })
}

fn required(file: &Path) -> Result<String, String> {
    let bytes =
        fs::read(file).map_err(|error| format!("cannot read {}: {error}", file.display()))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn text(file: &Path) -> Option<String> {
    required(file).ok()
}

/// A line counts once its newline is written.
fn first_line(file: &Path) -> Option<String> {
    Some(text(file)?.split_once('\n')?.0.to_owned())
}

fn modified(file: &Path) -> Option<u64> {
    Some(epoch(file.metadata().ok()?.modified().ok()?))
}

fn epoch(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |it| it.as_secs())
}
