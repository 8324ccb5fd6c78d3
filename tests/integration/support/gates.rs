//! Holds steps at a known point, and looks for what a run has left behind.

use std::fs;

use super::{Repo, Running, wait_until};

/// `hold NAME` traces the name, then waits for [`Repo::release`] or for the end of the test.
pub(super) const HOLD: &str = r#"
    echo "$1" >>"$TRACE"
    while [[ -e $TRACE && ! -e $TRACE.$1 ]]; do sleep 0.2; done
"#;

impl Repo {
    /// A test run that was started in the background ignores Ctrl-C, and would pass that on.
    pub fn start_interruptible(&self, command: &[&str]) -> Running {
        Running::start(
            self.command("env")
                .arg("--default-signal=INT")
                .args(command),
        )
    }

    #[track_caller]
    pub fn await_trace(&self, line: &str) {
        wait_until(&format!("a step traces {line:?}"), || {
            self.trace().iter().any(|it| it == line)
        });
    }

    pub fn release(&self, name: &str) {
        self.write_bytes(self.root.join(format!("trace.{name}")), b"");
    }

    /// The ids of this repository's jobs that Slurm still lists.
    pub fn queue(&self) -> Vec<String> {
        let listing = self
            .run("squeue", &["--noheader", "--format=%i %Z"])
            .succeeds()
            .stdout;
        let root = self.root.to_string_lossy();
        let ours = listing.lines().filter(|line| line.contains(&*root));
        ours.filter_map(|line| Some(line.split_once(' ')?.0.to_owned()))
            .collect()
    }

    /// The pid and command line of each process that has this repository's environment.
    pub fn processes(&self) -> Vec<(String, String)> {
        let mark = format!("TRACE={}/trace\0", self.root.display());
        let entries = fs::read_dir("/proc").expect("this is Linux").flatten();
        let found = entries.filter_map(|entry| {
            let read = |name| {
                Some(String::from_utf8_lossy(&fs::read(entry.path().join(name)).ok()?).into_owned())
            };
            let pid = entry.file_name().to_string_lossy().into_owned();
            read("environ")?
                .contains(&mark)
                .then_some((pid, read("cmdline")?.replace('\0', " ")))
        });
        found.collect()
    }

    /// Waits until neither Slurm nor any machine has something of this repository's.
    #[track_caller]
    pub fn await_nothing_left(&self) {
        wait_until("no job is left", || self.queue().is_empty());
        self.await_no_process();
    }

    /// A process that has been killed is still listed until the kernel gives it a turn to end in.
    #[track_caller]
    pub fn await_no_process(&self) {
        wait_until("no process is left", || self.processes().is_empty());
    }

    /// The files under the state folder that hold this text.
    pub fn state_files_with(&self, text: &str) -> Vec<String> {
        let found = self.run(
            "grep",
            &["-rlF", "-D", "skip", text, &self.state().to_string_lossy()],
        );
        found.stdout.lines().map(str::to_owned).collect()
    }
}
