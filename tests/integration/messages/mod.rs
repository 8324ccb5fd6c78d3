//! What the generated shell says to its user, and that it then does as it says.

mod actions;
mod alone;
mod events;
mod make;
mod steps;

use crate::support::Repo;

/// Commits and builds a workflow on `push` whose one job, `test`, has these steps.
#[track_caller]
fn with_steps(steps: &str) -> Repo {
    let repo = Repo::new();
    repo.steps(steps);
    repo.commit();
    repo.build(&[]).succeeds();
    repo
}
