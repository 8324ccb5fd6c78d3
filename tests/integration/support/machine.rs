//! What this machine offers. Each function reports a skip when the answer is no.
//!
//! ```ignore
//! let Some(prefix) = conda() else { return };
//! ```

use std::env;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

#[path = "../../../src/testing.rs"]
mod testing;

pub use testing::{shared_dir, skip};

/// Whether the Slurm cluster of `tests/lab/cluster` is up and on `PATH`.
pub fn lab() -> bool {
    let is_set = env::var_os("LAB_DIR").is_some();
    if !is_set {
        skip("no Slurm lab; see tests/lab/cluster");
    }
    is_set
}

/// Whether the tests can run commands as other users.
pub fn other_users() -> bool {
    let is_root = Path::new("/proc/self")
        .metadata()
        .is_ok_and(|it| it.uid() == 0);
    if !is_root {
        skip("only root can act as other users");
    }
    is_root && program("setpriv").is_some()
}

/// The folder of a strict site that `tests/lab/site` has started.
pub fn site() -> Option<PathBuf> {
    component("SITE_DIR")
}

/// The prefix of a conda installation.
pub fn conda() -> Option<PathBuf> {
    component("WF2SLURM_CONDA")
}

/// The prefix of a conda environment with Python and PyTorch.
pub fn torch() -> Option<PathBuf> {
    component("WF2SLURM_TORCH")
}

/// The prefix of a Python environment with DeepSpeed, Lightning and the like. It lies beside PyTorch's.
pub fn libraries() -> Option<PathBuf> {
    let prefix = torch()?.with_file_name("libraries");
    if !prefix.exists() {
        skip("the training libraries are missing; `.ci/install FOLDER --all` adds them");
    }
    prefix.exists().then_some(prefix)
}

/// The prefix of a Python environment with the `oldest` or the `newest` pip and uv.
pub fn installers(age: &str) -> Option<PathBuf> {
    let prefix = torch()?.with_file_name(format!("{age}-installers"));
    if !prefix.exists() {
        skip("other versions of pip and uv are missing; `.ci/install FOLDER --all` adds them");
    }
    prefix.exists().then_some(prefix)
}

/// The prefix of an Apptainer installation.
pub fn apptainer() -> Option<PathBuf> {
    component("WF2SLURM_APPTAINER")
}

/// A prefix with the oldest bash and make that the scripts support.
pub fn old_shell() -> Option<PathBuf> {
    component("WF2SLURM_OLD_SHELL")
}

/// A prefix with node, and the libraries with which the real actions match patterns.
pub fn matchers() -> Option<PathBuf> {
    component("WF2SLURM_MATCHERS")
}

fn component(variable: &str) -> Option<PathBuf> {
    let prefix = env::var_os(variable).map(PathBuf::from);
    if prefix.is_none() {
        skip(&format!("{variable} is not set"));
    }
    prefix
}

/// A program on `PATH`.
pub fn program(name: &str) -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let found = env::split_paths(&path)
        .map(|folder| folder.join(name))
        .find(|candidate| candidate.is_file());
    if found.is_none() {
        skip(&format!("{name} is not installed"));
    }
    found
}

/// A path under the project's `fixtures`.
pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("fixtures")
        .join(name)
}
