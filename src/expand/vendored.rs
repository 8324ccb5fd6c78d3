//! Finds the copies that `wf2slurm vendor` has made, and notes which ones the jobs ask for.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::Expander;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::{Sources, Span};
use crate::vendor::{Lock, Remote, Version, verify};

pub struct Vendored {
    lock: Result<Lock, String>,
    /// Each copy is read once.
    verdicts: HashMap<Version, Result<(), Diagnostic>>,
    /// What the jobs use, whether or not it has a copy, each with its first use.
    pub used: IndexMap<Remote, Span>,
}

impl Vendored {
    pub fn new(sources: &dyn Sources) -> Self {
        Self {
            lock: Lock::read(sources),
            verdicts: HashMap::new(),
            used: IndexMap::new(),
        }
    }

    /// Whether a copy is to take the place of a built-in. A broken lock may have said so.
    pub fn prefers_real(&self, name: &str) -> bool {
        self.lock.as_ref().map_or(true, |it| it.prefers_real(name))
    }

    pub fn commit_of(&self, remote: &Remote) -> Option<&String> {
        Some(&self.lock.as_ref().ok()?.get(remote)?.commit)
    }

    /// Whether there is a copy. One that cannot be trusted is an error.
    fn has(&mut self, remote: &Remote, sources: &dyn Sources) -> Result<bool, Diagnostic> {
        let lock = self.lock.as_ref().map_err(|cause| {
            let help = "restore it with git, or delete it and run `wf2slurm vendor`";
            Diagnostic::new(Code::InvalidLock, cause).help(help)
        })?;
        let Some(locked) = lock.get(remote) else {
            return Ok(false);
        };
        let verdict = self.verdicts.entry(remote.version.clone());
        let verdict = verdict.or_insert_with(|| verify(&remote.version, locked, sources));
        verdict.clone().map(|()| true)
    }
}

impl Expander<'_, '_> {
    /// What `uses` names, if it has a sound copy. `unknown` makes the error for when it has none.
    pub(super) fn vendored(
        &mut self,
        uses: &str,
        span: Span,
        unknown: impl FnOnce(&Self) -> Diagnostic,
    ) -> Option<Remote> {
        let Some(remote) = Remote::parse(uses) else {
            return self.fail(unknown(self).at(span));
        };
        let library = &mut self.library;
        library.vendored.used.entry(remote.clone()).or_insert(span);
        match library.vendored.has(&remote, library.sources) {
            Ok(true) => Some(remote),
            Ok(false) => self.fail(unknown(self).at(span)),
            Err(error) => self.fail(error),
        }
    }
}

/// How `uses` would name `path` in the repository, and at the ref, of the `uses` that is `origin`.
pub fn beside(origin: &str, path: &str) -> String {
    let (name, git_ref) = origin.split_at(origin.find('@').unwrap_or(origin.len()));
    let repository: Vec<&str> = name.split('/').take(2).collect();
    format!("{}/{path}{git_ref}", repository.join("/"))
}

/// The start of the advice for an action or a workflow that has no copy.
pub fn advice_to_vendor(uses: &str) -> &'static str {
    match Remote::parse(uses) {
        Some(_) => "run `wf2slurm vendor` to fetch a copy, or ",
        None => "",
    }
}
