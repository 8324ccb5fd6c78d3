//! Launchers: the header that they give, and what they do on the lab's nodes.

mod config;
mod evidence;
mod gpu_flags;
mod headers;
mod labels;
mod libraries;
mod others;
mod ports;
mod scripts;
mod srun;
mod torchrun;
mod variables;
mod warnings;

use crate::support::{Outcome, Repo, lab};

impl Repo {
    /// Commits, builds and runs the workflow `main` through Slurm. The outcome holds the logs too.
    #[track_caller]
    fn run_on_lab(&self) -> Outcome {
        self.commit();
        self.build(&[]).succeeds();
        let mut outcome = self.make("main", &["run"]);
        outcome.stdout += &self.logs("main");
        outcome
    }

    /// Waits until Slurm has none of these jobs left.
    fn wait_for_end_of(&self, ids: &[&str]) {
        crate::support::wait_until("the jobs have left the queue", || {
            let queue = self.run("squeue", &["--noheader", "--format=%i"]);
            let queue = queue.succeeds().stdout;
            !queue.lines().any(|id| ids.contains(&id))
        });
    }
}

fn on_lab() -> Option<Repo> {
    lab().then(Repo::new)
}

/// One job of a workflow, whose one step is the script.
fn job(id: &str, runs_on: &str, script: &str) -> String {
    let script = serde_json::Value::from(script);
    format!(
        "  {id}:\n    runs-on: {runs_on}\n    steps:\n      - name: Go\n        run: {script}\n"
    )
}
