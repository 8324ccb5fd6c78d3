//! Finds generated files that a build no longer makes. It follows no links.

use std::collections::HashSet;
use std::fs::{self, DirEntry};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::apply::UNFINISHED_PREFIX;
use super::{failed, generated_line};
use crate::compile::Compilation;
use crate::diagnostic::Diagnostic;
use crate::emit::SHARED_RUNTIME;
use crate::plan::FORMAT;

pub fn find(
    out: &Path,
    compilation: &Compilation,
    is_deleted: impl Fn(&str) -> bool,
) -> Result<Vec<PathBuf>, Diagnostic> {
    let mut candidates = Vec::new();
    for entry in entries(out)? {
        let name = entry.file_name().to_string_lossy().into_owned();
        if !is_folder(&entry) {
            let may_be_stale = is_unfinished(&entry) || name == SHARED_RUNTIME;
            candidates.extend(may_be_stale.then_some(entry));
        } else if compilation.workflows.contains(&name)
            || source_of(&entry.path()).is_some_and(|source| is_deleted(&source))
        {
            // A workflow's files lie in its own folder and in those of its jobs.
            for inner in entries(&entry.path())? {
                if is_folder(&inner) {
                    candidates.extend(entries(&inner.path()).unwrap_or_default());
                } else {
                    candidates.push(inner);
                }
            }
        }
    }

    let wanted: HashSet<PathBuf> = compilation
        .output
        .files
        .iter()
        .map(|file| out.join(&file.path))
        .collect();
    let is_stale = |entry: &&DirEntry| !wanted.contains(&entry.path()) && is_ours(entry);
    let mut stale: Vec<PathBuf> = candidates
        .iter()
        .filter(is_stale)
        .map(DirEntry::path)
        .collect();
    stale.sort();
    Ok(stale)
}

/// The workflows whose folders were built for a driver of another format.
pub fn outdated_workflows(out: &Path) -> Vec<String> {
    let current = format!("format {FORMAT}");
    let is_outdated = |folder: &PathBuf| {
        let table = fs::read_to_string(folder.join("jobs.sh"));
        table.is_ok_and(|table| table.lines().all(|line| line != current))
    };
    let entries = entries(out).unwrap_or_default();
    let folders = entries
        .iter()
        .filter(|it| is_folder(it))
        .map(DirEntry::path);
    let sources = folders.filter(is_outdated).filter_map(|it| source_of(&it));
    sources.collect()
}

pub fn has_shared_runtime(out: &Path) -> bool {
    let file = out.join(SHARED_RUNTIME);
    file.is_file() && matches!(generated_line(&file), Ok(Some(_)))
}

/// The workflow that a folder was generated from.
pub fn source_of(folder: &Path) -> Option<String> {
    let table = Some(folder.join("jobs.sh")).filter(|it| it.is_file())?;
    let line = generated_line(&table).ok()??;
    let (source, _) = line.strip_prefix(" from ")?.rsplit_once(". To change")?;
    Some(source.to_owned())
}

fn is_ours(entry: &DirEntry) -> bool {
    let Some(metadata) = entry.metadata().ok().filter(fs::Metadata::is_file) else {
        return false;
    };
    // A build can be killed between making a file and writing its first line.
    let is_stillborn = is_unfinished(entry) && metadata.len() == 0;
    is_stillborn || matches!(generated_line(&entry.path()), Ok(Some(_)))
}

fn is_unfinished(entry: &DirEntry) -> bool {
    entry
        .file_name()
        .to_string_lossy()
        .starts_with(UNFINISHED_PREFIX)
}

fn is_folder(entry: &DirEntry) -> bool {
    entry.file_type().is_ok_and(|kind| kind.is_dir())
}

fn entries(folder: &Path) -> Result<Vec<DirEntry>, Diagnostic> {
    match fs::read_dir(folder).and_then(Iterator::collect) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        listed => listed.map_err(|error| failed("list", folder, &error)),
    }
}
