//! Short ways to run a few steps on this machine.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use super::{Outcome, Repo, dedent};

impl Repo {
    /// Writes the workflow `main` as one job with these steps.
    pub fn steps(&self, steps: &str) {
        let indent = |line| format!("      {line}\n");
        let steps: String = dedent(steps).lines().map(indent).collect();
        let job = "on: push\njobs:\n  test:\n    runs-on: self-hosted\n    steps:\n";
        self.workflow("main", &format!("{job}{steps}"));
    }

    #[track_caller]
    pub fn run_steps(&self, steps: &str) -> Outcome {
        self.steps(steps);
        self.run_here(&[])
    }

    /// Commits, builds and runs the workflow `main` without Slurm. The outcome holds the logs too.
    #[track_caller]
    pub fn run_here(&self, arguments: &[&str]) -> Outcome {
        self.commit();
        self.build(&[]).succeeds();
        let mut outcome = self.make("main", &[&["local"], arguments].concat());
        outcome.stdout += &self.logs("main");
        outcome
    }

    /// Takes programs off `PATH`. A folder that has one is replaced by links to the rest of it.
    pub fn hide_programs(&mut self, names: &[&str]) {
        let path = self.run("printenv", &["PATH"]).stdout;
        let folders = path.trim_end().split(':').map(Path::new).enumerate();
        let folders = folders.map(|(index, folder)| {
            if names.iter().any(|name| folder.join(name).exists()) {
                link_all_but(names, folder, self.root.join(format!("path-{index}")))
            } else {
                folder.to_owned()
            }
        });
        let path = std::env::join_paths(folders).expect("these came from a PATH");
        self.set_env("PATH", path);
        self.set_env("CONDA_EXE", "");
        self.set_env("MAMBA_EXE", "");
    }
}

fn link_all_but(names: &[&str], folder: &Path, copy: PathBuf) -> PathBuf {
    fs::create_dir_all(&copy).expect("the folder is ours");
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if !names.iter().any(|name| entry.file_name() == *name) {
            symlink(entry.path(), copy.join(entry.file_name())).expect("the folder is ours");
        }
    }
    copy
}
