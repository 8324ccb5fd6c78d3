//! What every run needs: a few programs, a commit, and a state folder.

use std::path::{Path, PathBuf};

use super::Checkup;
use crate::cli::machine::{ask, find_program};
use crate::cli::project::Project;
use crate::cli::state::{State, git, top_of_repository};

const OLDEST_BASH: (u32, u32) = (4, 4);
const USUALLY_NOT_SHARED: [&str; 4] = ["/tmp", "/var/tmp", "/dev/shm", "/run"];
const MOVE_STATE: &str =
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
    // The first run makes the folders that are missing.
    let nearest = state.runs.ancestors().find(|folder| folder.exists());
    let is_local = |start: &&str| state.folder.starts_with(start);
    if let Err(error) = tempfile::tempfile_in(nearest.unwrap_or(&top)) {
        let what = format!("cannot write to {name}: {}", error.kind());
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
