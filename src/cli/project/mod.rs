//! Finds the repository, its config and its workflows, and compiles them.

mod remotes;
mod repository;
pub mod text;
pub mod tree;
mod workflows;

use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};

pub use self::remotes::Remotes;
pub use self::repository::{Repository, is_beyond_git};
use self::workflows::Workflows;
pub use self::workflows::{USUAL_FOLDER, is_workflow_name};
use super::diagnostics::check_accepted;
use crate::compile::{Compilation, compile, plan_each};
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::plan::Plan;
pub use crate::site::CONFIG_NAME;
use crate::site::{Site, read_site};
use crate::source::{SourceMap, Sources};
use crate::workflow::{Workflow, read_workflow};

/// The arguments that say what to compile.
#[derive(Args, Default)]
pub struct Selection {
    /// Workflow files or folders of them [default: the config's `workflows`, else .github/workflows]
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub paths: Vec<PathBuf>,

    /// The site's config [default: wf2slurm.toml, if there is one]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub config: Option<PathBuf>,
}

pub struct Project {
    pub site: Site,
    /// False if entries with errors were left out of `site`.
    pub config_is_whole: bool,
    pub sources: SourceMap,
    pub diagnostics: Diagnostics,
    pub repository: Repository,
    workflows: Workflows,
}

impl Project {
    pub fn open(selection: &Selection) -> Self {
        let mut project = Self {
            site: Site::default(),
            config_is_whole: true,
            sources: SourceMap::default(),
            diagnostics: Diagnostics::default(),
            repository: Repository::around(selection.paths.first()),
            workflows: Workflows::default(),
        };
        let default = [
            PathBuf::from(CONFIG_NAME),
            project.repository.locate(CONFIG_NAME),
        ];
        let default = default
            .into_iter()
            .find(|path| path.symlink_metadata().is_ok());
        if let Some(config) = selection.config.clone().or(default) {
            project.read_config(&config);
        }
        project.workflows = Workflows::select(
            &selection.paths,
            &project.site,
            &mut project.repository,
            &mut project.diagnostics,
        );
        project
    }

    /// Adds a workflow to those that were selected. False if it is one of them, or does not exist.
    pub fn include(&mut self, workflow: &str) -> bool {
        let files = &mut self.workflows.files;
        let place = files.binary_search_by(|file| file.as_str().cmp(workflow));
        let (Err(index), Ok(Some(_))) = (place, self.repository.read(workflow)) else {
            return false;
        };
        files.insert(index, workflow.to_owned());
        true
    }

    /// The paths of the selected workflows.
    pub fn paths(&self) -> &[String] {
        &self.workflows.files
    }

    /// The selected workflows, and those in the usual folder that are not.
    pub fn all_paths(&mut self) -> Vec<String> {
        let (site, ignored) = (Site::default(), &mut Diagnostics::default());
        let mut paths = Workflows::select(&[], &site, &mut self.repository, ignored).files;
        paths.extend_from_slice(self.paths());
        paths.sort();
        paths.dedup();
        paths
    }

    pub fn keep_only(&mut self, is_wanted: impl Fn(&str) -> bool) {
        self.workflows.files.retain(|path| is_wanted(path));
    }

    pub fn compile(&mut self, out: &Path) -> Compilation {
        compile(
            &self.workflows.files,
            &self.repository.path_from_top(out),
            &self.site,
            &self.repository,
            &mut self.sources,
            &mut self.diagnostics,
        )
    }

    /// Hands over the plan of each workflow, and returns every workflow's folder.
    pub fn plan_each(&mut self, take: impl FnMut(Plan)) -> Vec<String> {
        plan_each(
            &self.workflows.files,
            &self.site,
            &self.repository,
            &mut self.sources,
            &mut self.diagnostics,
            take,
        )
    }

    /// The workflows that can be read, with their paths and with nothing expanded.
    pub fn read_workflows(&mut self) -> Vec<(String, Workflow)> {
        let read = |path: &String| {
            let file = self.sources.add(path, self.repository.read(path).ok()??);
            let workflow = read_workflow(file, &self.sources, &mut self.diagnostics)?;
            Some((path.clone(), workflow))
        };
        self.workflows.files.iter().filter_map(read).collect()
    }

    /// `slurm` at the top of the repository when run from inside it, and here otherwise.
    pub fn default_out(&self) -> PathBuf {
        if self.repository.is_around_us() {
            self.repository.locate("slurm")
        } else {
            PathBuf::from("slurm")
        }
    }

    /// Whether this workflow would have been built, had it not been deleted or renamed.
    pub fn has_lost(&self, workflow: &str) -> bool {
        self.workflows.covers(workflow) && matches!(self.repository.read(workflow), Ok(None))
    }

    fn read_config(&mut self, path: &Path) {
        let text = text::read(path).and_then(|text| text.ok_or("there is no such file".to_owned()));
        match text {
            Ok(text) => {
                let file = self.sources.add(self.repository.name_of_config(path), text);
                self.site = read_site(file, &self.sources, &mut self.diagnostics);
                check_accepted(&self.site, &mut self.diagnostics);
            }
            Err(cause) => {
                let message = format!("cannot read `{}`: {cause}", path.display());
                self.diagnostics
                    .push(Diagnostic::new(Code::ConfigUnreadable, message));
            }
        }
        self.config_is_whole = !self.diagnostics.has_errors();
    }
}
