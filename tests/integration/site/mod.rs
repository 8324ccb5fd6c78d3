//! Runs on the strict site of `tests/lab/site`, with a current Slurm.

mod gpu_flags;
mod login_only;
mod memory;
mod plain;
mod preemption;
mod scrontab;
mod submit_limit;
mod time_limits;
mod variables;

use crate::support::{Repo, Row, dedent};

const HELLO: &str = r#"echo hello | tee -a "$TRACE""#;

const TWO_NODE_LAUNCH: &str = "
    on: push
    jobs:
      train:
        runs-on: ubuntu-latest
        timeout-minutes: 60
        steps:
          - run: torchrun --nnodes=2 --nproc_per_node=1 train.py
";

/// A workflow whose job `test` has these keys and one step.
fn one_step(keys: &str, script: &str) -> String {
    let script = serde_json::Value::from(script);
    format!("on: push\njobs: {{ test: {{ {keys}, steps: [run: {script}] }} }}")
}

fn hello() -> String {
    one_step("runs-on: ubuntu-latest", HELLO)
}

/// The workflow `main`, with these lines under `[defaults]`. Without `mem`, each job would take a
/// whole node from the other tests.
#[track_caller]
fn project(workflow: &str, defaults: &str) -> Option<Repo> {
    project_without_mem(workflow, &format!("mem = '1G'\n{}", dedent(defaults)))
}

#[track_caller]
fn project_without_mem(workflow: &str, defaults: &str) -> Option<Repo> {
    let repo = Repo::on_site()?;
    repo.workflow("main", workflow);
    repo.config(&format!("[defaults]\n{defaults}\n"));
    repo.build(&[]).succeeds();
    repo.commit();
    Some(repo)
}

/// The status of a job with one leg.
#[track_caller]
fn leg(repo: &Repo, job: &str) -> Row {
    let rows = repo.status("main");
    let found = rows.iter().find(|row| row.job == job).cloned();
    found.unwrap_or_else(|| panic!("no job {job} in {rows:?}"))
}
