//! The commands of the binary.

mod brevity;
mod check;
mod diagnostics;
mod doctor;
mod doctor_limits;
mod doctor_probe;
mod doctor_tools;
mod files;
mod init;
mod init_choice;
mod leaving_out;
mod output;
mod own_files;
mod plan;
mod report;
mod report_files;
mod runs;
mod selection;
mod stale;
mod tooling;
mod vars;

use std::collections::BTreeMap;

use crate::support::Repo;

const TWO_JOBS: &str = "
    on: push
    jobs:
      lint:
        runs-on: ubuntu-latest
        steps:
          - run: echo linting
      test:
        needs: lint
        runs-on: ubuntu-latest
        strategy:
          matrix:
            python: ['3.11', '3.12']
        steps:
          - run: |
              echo Größe
              echo testing
    ";

/// A repository with `TWO_JOBS` as its workflow `main`, not yet built.
fn two_jobs() -> Repo {
    unbuilt(TWO_JOBS)
}

fn unbuilt(main_workflow: &str) -> Repo {
    let repo = Repo::new();
    repo.workflow("main", main_workflow);
    repo
}

/// Every file under a folder, with its text.
fn contents(repo: &Repo, folder: &str) -> BTreeMap<String, String> {
    let read = |path: String| (path.clone(), repo.read(format!("{folder}/{path}")));
    repo.files(folder).into_iter().map(read).collect()
}
