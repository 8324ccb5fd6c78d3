//! What unit tests need from the machine around them.

use std::io::Write;
use std::path::{Path, PathBuf};

/// Says that the calling test cannot run here. CI forbids that with `WF2SLURM_NO_SKIP`.
pub fn skip(why: &str) {
    let forbidden = std::env::var_os("WF2SLURM_NO_SKIP").is_some();
    assert!(!forbidden, "skipped: {why}");
    say(&format!("skipped: {why}"));
}

/// A folder of the outside test data. A clone need not have that data, so even CI may go without,
/// unless it was named or only this folder is missing.
pub fn shared_dir(name: &str) -> Option<PathBuf> {
    let named = std::env::var_os("WF2SLURM_SHARED").map(PathBuf::from);
    let beside = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared");
    let is_expected = named.is_some() || beside.exists();
    let folder = named.unwrap_or(beside).join(name);
    if folder.is_dir() {
        return Some(folder);
    }
    let why = format!("no test data in {}", folder.display());
    match is_expected {
        true => skip(&why),
        false => say(&format!("left out: {why}")),
    }
    None
}

/// The test harness hides what `eprintln!` prints in a passing test.
fn say(line: &str) {
    let _ = writeln!(std::io::stderr(), "{line}");
}
