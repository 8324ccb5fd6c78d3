//! Tells whether the scripts in an output folder are those that a commit's workflows give.

mod built;
pub mod command;
mod commit;

use std::collections::BTreeSet;
use std::path::Path;

pub use self::built::built_workflows;
use self::built::{Built, Difference, difference};
use self::commit::Commit;
use super::project::{USUAL_FOLDER, is_workflow_name};
use super::version::other_release;
use crate::compile::{Compilation, compile};
use crate::diagnostic::{Code, Diagnostics};
use crate::site::{CONFIG_NAME, Site, build_command, read_site};
use crate::source::{SourceMap, Sources};
use crate::vendor::{FOLDER, LOCK_NAME};

/// Each entry is a sentence for the user.
#[derive(Default)]
pub struct Verdict {
    /// Why the scripts must not run. They may if there is nothing here.
    pub stale: Vec<String>,
    pub notes: BTreeSet<String>,
    /// The workflows whose source or config is nowhere to be found, with the reason.
    pub unjudged: Vec<String>,
}

/// Judges one workflow's folder in `out`, or else all of them and the workflows that lack one.
///
/// It runs nothing from the commit or from `out`, which must lie in a working tree.
pub fn judge(out: &Path, revision: &str, folder: Option<&str>) -> Result<Verdict, String> {
    let built = built_workflows(out);
    let is_asked = |it: &&Built| folder.is_none_or(|folder| it.folder == folder);
    let asked: Vec<&Built> = built.iter().filter(is_asked).collect();
    let first = asked.first().ok_or("there are no scripts to judge")?;
    let mut judge = Judge {
        out,
        commit: Commit::open(out, revision, &first.source)?,
        built: &built,
        verdict: Verdict::default(),
    };

    let configs: BTreeSet<&String> = asked.iter().map(|it| &it.config).collect();
    for config in configs {
        let Some(site) = judge.read_config(config) else {
            let reason = format!("the config `{config}` is not to be found");
            judge.verdict.unjudged.push(reason);
            continue;
        };
        for workflow in asked.iter().filter(|it| it.config == *config) {
            judge.compare(workflow, &site);
        }
        if folder.is_none() {
            judge.find_unbuilt(&site);
        }
    }
    Ok(judge.verdict)
}

struct Judge<'a> {
    out: &'a Path,
    commit: Commit,
    built: &'a [Built],
    verdict: Verdict,
}

