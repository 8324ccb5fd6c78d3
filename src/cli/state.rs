//! Finds the state folder and this repository's runs, as `templates/runtime/core/state.sh` does.

use std::env;
use std::path::{Path, PathBuf};

use super::machine::ask;

pub struct State {
    pub folder: PathBuf,
    pub runs: PathBuf,
}

impl State {
    /// `configured` is the config's `state`, and `top` is from [`top_of_repository`].
    pub fn find(configured: Option<&str>, top: &Path) -> Result<Self, String> {
        let folder = match (variable("WF2SLURM_STATE"), configured, variable("SCRATCH")) {
            (Some(folder), ..) => folder,
            (None, Some(folder), _) => expand_start(folder)?,
            (None, None, Some(scratch)) => format!("{scratch}/wf2slurm"),
            (None, None, None) => expand_start("~/.local/state/wf2slurm")?,
        };
        let folder = top.join(folder);
        let origin = git(top, &["config", "remote.origin.url"]).unwrap_or_default();
        let name = name_in_url(&origin).unwrap_or_else(|| {
            let name = top.file_name().unwrap_or_default();
            format!("local/{}", name.to_string_lossy())
        });
        // The scripts replace bytes, not characters.
        let plain = |byte: u8| match byte.is_ascii_alphanumeric() || b"._".contains(&byte) {
            true => char::from(byte),
            false => '-',
        };
        let runs = folder.join(String::from_iter(name.bytes().map(plain)));
        Ok(Self {
            runs: runs.join("runs"),
            folder,
        })
    }
}

/// The top of the git repository that holds a folder.
pub fn top_of_repository(folder: &Path) -> Result<PathBuf, String> {
    git(folder, &["rev-parse", "--show-toplevel"]).map(PathBuf::from)
}

pub fn git(folder: &Path, arguments: &[&str]) -> Result<String, String> {
    let folder = folder.to_string_lossy();
    ask(&[&["git", "-C", &folder], arguments].concat(), "")
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

/// Fills in the `~` or the variable that a path starts with.
fn expand_start(path: &str) -> Result<String, String> {
    let (start, rest) = path.split_at(path.find('/').unwrap_or(path.len()));
    let name = match start.strip_prefix('$') {
        Some(name) => name.trim_matches(['{', '}']),
        None if start == "~" => "HOME",
        None => return Ok(path.to_owned()),
    };
    let value =
        variable(name).ok_or(format!("the state folder is {path}, but {name} is not set"))?;
    Ok(value + rest)
}

/// `OWNER/NAME` of a remote. A plain path has none.
fn name_in_url(url: &str) -> Option<String> {
    let url = url.strip_suffix('/').unwrap_or(url);
    let url = url.strip_suffix(".git").unwrap_or(url);
    let path = match url.split_once("://") {
        Some((_, rest)) => rest.split_once('/').filter(|(host, _)| !host.is_empty())?,
        None => url.split_once(':')?,
    };
    let mut parts = path.1.rsplit('/');
    let (name, owner) = (parts.next()?, parts.next()?);
    Some(format!("{owner}/{name}"))
}
