//! The driver's parts on their own, straight from `templates/`, with no Slurm and no build.

mod ask;
mod decide;
mod gpu_flags;
mod local;
mod store;
mod time_limit;

use std::path::Path;
use std::process::Command;

use crate::support::{Running, dedent};

/// Runs bash after the given features and what they require, and returns what it prints.
fn bash(features: &[&str], script: &str) -> String {
    let harness = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/integration/driver/harness.sh");
    let mut bash = Command::new("bash");
    bash.arg(harness).arg(dedent(script)).args(features);
    let outcome = Running::start(&mut bash).wait().succeeds();
    assert_eq!(outcome.stderr, "");
    outcome.stdout
}
