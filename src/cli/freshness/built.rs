//! What an output folder holds, and how that differs from generated files.

use std::fs;
use std::path::Path;

use crate::cli::output::source_of;
use crate::cli::project::text;
use crate::emit::{GeneratedFile, RUNTIME_MARKER, SHARED_RUNTIME};
use crate::site::CONFIG_NAME;

/// One workflow's folder, and what it was built from.
pub struct Built {
    pub folder: String,
    pub source: String,
    pub config: String,
}

/// Reads the tables as text, so that nothing of theirs is run.
pub fn built_workflows(out: &Path) -> Vec<Built> {
    let entries = fs::read_dir(out).into_iter().flatten().flatten();
    let read = |entry: fs::DirEntry| {
        let table = text::read(&entry.path().join("jobs.sh")).ok()??;
        let config = table.lines().find_map(|line| line.strip_prefix("config "));
        let config = config.and_then(|word| shlex::split(word)?.pop());
        Some(Built {
            folder: entry.file_name().to_string_lossy().into_owned(),
            source: source_of(&entry.path())?,
            config: config.unwrap_or_else(|| CONFIG_NAME.to_owned()),
        })
    };
    let mut built: Vec<Built> = entries.filter_map(read).collect();
    built.sort_by(|one, other| one.source.cmp(&other.source));
    built
}

#[derive(Clone, Copy, PartialEq)]
pub enum Difference {
    None,
    Runtime,
    Job,
}

pub fn difference(out: &Path, file: &GeneratedFile) -> Difference {
    let holds_a_job = file.path.contains('/') && !file.path.ends_with("/Makefile");
    let found = text::read(&out.join(&file.path));
    let found = found.ok().flatten().unwrap_or_default();
    if file.path == SHARED_RUNTIME && !file.text.is_within(&found) {
        return Difference::Runtime;
    }
    let wanted = file.text.to_string();
    if found == wanted {
        return Difference::None;
    }
    let (found, wanted) = (Parts::of(&found), Parts::of(&wanted));
    if holds_a_job && (found.flags != wanted.flags || found.body != wanted.body) {
        Difference::Job
    } else if found.runtime != wanted.runtime || file.path == "run.sh" {
        Difference::Runtime
    } else {
        Difference::None
    }
}

/// A generated file without the comments at its top.
struct Parts<'a> {
    flags: Vec<Option<Vec<String>>>,
    body: &'a str,
    runtime: &'a str,
}

impl<'a> Parts<'a> {
    fn of(text: &'a str) -> Self {
        let marker = format!("\n{RUNTIME_MARKER}\n");
        let (job, runtime) = text.split_once(&marker).unwrap_or((text, ""));
        let (top, body) = job.split_once("\n\n").unwrap_or((job, ""));
        let flags = top.lines().filter_map(|line| line.strip_prefix("#SBATCH"));
        Self {
            flags: flags.map(shlex::split).collect(),
            body,
            runtime,
        }
    }
}
