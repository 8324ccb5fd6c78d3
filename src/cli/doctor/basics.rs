//! What every run needs: a few programs, a commit, and a state folder.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::Checkup;
use crate::cli::machine::{ask, find_program};
use crate::cli::project::Project;
use crate::cli::state::{State, git, top_of_repository};

const OLDEST_BASH: (u32, u32) = (4, 4);
const USUALLY_NOT_SHARED: [&str; 4] = ["/tmp", "/var/tmp", "/dev/shm", "/run"];
pub const MOVE_STATE: &str =
    "set `state` in wf2slurm.toml, or WF2SLURM_STATE, to a folder of yours that all nodes share";

pub fn check_programs(checkup: &mut Checkup) {
    let (found, missing): (Vec<&str>, Vec<&str>) = ["make", "git", "awk"]
        .into_iter()
        .partition(|name| find_program(name).is_some());
    for name in missing {
        let fix = format!("install {name}, or load its module, before you run `make`");
        checkup.problem(&format!("`{name}` is not on PATH"), &fix);
    }

    // Scripts start with /bin/bash, and the Makefiles take the one on PATH.
    let versions = ["/bin/bash", "bash"].map(|bash| (bash, version_of(bash)));
    let fix = "use a machine with bash 4.4 or later; the compute nodes need it too";
    match versions.iter().min_by_key(|(_, version)| *version) {
        Some((_, Some((major, minor)))) if (*major, *minor) >= OLDEST_BASH => {
            let bash = format!("bash {major}.{minor}");
            checkup.ok(&[vec![bash.as_str()], found].concat().join(", "));
        }
        Some((bash, Some((major, minor)))) => {
            checkup.problem(&format!("`{bash}` is version {major}.{minor}"), fix);
        }
        _ => checkup.problem("bash does not start", fix),
    }
}

fn version_of(bash: &str) -> Option<(u32, u32)> {
    let version = ask(&[bash, "-c", "echo $BASH_VERSION"], "").ok()?;
    let mut numbers = version.split('.').map(str::parse);
    Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
}

/// Returns the state folder, if it can be named.
pub fn check_state(project: &Project, checkup: &mut Checkup) -> Option<PathBuf> {
    let root = Path::new(".").join(project.repository.locate("."));
    let top = top_of_repository(&root).unwrap_or(root);
    if find_program("git").is_some() && git(&top, &["rev-parse", "--verify", "HEAD"]).is_err() {
        let what = "this is not a git repository with a commit, which is what a run tests";
        checkup.problem(what, "run `git init` if need be, and commit");
    }

    let state = State::find(project.site.state.as_deref(), &top)
        .inspect_err(|cause| checkup.problem(cause, MOVE_STATE))
        .ok()?;
    let name = format!("the state folder {}", state.folder.display());
    let is_local = |start: &&str| state.folder.starts_with(start);
    if let Err(what) = try_out(&state.runs, &name) {
        checkup.problem(&what, MOVE_STATE);
    } else if name.contains(['\\', '\n']) {
        let what = format!("Slurm cannot log to {name}, which has a backslash or a line break");
        checkup.problem(&what, MOVE_STATE);
    } else if USUALLY_NOT_SHARED.iter().any(is_local) {
        let what = format!("{name} is writable, but most clusters do not share it between nodes");
        checkup.note(&what, &format!("if so, {MOVE_STATE}"));
    } else {
        checkup.ok(&format!("{name} is writable"));
    }
    Some(state.folder)
}

/// Does there what a run does: it writes, publishes files by hard links, and runs its own programs.
fn try_out(runs: &Path, name: &str) -> Result<(), String> {
    let cannot_write = |error: io::Error| format!("cannot write to {name}: {}", error.kind());
    let scratch = scratch_beside(runs).map_err(cannot_write)?;
    let [file, link] = ["file", "link"].map(|name| scratch.path().join(name));
    fs::write(&file, "#!/bin/sh\n").map_err(cannot_write)?;

    let [file_name, link] = [&file, &link].map(|path| path.to_string_lossy());
    ask(&["ln", &file_name, &link], "")
        .map_err(|said| format!("cannot make a hard link in {name}, as every run does:\n{said}"))?;
    let allowed = fs::set_permissions(&file, Permissions::from_mode(0o700));
    let ran = (allowed.map_err(|it| it.to_string())).and_then(|()| ask(&[&file_name], ""));
    ran.map(drop)
        .map_err(|said| format!("cannot run a file in {name}; is it mounted `noexec`?\n{said}"))
}

/// A temporary folder in this one. If the first run has yet to make that, it is in the nearest above.
pub fn scratch_beside(folder: &Path) -> io::Result<TempDir> {
    let nearest = folder.ancestors().find(|folder| folder.exists());
    let mut builder = tempfile::Builder::new();
    builder
        .prefix("wf2slurm-doctor-")
        .tempdir_in(nearest.unwrap_or(folder))
}
