//! Whose a run is, and whether this user may read it.

use std::fs;
use std::io::ErrorKind;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use crate::cli::machine::ask;

pub fn is_own(path: &Path) -> bool {
    let owner = |path: &Path| Some(path.metadata().ok()?.uid());
    owner(path) == owner(Path::new("/proc/self"))
}

/// The user who keeps a run closed.
pub fn closed_by(run: &Path) -> Option<String> {
    keeper_of(&run.join("private"))
}

/// The user who keeps this folder, or one above it, closed.
fn keeper_of(folder: &Path) -> Option<String> {
    let refusal = fs::read_dir(folder).err()?;
    if refusal.kind() != ErrorKind::PermissionDenied {
        return None;
    }
    let visible = folder.ancestors().find_map(|it| it.metadata().ok())?;
    let uid = visible.uid().to_string();
    Some(ask(&["id", "-nu", &uid], "").unwrap_or(format!("user {uid}")))
}

/// `whole` is what the user asked for: a run, or all of a repository's.
pub fn require_open(folder: &Path, whole: &Path) -> Result<(), String> {
    match keeper_of(folder) {
        None => Ok(()),
        Some(owner) => Err(format!(
            "{} belongs to {owner}, who has not shared it with you; \
             `share-with` in the config opens later runs to a Unix group",
            whole.display()
        )),
    }
}
