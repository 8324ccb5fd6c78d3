//! Finds the state folder and this repository's runs, by asking the functions that store them.

use std::path::{Path, PathBuf};

use super::machine::ask;
use crate::emit::shell_of;

const FEATURES: [&str; 2] = ["runtime/core/git", "runtime/core/state"];
const QUESTION: &str = include_str!("../../templates/doctor/find-state.sh");

pub struct State {
    pub folder: PathBuf,
    pub runs: PathBuf,
    /// What this user keeps of the repository between runs.
    pub home: PathBuf,
}

impl State {
    /// `configured` is the config's `state`, and `top` is from [`top_of_repository`].
    pub fn find(configured: Option<&str>, top: &Path) -> Result<Self, String> {
        let (configured, top) = (configured.unwrap_or_default(), top.to_string_lossy());
        // With `-p`, bash takes no options, functions or start-up file from the environment.
        let command = ["/bin/bash", "-p", "-s", "--", &top, configured];
        let answer = ask(&command, &(shell_of(&FEATURES) + QUESTION))?;
        match answer.split('\0').collect::<Vec<_>>()[..] {
            [folder, runs, home, ""] => Ok(Self {
                folder: folder.into(),
                runs: runs.into(),
                home: home.into(),
            }),
            _ => Err(format!(
                "cannot find the state folder: bash said `{answer}`"
            )),
        }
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
