//! Finds a run that was started a moment ago, and keeps up with it without reading its logs.

use std::ffi::OsString;
use std::path::Path;

use super::files::numbered_entries;
use super::format_of;
use super::manifest::Manifest;

/// Any run that starts from now on has a higher id.
pub fn highest_id(runs: &Path) -> u64 {
    numbered_entries(runs, "").pop().unwrap_or(0)
}

/// The first whole run above an id that was started through the Makefiles in this folder.
pub fn started_after(runs: &Path, id: u64, makefiles: &Path) -> Option<u64> {
    let is_it = |later: &u64| {
        let folder = runs.join(later.to_string());
        let manifest = format_of(&folder).and_then(|_| Manifest::read(&folder.join("private")));
        manifest.is_ok_and(|it| Path::new(it.get("makefiles")) == makefiles)
    };
    let ids = numbered_entries(runs, "").into_iter();
    ids.filter(|later| *later > id).find(is_it)
}

pub fn latest_attempt(folder: &Path) -> Option<u64> {
    numbered_entries(&folder.join("private"), "attempt-").pop()
}

/// The arguments with which bash has the run's own driver move it on.
pub fn settling(folder: &Path) -> Vec<OsString> {
    let private = folder.join("private");
    let driver = private.join("scripts/run.sh");
    vec![
        driver.into(),
        "--on".into(),
        private.into(),
        "status".into(),
        "".into(),
    ]
}
