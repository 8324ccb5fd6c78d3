//! Which file of the repository a path in a script means.

use super::StepScript;
use super::value::{Piece, Value};
use crate::expand::normalise;

/// Paths start at the workspace.
#[derive(Clone)]
pub struct Folder {
    /// Where the last `cd` led, if that is known.
    current: Option<String>,
    /// Where the script began. It is back there after a `cd` in a subshell, or a `cd -`.
    first: Option<String>,
    /// The folder of the script or of the action, which `$(dirname "$0")` and the like give.
    home: Option<String>,
}

impl Folder {
    pub fn of(step: &StepScript, directory: Option<&Value>) -> Self {
        let mut folder = Self {
            current: Some(String::new()),
            first: None,
            home: step.action_folder.map(str::to_owned),
        };
        if let Some(directory) = directory {
            folder.enter(directory);
        }
        folder.first.clone_from(&folder.current);
        folder
    }

    /// Where the file at `path` finds itself when it is called from here.
    pub fn in_file(&self, path: &str) -> Self {
        Self {
            current: self.current.clone(),
            first: self.current.clone(),
            home: Some(parent(path).to_owned()),
        }
    }

    pub fn enter(&mut self, path: &Value) {
        self.current = self.meanings(path).into_iter().next();
    }

    /// What the path stands for, if that takes no guess about the current folder.
    pub fn surely(&self, path: &Value) -> Option<String> {
        self.current.as_ref()?;
        self.meanings(path).into_iter().next()
    }

    /// What the path may stand for, the likeliest first.
    pub fn meanings(&self, path: &Value) -> Vec<String> {
        let workspace = Some(String::new());
        let (starts, rest) = match path.pieces() {
            [Piece::Text(text)] if !text.starts_with(['/', '~', '-']) => {
                (vec![&self.current, &self.first], text.as_str())
            }
            [Piece::Unknown | Piece::Late(_), Piece::Text(text)] if text.starts_with('/') => {
                (vec![&self.home, &workspace, &self.current], &text[1..])
            }
            // Such as `cd "$(dirname "$0")"`.
            [Piece::Unknown] if self.home.is_some() => (vec![&self.home], ""),
            _ => return Vec::new(),
        };
        let starts = starts.into_iter().flatten();
        let join = |start: &String| normalise(&format!("./{start}/{rest}"));
        let mut meanings: Vec<String> = starts.filter_map(join).collect();
        // A script often goes to the repository's top by a way that cannot be followed.
        if self.current.is_none() || self.home.is_some() {
            meanings.extend(normalise(rest));
        }
        meanings.dedup();
        meanings
    }
}

pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

/// The path from the repository's top, where `actions/checkout` was given a `path`.
pub fn in_repository<'a>(path: &'a str, checkouts: &[String]) -> &'a str {
    let below = |checkout: &String| path.strip_prefix(checkout.as_str())?.strip_prefix('/');
    checkouts.iter().find_map(below).unwrap_or(path)
}
