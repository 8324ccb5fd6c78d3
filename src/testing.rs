//! What unit tests need from the machine around them.

use std::io::Write;
use std::path::{Path, PathBuf};

/// Says that the calling test cannot run here. CI forbids that with `WF2SLURM_NO_SKIP`.
pub fn skip(why: &str) {
    let forbidden = std::env::var_os("WF2SLURM_NO_SKIP").is_some();
    assert!(!forbidden, "skipped: {why}");
    // The test harness hides what `eprintln!` prints in a passing test.
    let _ = writeln!(std::io::stderr(), "skipped: {why}");
}

/// A folder of the outside test data, or a skip if this machine does not have it.
pub fn shared_dir(name: &str) -> Option<PathBuf> {
    let root = match std::env::var_os("WF2SLURM_SHARED") {
        Some(root) => PathBuf::from(root),
        None => Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared"),
    };
    let folder = root.join(name);
    if !folder.is_dir() {
        skip(&format!("no test data in {}", folder.display()));
        return None;
    }
    Some(folder)
}
