//! What the jobs of a run have uploaded.

use std::fs;
use std::io;
use std::path::Path;

use serde::Serialize;

use super::log::plain;

#[derive(Serialize)]
pub struct Artifact {
    pub name: String,
    /// Only the run's owner can look inside.
    pub contents: Option<Contents>,
}

#[derive(Default, Serialize)]
pub struct Contents {
    pub files: u64,
    pub bytes: u64,
}

/// In the order of their names.
pub fn artifacts(run: &Path) -> Vec<Artifact> {
    let entries = fs::read_dir(run.join("private/artifacts"));
    let read = |entry: fs::DirEntry| {
        let name = entry.file_name();
        Some(Artifact {
            name: plain(name.to_string_lossy().strip_suffix(".artifact")?),
            contents: measure(&entry.path()).ok(),
        })
    };
    let entries = entries.into_iter().flatten().flatten();
    let mut artifacts: Vec<Artifact> = entries.filter_map(read).collect();
    artifacts.sort_by(|one, other| one.name.cmp(&other.name));
    artifacts
}

/// An artifact has a folder for each upload, beside the file that says when it expires.
fn measure(artifact: &Path) -> io::Result<Contents> {
    let mut contents = Contents::default();
    let mut folders = vec![artifact.to_owned()];
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(&folder)? {
            let entry = entry?;
            if entry.file_type()?.is_dir() {
                folders.push(entry.path());
            } else if folder != artifact {
                contents.files += 1;
                contents.bytes += entry.metadata()?.len();
            }
        }
    }
    Ok(contents)
}
