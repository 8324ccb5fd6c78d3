//! Reads the runs that the driver has stored, of any format. `docs/run-format.md` has their layout.

mod access;
mod artifacts;
mod files;
mod find;
mod format_1;
mod leg;
mod log;
mod manifest;
mod model;
mod table;
pub mod tracking;

use std::path::Path;
use std::time::SystemTime;

pub use self::access::closed_by;
pub use self::artifacts::{Artifact, artifacts};
use self::files::{epoch, numbered_entries, required};
pub use self::find::{run_folder, run_folders, runs_of_repository};
use self::leg::{Reader, verdict};
use self::manifest::Manifest;
pub use self::model::{Attempt, Excerpt, Leg, Run, State, Step};
use self::table::Table;
use crate::plan::FORMAT;

/// The bytes of logs that are kept of a run, and the least and the most for one leg.
const LOG_BYTES: u64 = 16 << 20;
const LOG_BYTES_PER_LEG: (u64, u64) = (16 << 10, 512 << 10);

#[derive(Clone, Copy, PartialEq)]
enum Format {
    /// A leg has one try, and there are dumps of bash variables in place of manifests.
    First,
    Current,
}

pub fn read_run(folder: &Path) -> Result<Run, String> {
    read(folder, true)
}

/// The same without logs and summaries, which is much quicker.
pub fn read_results(folder: &Path) -> Result<Run, String> {
    read(folder, false)
}

fn read(folder: &Path, with_logs: bool) -> Result<Run, String> {
    access::require_open(&folder.join("private"), folder)?;
    let format = format_of(folder)?;
    let private = folder.join("private");
    let (manifest, table) = match format {
        Format::First => format_1::read_run(&private)?,
        Format::Current => (Manifest::read(&private)?, Table::read(&private)?),
    };
    let is_local = manifest.get("backend") == "local";

    let numbers = numbered_entries(&private, "attempt-");
    let mut attempts = Vec::new();
    for &number in &numbers {
        let here = private.join(format!("attempt-{number}"));
        let result = verdict(&here.join("result"), format);
        let mut rows = table.rows(&here.join("jobs"));
        let manifest_of_attempt = match format {
            Format::First => {
                format_1::drop_unselected(&mut rows, &manifest, &here, result.is_some());
                format_1::read_attempt(&here)?
            }
            Format::Current => Manifest::read(&here)?,
        };

        let share = LOG_BYTES / (rows.len() * numbers.len()).max(1) as u64;
        let reader = Reader {
            format,
            jobs: here.join("jobs"),
            logs: folder.join(format!("logs/attempt-{number}")),
            is_local,
            log_bytes: with_logs.then(|| share.clamp(LOG_BYTES_PER_LEG.0, LOG_BYTES_PER_LEG.1)),
        };
        attempts.push(Attempt {
            number,
            started: manifest_of_attempt
                .number("started")
                .ok_or(damaged(folder))?,
            result,
            legs: rows.iter().map(|row| reader.leg(row)).collect(),
        });
    }
    if attempts.is_empty() {
        return Err(damaged(folder));
    }
    Ok(Run {
        id: manifest.number("id").ok_or(damaged(folder))?,
        workflow: manifest.get("workflow").to_owned(),
        is_local,
        repository: manifest.get("repository").to_owned(),
        ref_name: manifest.get("ref").to_owned(),
        head_ref: manifest.get("head-ref").to_owned(),
        commit: manifest.get("commit").to_owned(),
        snapshot_of: manifest.get("snapshot-of").to_owned(),
        only: manifest.get("only").to_owned(),
        event: manifest.get("event").to_owned(),
        actor: manifest.get("actor").to_owned(),
        now: epoch(SystemTime::now()),
        attempts,
    })
}

fn format_of(folder: &Path) -> Result<Format, String> {
    match required(&folder.join("format"))?.trim().parse::<u64>() {
        Ok(1) => Ok(Format::First),
        Ok(FORMAT) => Ok(Format::Current),
        Ok(newer @ 1..) => Err(format!(
            "the run in {} has format {newer}, and this wf2slurm reads only formats up to {FORMAT}; \
             use the newer wf2slurm that built its scripts",
            folder.display()
        )),
        _ => Err(damaged(folder)),
    }
}

fn damaged(folder: &Path) -> String {
    format!("{} is not a whole run folder", folder.display())
}
