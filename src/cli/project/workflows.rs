//! Works out which workflow files a command is about.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::repository::Repository;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, closest};
use crate::site::Site;
use crate::source::Span;

pub const USUAL_FOLDER: &str = ".github/workflows";

/// Paths from the repository's root.
#[derive(Default)]
pub struct Workflows {
    /// Sorted, so that the order of the arguments does not change the output.
    pub files: Vec<String>,
    /// Those that were given whole.
    folders: Vec<String>,
}

impl Workflows {
    pub fn select(
        paths: &[PathBuf],
        site: &Site,
        repository: &mut Repository,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let mut selected = Self::default();
        let mut requests: Vec<(PathBuf, Option<Span>)> = Vec::new();
        if !paths.is_empty() {
            requests.extend(paths.iter().map(|path| (path.clone(), None)));
        } else if let Some(listed) = &site.workflows {
            selected.folders.push(USUAL_FOLDER.to_owned());
            for entry in listed {
                requests.push((locate_listed(&entry.value, repository), Some(entry.span)));
            }
        } else {
            requests.push((repository.locate(USUAL_FOLDER), None));
        }

        if requests.is_empty() {
            let empty = Diagnostic::new(
                Code::NoWorkflows,
                "the config's `workflows` names no workflow",
            );
            diagnostics.push(empty.help("list some, or remove the key to build them all"));
        }
        for (path, span) in requests {
            if let Err(problem) = selected.add(&path, repository) {
                diagnostics.push(Diagnostic { span, ..problem });
            }
        }
        selected.files.sort();
        selected.files.dedup();
        selected
    }

    pub fn covers(&self, workflow: &str) -> bool {
        let folder = workflow.rsplit_once('/').map_or("", |(folder, _)| folder);
        self.folders.iter().any(|given| given == folder)
    }

    fn add(&mut self, path: &Path, repository: &mut Repository) -> Result<(), Diagnostic> {
        let path = &or_here(path);
        if !fs::metadata(path)
            .map_err(|error| missing(path, &error))?
            .is_dir()
        {
            return self.add_file(path, repository);
        }
        let files = yaml_files(path).map_err(|error| missing(path, &error))?;
        if files.is_empty() {
            let message = format!("`{}` has no `.yml` or `.yaml` file", path.display());
            return Err(Diagnostic::new(Code::NoWorkflows, message).help(WHERE_TO_RUN));
        }
        self.folders.extend(repository.name_of(path));
        files
            .iter()
            .try_for_each(|file| self.add_file(file, repository))
    }

    fn add_file(&mut self, path: &Path, repository: &mut Repository) -> Result<(), Diagnostic> {
        if let Some(name) = repository.name_of(path) {
            self.files.push(name);
            return Ok(());
        }
        // Its real path would tie the scripts to this machine.
        let name = format!("{USUAL_FOLDER}/{}", file_name(path));
        if self.files.contains(&name) || !repository.admit(&name, path) {
            let message = format!("two workflows are named `{}`", file_name(path));
            let twins = Diagnostic::new(Code::WorkflowNameTaken, message);
            return Err(twins.help("rename one, or build them into different folders with `--out`"));
        }
        self.files.push(name);
        Ok(())
    }
}

const WHERE_TO_RUN: &str =
    "run this in a repository with `.github/workflows`, or name a workflow file";

/// An entry of the config is a file name in the usual folder, or else a path from the root.
fn locate_listed(entry: &str, repository: &Repository) -> PathBuf {
    let usual = repository.locate(&format!("{USUAL_FOLDER}/{entry}"));
    let from_root = repository.locate(entry);
    let is_path = entry.contains('/') || (!usual.exists() && from_root.exists());
    if is_path { from_root } else { usual }
}

fn yaml_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if is_workflow_name(&file_name(&path)) && !path.is_dir() {
            files.push(path);
        }
    }
    Ok(files)
}

pub fn is_workflow_name(name: &str) -> bool {
    let name = name.to_lowercase();
    // Editors and macOS leave these beside the real files.
    let is_litter = name.starts_with(".#") || name.starts_with("._");
    (name.ends_with(".yml") || name.ends_with(".yaml")) && !is_litter
}

fn missing(path: &Path, error: &io::Error) -> Diagnostic {
    let shown = path.display();
    if error.kind() != io::ErrorKind::NotFound {
        return Diagnostic::new(Code::NoWorkflows, format!("cannot read `{shown}`: {error}"));
    }
    let folder = or_here(path.parent().unwrap_or(path));
    let siblings = yaml_files(&folder).unwrap_or_default();
    let mut names: Vec<String> = siblings.iter().map(|path| file_name(path)).collect();
    names.sort();
    let help = match closest(&file_name(path), names.iter().map(String::as_str)) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None if names.is_empty() => WHERE_TO_RUN.to_owned(),
        None => format!("that folder has `{}`", names.join("`, `")),
    };
    Diagnostic::new(Code::NoWorkflows, format!("there is no `{shown}`")).help(help)
}

fn or_here(path: &Path) -> PathBuf {
    if path.as_os_str().is_empty() {
        ".".into()
    } else {
        path.into()
    }
}

fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}
