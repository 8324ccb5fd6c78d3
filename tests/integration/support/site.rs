//! The strict site of `tests/lab/site`, as its ordinary user meets it.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::fs::{MetadataExt, lchown};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Repo, WF2SLURM, machine};

impl Repo {
    /// An empty repository whose commands run on the site's login node, if there is a site.
    pub fn on_site() -> Option<Self> {
        let login = Login::of(machine::site()?);
        let mut repo = Self::new();
        // The user may be unable to reach the folder in which the binary was built.
        repo.run("install", &[WF2SLURM, "../bin"]).succeeds();
        let owner = format!("{}:{}", login.user, login.group);
        repo.run("chown", &["-R", &owner, ".."]).succeeds();
        repo.move_to(login);
        Some(repo)
    }
}

/// The site's ordinary user, on its login node.
pub(super) struct Login {
    site: PathBuf,
    user: u32,
    group: u32,
}

impl Login {
    fn of(site: PathBuf) -> Self {
        let home = fs::metadata(site.join("home")).expect("SITE_DIR names a site that is up");
        Self {
            site,
            user: home.uid(),
            group: home.gid(),
        }
    }

    pub(super) fn hand_over(&self, path: &Path) {
        lchown(path, Some(self.user), Some(self.group)).expect("the site's tests run as root");
    }

    /// The programs on the way ignore Ctrl-C, so that only [`Repo::start_interruptible`]'s takes it.
    pub(super) fn command(&self, env: &BTreeMap<OsString, OsString>, program: &OsStr) -> Command {
        let assignments = env
            .iter()
            .map(|(name, value)| [name.as_os_str(), value].join(OsStr::new("=")));
        let mut command = Command::new("env");
        command
            .env("SITE_DIR", &self.site)
            .arg("--ignore-signal=INT")
            .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/lab/site"))
            .arg("run")
            .args(assignments)
            .arg(program);
        command
    }
}

/// Something of the site's that only one test can use at a time.
pub struct Turn(Mutex<()>);

impl Turn {
    pub const fn new() -> Self {
        Self(Mutex::new(()))
    }

    /// Take it before the repository is made, so that a failed test's jobs are cancelled first.
    pub fn take(&self) -> MutexGuard<'_, ()> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
