//! From what the user typed to a run's folder.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::access::{closed_by, is_own, require_open};
use super::files::numbered_entries;
use crate::cli::diagnostics;
use crate::cli::project::{Project, Selection};
use crate::cli::state::{State, top_of_repository};

pub fn run_folder(given: Option<&Path>, config: Option<PathBuf>) -> Result<PathBuf, String> {
    let id: Option<u64> = given.and_then(|given| given.to_str()?.parse().ok());
    match given {
        Some(folder) if is_run(folder) => return Ok(folder.to_owned()),
        Some(folder) if id.is_none() => return around(folder),
        _ => {}
    }

    let runs = runs_of_repository(config)?;
    let folders = run_folders(&runs)?;
    let place = runs.display();
    let Some(latest) = latest_of(&folders) else {
        return Err(format!("there is no run in {place}; `make` starts one"));
    };
    let Some(id) = id else {
        return Ok(latest.clone());
    };
    let (named, latest) = (runs.join(id.to_string()), latest.file_name());
    let latest = latest.unwrap_or_default().display();
    let missing = format!("there is no run {id} in {place}; the latest is {latest}");
    folders.contains(&named).then_some(named).ok_or(missing)
}

/// From the oldest, with those that a colleague keeps closed.
pub fn run_folders(runs: &Path) -> Result<Vec<PathBuf>, String> {
    require_open(runs, runs)?;
    let ids = numbered_entries(runs, "").into_iter();
    let folders = ids.map(|id| runs.join(id.to_string()));
    Ok(folders.filter(|folder| is_run(folder)).collect())
}

/// As for `make`, the user's own runs come before those of colleagues.
fn latest_of(folders: &[PathBuf]) -> Option<&PathBuf> {
    let from_latest = || folders.iter().rev();
    let open = || from_latest().find(|folder| closed_by(folder).is_none());
    let own = from_latest().find(|folder| is_own(folder));
    own.or_else(open).or(folders.last())
}

/// `make` prints the path of a run's logs, so a path inside a run will do.
fn around(path: &Path) -> Result<PathBuf, String> {
    let whole = path.canonicalize().unwrap_or_default();
    let folder = whole.ancestors().find(|folder| is_run(folder));
    let name = path.display();
    folder
        .map(Path::to_owned)
        .ok_or(format!("`{name}` is neither a run's id nor a run's folder"))
}

/// A closed folder is taken for one, so that the user learns whose it is.
fn is_run(folder: &Path) -> bool {
    match folder.join("format").metadata() {
        Ok(file) => file.is_file() && file.len() > 0,
        Err(error) => error.kind() == ErrorKind::PermissionDenied,
    }
}

pub fn runs_of_repository(config: Option<PathBuf>) -> Result<PathBuf, String> {
    let top = top_of_repository(Path::new(".")).map_err(
        |_| "this is not a git repository; go to the one that ran, or name the run's folder",
    )?;
    let paths = Vec::new();
    let project = Project::open(&Selection { paths, config });
    if !project.config_is_whole {
        diagnostics::show_errors(&project);
        return Err(
            "the config may name the state folder; mend it, or name the run's folder".into(),
        );
    }
    Ok(State::find(project.site.state.as_deref(), &top)?.runs)
}
