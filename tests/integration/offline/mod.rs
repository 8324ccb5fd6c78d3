//! `offline = true`: what `make pull` fetches, jobs install once the server has gone.

mod gate;
mod git;
pub mod index;
mod installers;
mod store;

use self::index::Index;
use crate::support::{Outcome, Repo};

/// A Python of the job's own. It borrows pip, which would take seconds to install.
const VENV: &str = "python3 -m venv --without-pip --system-site-packages env && . env/bin/activate";

fn served() -> Option<(Repo, Index)> {
    let mut repo = Repo::new();
    let index = Index::serve_to(&mut repo)?;
    Some((repo, index))
}

/// Writes a job that checks the repository out and runs this script.
fn script(repo: &Repo, script: &str) {
    let script = crate::support::dedent(script).replace("@VENV", VENV);
    let script = serde_json::Value::from(script);
    repo.steps(&format!("- uses: actions/checkout@v4\n- run: {script}\n"));
}

#[track_caller]
fn pull(repo: &Repo) -> Outcome {
    repo.commit();
    repo.build(&[]).succeeds();
    repo.make("main", &["pull"])
}
