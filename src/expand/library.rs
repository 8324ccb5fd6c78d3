//! Reads and parses each file of the repository once, however many jobs use it.

use std::collections::HashMap;
use std::rc::Rc;

use super::vendored::Vendored;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::source::{FileId, SourceMap, Sources, Span};
use crate::workflow::{Action, Workflow, read_action, read_workflow};

pub struct Library<'a> {
    pub(super) sources: &'a dyn Sources,
    pub files: &'a mut SourceMap,
    pub vendored: Vendored,
    workflows: HashMap<String, Loaded<Workflow>>,
    actions: HashMap<String, Loaded<Action>>,
}

pub enum Loaded<T> {
    Parsed(FileId, Rc<T>),
    /// Its errors were reported when it was first read.
    Broken,
    Missing,
}

impl<'a> Library<'a> {
    pub fn new(sources: &'a dyn Sources, files: &'a mut SourceMap) -> Self {
        Self {
            sources,
            files,
            vendored: Vendored::new(sources),
            workflows: HashMap::new(),
            actions: HashMap::new(),
        }
    }

    pub fn exists(&self, path: &str) -> bool {
        self.sources.read(path) != Ok(None)
    }

    pub fn is_named(&self, repository: &str) -> bool {
        self.sources.is_named(repository)
    }

    /// The start of a file that has comments and nothing else.
    pub fn commented_out(&mut self, path: &str) -> Option<Span> {
        let text = self.sources.read(path).ok()??;
        let is_idle = |line: &str| matches!(line, "" | "---") || line.starts_with('#');
        if !text.contains('#') || !text.lines().map(str::trim).all(is_idle) {
            return None;
        }
        let file = self.files.add(path, text);
        Some(Span {
            file,
            start: 0,
            end: 0,
        })
    }

    pub fn workflow(&mut self, path: &str, diagnostics: &mut Diagnostics) -> Loaded<Workflow> {
        let sources = self.sources;
        self.workflow_from(path, || sources.read(path), diagnostics)
    }

    /// A workflow that no file holds. Messages call it `name`.
    pub fn built_in_workflow(
        &mut self,
        name: &str,
        text: &str,
        diagnostics: &mut Diagnostics,
    ) -> Loaded<Workflow> {
        let path = format!("{name} (built in)");
        self.workflow_from(&path, || Ok(Some(text.to_owned())), diagnostics)
    }

    /// Drops a workflow that nothing can call, so that memory does not grow with each one built.
    pub fn forget_workflow(&mut self, path: &str) {
        self.workflows.remove(path);
    }

    /// The action in a folder, which is empty for the repository's root.
    pub fn action(&mut self, folder: &str, diagnostics: &mut Diagnostics) -> Loaded<Action> {
        if let Some(loaded) = self.actions.get(folder) {
            return loaded.clone();
        }
        let mut loaded = Loaded::Missing;
        for name in ["action.yml", "action.yaml"] {
            if matches!(loaded, Loaded::Missing) {
                let path = format!("{folder}/{name}");
                let path = path.trim_start_matches('/');
                loaded = self.parse(path, self.sources.read(path), read_action, diagnostics);
            }
        }
        self.actions.insert(folder.to_owned(), loaded.clone());
        loaded
    }

    fn workflow_from(
        &mut self,
        path: &str,
        read: impl FnOnce() -> Result<Option<String>, String>,
        diagnostics: &mut Diagnostics,
    ) -> Loaded<Workflow> {
        if let Some(loaded) = self.workflows.get(path) {
            return loaded.clone();
        }
        let loaded = self.parse(path, read(), read_workflow, diagnostics);
        self.workflows.insert(path.to_owned(), loaded.clone());
        loaded
    }

    fn parse<T>(
        &mut self,
        path: &str,
        text: Result<Option<String>, String>,
        parse: fn(FileId, &SourceMap, &mut Diagnostics) -> Option<T>,
        diagnostics: &mut Diagnostics,
    ) -> Loaded<T> {
        match text {
            Ok(None) => Loaded::Missing,
            Ok(Some(text)) => {
                let file = self.files.add(path, text);
                parse(file, self.files, diagnostics).map_or(Loaded::Broken, |parsed| {
                    Loaded::Parsed(file, Rc::new(parsed))
                })
            }
            Err(cause) => {
                diagnostics.push(Diagnostic::new(
                    Code::UnreadableFile,
                    format!("cannot read `{path}`: {cause}"),
                ));
                Loaded::Broken
            }
        }
    }
}

impl<T> Clone for Loaded<T> {
    fn clone(&self) -> Self {
        match self {
            Self::Parsed(file, parsed) => Self::Parsed(*file, Rc::clone(parsed)),
            Self::Broken => Self::Broken,
            Self::Missing => Self::Missing,
        }
    }
}

/// A path from the repository's root without `.` or `..` in it, unless it leads outside.
pub fn normalise(path: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." => {
                parts.pop()?;
            }
            _ => parts.push(part),
        }
    }
    (!path.starts_with('/')).then(|| parts.join("/"))
}
