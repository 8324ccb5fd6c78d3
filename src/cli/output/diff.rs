//! Shows the changes to a reviewer, who wants to see the jobs and hear of the runtime once.

use std::fs;
use std::time::Duration;

use similar::TextDiff;

use super::Changes;
use crate::cli::counted;
use crate::emit::RUNTIME_MARKER;

/// These hold nothing that comes from a workflow.
const RUNTIME_FILES: &[&str] = &["run.sh", "common.mk"];

impl Changes<'_> {
    pub fn diff(&self) -> String {
        let mut diff = String::new();
        let mut other_runtimes = 0;
        for file in &self.writes {
            let path = self.out.join(&file.path);
            let name = path.display().to_string();
            let new = file.text.to_string();
            let old = fs::read(&path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
            let (new_job, new_runtime) = split(&file.path, &new);
            match old {
                Err(_) if new_job.is_empty() => diff += &format!("{name} is missing.\n"),
                Err(_) => diff += &unified(("/dev/null", ""), (&name, new_job)),
                Ok(old) if old == new => diff += &format!("{name} is not executable.\n"),
                Ok(old) if old.replace("\r\n", "\n") == new => {
                    diff += &format!("{name} has CRLF line ends.\n");
                }
                Ok(old) => {
                    let (old_job, old_runtime) = split(&file.path, &old);
                    diff += &unified((&name, old_job), (&name, new_job));
                    other_runtimes += usize::from(old_runtime != new_runtime);
                }
            }
        }
        for path in &self.stale {
            diff += &format!("{} is no longer generated.\n", path.display());
        }
        if other_runtimes > 0 {
            diff += &format!(
                "The runtime differs in {}.\n",
                counted(other_runtimes, "file")
            );
        }
        diff
    }
}

/// The part that comes from a workflow, and the runtime.
fn split<'a>(path: &str, text: &'a str) -> (&'a str, &'a str) {
    if RUNTIME_FILES.contains(&path) {
        return ("", text);
    }
    text.split_at(text.rfind(RUNTIME_MARKER).unwrap_or(text.len()))
}

fn unified((old_name, old): (&str, &str), (new_name, new): (&str, &str)) -> String {
    // Past the time-out the diff is still right, only longer.
    let diff = TextDiff::configure()
        .timeout(Duration::from_secs(1))
        .diff_lines(old, new);
    diff.unified_diff().header(old_name, new_name).to_string()
}
