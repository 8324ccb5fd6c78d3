//! From what the user typed to a run's folder.

use std::path::{Path, PathBuf};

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
    let ids = numbered_entries(&runs, "").into_iter().rev();
    let mut ids = ids.filter(|id| is_run(&runs.join(id.to_string())));
    let place = runs.display();
    let found = match (id, ids.clone().next()) {
        (_, None) => Err(format!("there is no run in {place}; `make` starts one")),
        (None, Some(latest)) => Ok(latest),
        (Some(id), Some(latest)) => ids.find(|known| *known == id).ok_or(format!(
            "there is no run {id} in {place}; the latest is {latest}"
        )),
    };
    Ok(runs.join(found?.to_string()))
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

fn is_run(folder: &Path) -> bool {
    let format = folder.join("format").metadata();
    format.is_ok_and(|file| file.is_file() && file.len() > 0)
}

fn runs_of_repository(config: Option<PathBuf>) -> Result<PathBuf, String> {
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
