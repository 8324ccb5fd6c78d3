//! Translates between the user's paths and the compiler's, which start at the repository's root.

use std::collections::HashMap;
use std::env;
use std::path::{Component, Path, PathBuf};
use std::process::Command;

use super::{CONFIG_NAME, Remotes, text, tree};
use crate::source::{Sources, Tree};

pub struct Repository {
    here: PathBuf,
    root: PathBuf,
    remotes: Remotes,
    /// Files from elsewhere, by the name that the compiler knows them under.
    guests: HashMap<String, PathBuf>,
}

impl Repository {
    /// The repository that holds `path`, or else the one that holds the current folder.
    pub fn around(path: Option<&PathBuf>) -> Self {
        let here = env::current_dir().unwrap_or_default();
        let of_path = path.and_then(|path| root_above(&absolute(&here, path)));
        let root = of_path
            .or_else(|| root_above(&here))
            .unwrap_or_else(|| here.clone());
        Self {
            here,
            remotes: Remotes::of(&root),
            root,
            guests: HashMap::new(),
        }
    }

    pub fn is_around_us(&self) -> bool {
        self.root
            .canonicalize()
            .is_ok_and(|root| self.here.starts_with(root))
    }

    /// The compiler's name for a path of the user's, if it lies in the repository.
    pub fn name_of(&self, path: &Path) -> Option<String> {
        let path = absolute(&self.here, path);
        let inner = path.strip_prefix(&self.root).ok()?;
        Some(inner.to_string_lossy().into_owned())
    }

    /// A path of the user's from the repository's root, or absolute if it lies outside.
    pub fn path_from_top(&self, path: &Path) -> PathBuf {
        let inner = self.name_of(path).map(PathBuf::from);
        inner.unwrap_or_else(|| absolute(&self.here, path))
    }

    /// Lets the compiler read a file from elsewhere as `name`. Returns false if that is taken.
    pub fn admit(&mut self, name: &str, path: &Path) -> bool {
        self.guests
            .entry(name.to_owned())
            .or_insert_with(|| path.to_owned())
            == path
    }

    /// A config from elsewhere keeps a relative path. A whole one would tie the scripts to this machine.
    pub fn name_of_config(&mut self, path: &Path) -> String {
        self.name_of(path).unwrap_or_else(|| {
            let whole = absolute(&self.here, path);
            let from_root = self.root.ancestors().enumerate().find_map(|(up, above)| {
                Some(Path::new(&"../".repeat(up)).join(whole.strip_prefix(above).ok()?))
            });
            let elided = Path::new("...").join(path.file_name().unwrap_or_default());
            let name = from_root.filter(|_| path.is_relative()).unwrap_or(elided);
            let name = name.to_string_lossy().into_owned();
            self.admit(&name, path);
            name
        })
    }

    /// The shortest way from the current folder to what the compiler calls `name`.
    pub fn locate(&self, name: &str) -> PathBuf {
        if let Some(guest) = self.guests.get(name) {
            return guest.clone();
        }
        let path = self.root.join(name);
        match (
            path.strip_prefix(&self.here),
            self.here.strip_prefix(&self.root),
        ) {
            (Ok(below), _) => below.to_owned(),
            (_, Ok(depth)) => depth.iter().map(|_| "..").chain([name]).collect(),
            _ => path,
        }
    }
}

impl Sources for Repository {
    fn read(&self, path: &str) -> Result<Option<String>, String> {
        if !absolute(&self.root, Path::new(path)).starts_with(&self.root) {
            return Err("it lies outside the repository".to_owned());
        }
        text::read(&self.locate(path))
    }

    fn tree(&self, folder: &str) -> Result<Tree, String> {
        tree::read(&self.locate(folder)).map_err(|error| format!("it cannot be read: {error}"))
    }

    fn is_named(&self, repository: &str) -> bool {
        self.remotes.include(repository)
    }

    fn is_beyond_git(&self, path: &str) -> bool {
        is_beyond_git(&self.root, path)
    }
}

/// Whether the file is there, and is in a submodule or ignored by git.
pub fn is_beyond_git(root: &Path, path: &str) -> bool {
    let file = root.join(path);
    let mut folders = file.ancestors().take_while(|folder| *folder != root);
    let is_ignored = || {
        let mut git = Command::new("git");
        let answer = git
            .arg("-C")
            .arg(root)
            .args(["check-ignore", "-q", "--", path])
            .output();
        answer.is_ok_and(|answer| answer.status.success())
    };
    file.exists() && (folders.any(|folder| folder.join(".git").exists()) || is_ignored())
}

fn root_above(path: &Path) -> Option<PathBuf> {
    let is_root = |folder: &&Path| {
        let marks = [".github", ".git", CONFIG_NAME];
        marks.iter().any(|mark| folder.join(mark).exists())
    };
    // A config may be kept beside the workflows, but their paths still start above `.github`.
    let github = path
        .ancestors()
        .find(|folder| folder.ends_with(".github/workflows"));
    let start = github
        .and_then(|folder| folder.ancestors().nth(2))
        .unwrap_or(path);
    start.ancestors().find(is_root).map(Path::to_owned)
}

/// Leaves links alone, so that a workflow keeps the name that it has in the repository.
fn absolute(base: &Path, path: &Path) -> PathBuf {
    let mut whole = PathBuf::new();
    for part in base.join(path).components() {
        match part {
            Component::ParentDir => _ = whole.pop(),
            part => whole.push(part),
        }
    }
    whole
}
