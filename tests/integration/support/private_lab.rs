//! A Slurm cluster for one test that breaks it, or that needs other settings.

use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use super::{Outcome, Repo, Running, lab};

pub struct PrivateLab {
    folder: TempDir,
    settings: &'static str,
}

impl PrivateLab {
    /// `settings` are lines for `slurm.conf`. The repository's commands then reach this cluster.
    pub fn start(repo: &mut Repo, settings: &'static str) -> Option<Self> {
        if !lab() {
            return None;
        }
        let folder = tempfile::Builder::new()
            .prefix("wf2slurm-lab-")
            .tempdir_in("/tmp");
        let folder = folder.expect("a temporary folder");
        repo.set_env("LAB_DIR", folder.path());
        repo.set_env("SLURM_CONF", folder.path().join("slurm.conf"));
        repo.prepend_path(folder.path().join("bin"));
        let lab = Self { folder, settings };
        lab.boot();
        Some(lab)
    }

    /// Starts whatever is not running.
    pub fn boot(&self) {
        self.cluster("up").succeeds();
    }

    pub fn cut_power(&self, node: &str) {
        let pid = std::fs::read_to_string(self.folder.path().join(format!("{node}.pid")));
        let pid = pid.expect("the node was booted");
        Running::start(Command::new("kill").args(["-KILL", pid.trim()]))
            .wait()
            .succeeds();
    }

    fn cluster(&self, verb: &str) -> Outcome {
        let mut command =
            Command::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/lab/cluster"));
        command
            .arg(verb)
            .env("LAB_DIR", self.folder.path())
            .env("LAB_CONF", self.settings);
        Running::start(&mut command).wait()
    }
}

impl Drop for PrivateLab {
    fn drop(&mut self) {
        self.cluster("down");
    }
}
