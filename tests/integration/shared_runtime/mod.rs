//! `shared-runtime = true`. The cases and a container's launches also run in this form.

mod building;
mod running;
mod size;

use crate::support::Repo;

const SHARED: &str = "shared-runtime = true\n";
const SCRIPT: &str = "slurm/main/test/test.sbatch";
const RUNTIME: &str = "slurm/runtime.sh";

const TRACING: &str = r#"- run: echo ran >>"$TRACE""#;

/// A workflow that needs parts of the runtime which `TRACING` does not.
const CACHING: &str = "
    on: push
    jobs:
      test:
        runs-on: self-hosted
        steps:
          - { uses: actions/cache@v4, with: { path: data, key: data } }
    ";

/// The workflow `main` with these steps, built in the shared form and committed.
fn shared(steps: &str) -> Repo {
    let repo = Repo::new();
    repo.config(SHARED);
    repo.steps(steps);
    repo.build(&[]).succeeds();
    repo.commit();
    repo
}
