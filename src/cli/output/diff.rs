//! Shows the changes to a reviewer, who wants to see the jobs and each change to the runtime once.

use std::collections::HashSet;
use std::fs;
use std::time::Duration;

use similar::{ChangeTag, TextDiff};

use super::Changes;
use crate::cli::counted;
use crate::emit::{RUNTIME_MARKER, SHARED_RUNTIME};

/// These hold nothing that comes from a workflow.
const RUNTIME_FILES: &[&str] = &["run.sh", "common.mk", SHARED_RUNTIME];

impl Changes<'_> {
    pub fn diff(&self) -> String {
        let mut diff = String::new();
        let mut runtimes = RuntimeChanges::default();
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
                    runtimes.add(&name, old_runtime, new_runtime);
                }
            }
        }
        for path in &self.stale {
            diff += &format!("{} is no longer generated.\n", path.display());
        }
        if runtimes.files > 0 {
            diff += &runtimes.diff;
            diff += &format!(
                "The runtime differs in {}.\n",
                counted(runtimes.files, "file")
            );
        }
        diff
    }
}

/// Leaves out each hunk that an earlier file has shown. Its line numbers count from the marker.
#[derive(Default)]
struct RuntimeChanges {
    diff: String,
    files: usize,
    compared: HashSet<(String, String)>,
    shown: HashSet<String>,
}

impl RuntimeChanges {
    fn add(&mut self, name: &str, old: &str, new: &str) {
        self.files += usize::from(old != new);
        if old == new || !self.compared.insert((old.to_owned(), new.to_owned())) {
            return;
        }
        let mut hunks = String::new();
        let mut edits = Vec::new();
        for hunk in compare(old, new).unified_diff().iter_hunks() {
            let changes = hunk
                .iter_changes()
                .filter(|it| it.tag() != ChangeTag::Equal);
            let edit: String = changes.map(|it| format!("{}{it}", it.tag())).collect();
            if !self.shown.contains(&edit) {
                hunks += &hunk.to_string();
                edits.push(edit);
            }
        }
        self.shown.extend(edits);
        if !hunks.is_empty() {
            self.diff += &format!("--- {name} (runtime)\n+++ {name} (runtime)\n{hunks}");
        }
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
    let diff = compare(old, new);
    diff.unified_diff().header(old_name, new_name).to_string()
}

fn compare<'a>(old: &'a str, new: &'a str) -> TextDiff<'a, 'a, str> {
    // Past the time-out the diff is still right, only longer.
    TextDiff::configure()
        .timeout(Duration::from_secs(1))
        .diff_lines(old, new)
}