impl Judge<'_> {
    /// A config that was named on the command line need not be in the repository.
    fn read_config(&self, name: &str) -> Option<Site> {
        let committed = match name.starts_with("../") {
            true => None,
            false => self.commit.read(name).ok()?,
        };
        let text = match committed {
            Some(text) => text,
            None if name == CONFIG_NAME => return Some(Site::default()),
            None => self.commit.on_disk(name).ok()??,
        };
        let mut files = SourceMap::default();
        let file = files.add(name, text);
        Some(read_site(file, &files, &mut Diagnostics::default()))
    }

    /// Errors also show in the files, as they do after `build --keep-going`.
    fn compile(&self, paths: &[String], site: &Site) -> (Compilation, Diagnostics) {
        let (mut files, mut diagnostics) = (SourceMap::default(), Diagnostics::default());
        let compilation = compile(
            paths,
            self.commit.out(),
            site,
            &self.commit,
            &mut files,
            &mut diagnostics,
        );
        (compilation, diagnostics)
    }

    fn compare(&mut self, workflow: &Built, site: &Site) {
        let Built { folder, source, .. } = workflow;
        if self.commit.read(source) == Ok(None) {
            return self.explain_absence(source, site);
        }
        let (mut compilation, diagnostics) = self.compile(std::slice::from_ref(source), site);
        // A folder's name has a suffix where it would have been another workflow's too.
        if !compilation.workflows.contains(folder) {
            let sources: Vec<String> = self.built.iter().map(|it| it.source.clone()).collect();
            (compilation, _) = self.compile(&sources, site);
        }

        let table = format!("{folder}/jobs.sh");
        if compilation
            .output
            .files
            .iter()
            .all(|file| file.path != table)
        {
            let reason = format!("`{source}` no longer gives any scripts");
            return self.refuse_changed(&reason, &diagnostics, site);
        }
        let mut changed = Vec::new();
        let mut has_other_runtime = false;
        for file in &compilation.output.files {
            let owner = file.path.split_once('/').map(|(owner, _)| owner);
            if owner.is_some_and(|owner| owner != folder) {
                continue;
            }
            match difference(self.out, file) {
                Difference::Job => changed.push(&file.path),
                Difference::Runtime => has_other_runtime = true,
                Difference::None => {}
            }
        }

        if let Some(first) = changed.first() {
            let files = match changed.len() - 1 {
                0 => format!("`{first}` is"),
                others => format!("`{first}` and {others} more are"),
            };
            let reason = format!(
                "{files} not what the commit's `{source}`, the files that it uses and the config give"
            );
            self.refuse_changed(&reason, &diagnostics, site);
        } else if has_other_runtime {
            let note = "the jobs are current, but the wf2slurm on PATH would write another runtime";
            self.verdict.notes.insert(note.to_owned());
        }
    }

    fn explain_absence(&mut self, source: &str, site: &Site) {
        if self.commit.last_addition(&[source]).is_some() {
            self.refuse(&format!("`{source}` was deleted or renamed"), site);
        } else if self.commit.on_disk(source) != Ok(None) {
            let reason = format!("`{source}` is not in the commit; commit it");
            self.verdict.stale.push(reason);
        } else {
            // `build` also takes workflows from outside the repository.
            let reason = format!("this repository has no `{source}`");
            self.verdict.unjudged.push(reason);
        }
    }

    /// `build PATH` may have passed over a workflow on purpose, if it is as old as the built ones.
    fn find_unbuilt(&mut self, site: &Site) {
        let built: Vec<&str> = self.built.iter().map(|it| it.source.as_str()).collect();
        for source in self.selected(site) {
            if built.contains(&source.as_str()) || !self.needs_scripts(&source, site) {
                continue;
            }
            let reason = format!("`{source}` has no scripts");
            let was_passed_over = site.workflows.is_none()
                && (self.commit.last_addition(&built))
                    .is_some_and(|then| self.commit.existed_in(&then, &source));
            let advice = format!("list the others under `workflows` in {}", site.name());
            if was_passed_over {
                let note = format!("{reason}, so it does not start; build it, or {advice}");
                self.verdict.notes.insert(note);
            } else {
                self.refuse(&format!("{reason} (to leave it out, {advice})"), site);
            }
        }
    }

    /// A workflow that can only be called, or whose jobs are all left out, gets no folder.
    fn needs_scripts(&self, source: &str, site: &Site) -> bool {
        let (compilation, diagnostics) = self.compile(&[source.to_owned()], site);
        let is_table = |path: &str| path.ends_with("/jobs.sh");
        diagnostics.has_errors() || compilation.output.files.iter().any(|it| is_table(&it.path))
    }

    /// The workflows that a plain `build` would take from the commit.
    fn selected(&self, site: &Site) -> Vec<String> {
        let files_in = |folder: &str| {
            let paths = self.commit.list(folder).into_iter();
            paths.filter(|path| path.rsplit('/').next().is_some_and(is_workflow_name))
        };
        let Some(listed) = &site.workflows else {
            return files_in(USUAL_FOLDER).collect();
        };
        let mut selected = Vec::new();
        for entry in listed {
            let entry = entry.value.trim_start_matches("./");
            let paths = [format!("{USUAL_FOLDER}/{entry}"), entry.to_owned()];
            let is_file = |path: &String| matches!(self.commit.read(path), Ok(Some(_)));
            match paths.into_iter().find(is_file) {
                Some(path) => selected.push(path),
                None => selected.extend(files_in(entry)),
            }
        }
        selected
    }

    /// A build does not help if the commit lacks the vendored copies that the scripts run.
    fn refuse_changed(&mut self, reason: &str, diagnostics: &Diagnostics, site: &Site) {
        let find = |codes: &[Code]| diagnostics.iter().find(|it| codes.contains(&it.code));
        let lock_is_uncommitted = self.commit.read(LOCK_NAME) != self.commit.on_disk(LOCK_NAME);
        let unknown = find(&[Code::UnknownAction, Code::UnknownWorkflow]);
        let error = find(&[Code::CopyDiffers, Code::InvalidLock]);
        let Some(error) = error.or(unknown.filter(|_| lock_is_uncommitted)) else {
            return self.refuse(reason, site);
        };
        self.verdict.stale.push(format!(
            "in the commit, {}; run `wf2slurm vendor`, and commit all of `{FOLDER}` and `{LOCK_NAME}`",
            error.message
        ));
    }

    fn refuse(&mut self, reason: &str, site: &Site) {
        let mut command = build_command(site.name());
        command.extend(self.commit.out_flag());
        let refusal = format!("{reason}; run `{command}`, and commit");
        self.verdict.stale.push(refusal);
        if let Some(mismatch) = other_release(site) {
            let note = format!("{}, which may write other jobs", mismatch.message);
            self.verdict.notes.insert(note);
        }
    }
}
