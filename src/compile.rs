//! The whole pipeline, from the paths of workflows to the text of generated files.

use std::path::Path;

use indexmap::IndexMap;

use crate::diagnostic::Diagnostics;
use crate::emit::{Emitter, Output, SHARED_RUNTIME};
use crate::expand::names::{make_unique, slug};
use crate::expand::{Expansion, Library, check_job_entries, expand};
use crate::launch::Files;
use crate::plan::{Memo, Plan, plan};
use crate::site::Site;
use crate::source::{SourceMap, Sources, Span};
use crate::vendor::{Remote, Version};

pub struct Compilation {
    pub output: Output,
    /// The folders that this build is in charge of, also of workflows that now get no files.
    pub workflows: Vec<String>,
}

/// `out` leads from the top of the repository to the output folder, or is absolute.
pub fn compile(
    paths: &[String],
    out: &Path,
    site: &Site,
    sources: &dyn Sources,
    files: &mut SourceMap,
    diagnostics: &mut Diagnostics,
) -> Compilation {
    let mut emitter = Emitter::new(site.name(), site.shared_runtime.then_some(out));
    let workflows = plan_each(paths, site, sources, files, diagnostics, |plan| {
        emitter.workflow(&plan)
    });
    Compilation {
        output: emitter.finish(),
        workflows,
    }
}

/// Hands over one plan at a time, to keep memory low, and returns every workflow's folder.
pub fn plan_each(
    paths: &[String],
    site: &Site,
    sources: &dyn Sources,
    files: &mut SourceMap,
    diagnostics: &mut Diagnostics,
    mut take: impl FnMut(Plan),
) -> Vec<String> {
    let mut library = Library::new(sources, files);
    let mut memo = Memo::default();
    let scripts = Files::new(sources);
    let ids = folders(paths, site, sources);
    for (id, path) in ids.iter().zip(paths) {
        if let Expansion::Workflow(workflow) = expand(id, path, site, &mut library, diagnostics) {
            check_job_entries(&workflow, site, diagnostics);
            take(plan(
                &workflow,
                site,
                library.files,
                &scripts,
                &mut memo,
                diagnostics,
            ));
        }
    }
    ids
}

/// What some workflows use of other repositories.
pub struct Uses {
    /// Each with its first use. What a missing copy would use in turn is not among them.
    pub remotes: IndexMap<Remote, Span>,
    /// False if a workflow or a job could not be read, and so may use more.
    pub is_complete: bool,
}

impl Uses {
    pub fn has(&self, version: &Version) -> bool {
        self.remotes.keys().any(|remote| remote.version == *version)
    }
}

/// Expands the workflows as a build does, so that what never runs here does not count.
pub fn find_uses(
    paths: &[String],
    site: &Site,
    sources: &dyn Sources,
    files: &mut SourceMap,
    diagnostics: &mut Diagnostics,
) -> Uses {
    let mut library = Library::new(sources, files);
    let mut is_complete = true;
    let ids = folders(paths, site, sources);
    for (id, path) in ids.iter().zip(paths) {
        is_complete &= match expand(id, path, site, &mut library, diagnostics) {
            Expansion::Workflow(it) => it.files.values().all(|file| file.broken_jobs.is_empty()),
            Expansion::OnlyCalled | Expansion::SwitchedOff => true,
            Expansion::Failed => false,
        };
    }
    Uses {
        remotes: library.vendored.used,
        is_complete,
    }
}

/// What one workflow would come to, for a command that weighs configs and writes no scripts.
pub struct Trial {
    pub expansion: Expansion,
    pub plan: Option<Plan>,
    pub files: SourceMap,
    pub diagnostics: Diagnostics,
}

pub fn try_out(id: &str, path: &str, site: &Site, sources: &dyn Sources) -> Trial {
    let (mut files, mut diagnostics) = (SourceMap::default(), Diagnostics::default());
    let mut library = Library::new(sources, &mut files);
    let expansion = expand(id, path, site, &mut library, &mut diagnostics);
    let plan = match &expansion {
        Expansion::Workflow(workflow) => {
            let (scripts, memo) = (&Files::new(sources), &mut Memo::default());
            Some(plan(
                workflow,
                site,
                &files,
                scripts,
                memo,
                &mut diagnostics,
            ))
        }
        _ => None,
    };
    Trial {
        expansion,
        plan,
        files,
        diagnostics,
    }
}

/// The folder of each of these workflows, when they are built together.
pub fn folders(paths: &[String], site: &Site, sources: &dyn Sources) -> Vec<String> {
    let taken = Vec::from_iter(site.shared_runtime.then(|| SHARED_RUNTIME.to_owned()));
    let folders = paths.iter().map(|path| folder_of(path, sources));
    make_unique(taken.iter().cloned().chain(folders).collect()).split_off(taken.len())
}

/// The file's stem. `a.yaml` beside `a.yml` keeps its extension, whichever of them is built.
fn folder_of(path: &str, sources: &dyn Sources) -> String {
    let has_twin = path
        .strip_suffix(".yaml")
        .is_some_and(|stem| sources.read(&format!("{stem}.yml")) != Ok(None));
    let name = path.rsplit('/').next().unwrap_or(path);
    match name.rsplit_once('.') {
        Some((stem, _)) if !has_twin => slug(stem),
        _ => slug(name),
    }
}
