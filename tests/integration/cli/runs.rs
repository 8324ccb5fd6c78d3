//! `wf2slurm runs`

use serde_json::{Value, json};

use super::report_files::finished_run;
use crate::support::Repo;

fn listing(repo: &Repo, filters: &[&str]) -> Value {
    let printed = repo.wf2slurm(&[&["runs", "--format", "json"], filters].concat());
    serde_json::from_str(&printed.succeeds().stdout).expect("it is JSON")
}

fn column(repo: &Repo, filters: &[&str], field: &str) -> Value {
    let listing = listing(repo, filters);
    let runs = listing["runs"].as_array().expect("a list of runs");
    runs.iter().map(|run| run[field].clone()).collect()
}

#[test]
fn a_leg_is_flaky_if_it_failed_and_passed_on_one_commit() {
    let repo = Repo::with_workflow(
        "
        on: [push, pull_request]
        jobs:
          test:
            runs-on: cpu
            strategy: { fail-fast: false, matrix: { n: [steady, moody] } }
            steps:
              - run: test ${{ matrix.n }} = steady -o -s $TRACE
        ",
    );
    repo.wf2slurm(&["runs"]).succeeds().says("No runs.");
    repo.make("main", &["local"]).fails();
    repo.git(&["checkout", "-qb", "fix"]);
    repo.commit();
    repo.write("../trace", "mended");
    let some = ["local", "EVENT=pull_request", "LEG=moody"];
    repo.make("main", &some).succeeds();
    assert_eq!(listing(&repo, &[])["flaky"], json!([]));
    let results = json!(["failure", "partial success"]);
    assert_eq!(column(&repo, &[], "result"), results);
    let events = column(&repo, &["--branch", "fix"], "event");
    assert_eq!(events, json!(["pull_request"]));

    let id = &column(&repo, &[], "id")[0];
    repo.make("main", &["rerun", &format!("RUN={id}")])
        .succeeds();
    let commit = repo.git(&["rev-parse", "main"]);
    let flaky = json!([{
        "workflow": "main", "job": "test", "leg": "moody", "commit": commit,
        "failed_in": [id], "passed_in": [id],
    }]);
    assert_eq!(listing(&repo, &["--since", "1day"])["flaky"], flaky);
    let line = format!("main/test (moody) on {commit:.7}: failed in {id}");
    repo.wf2slurm(&["runs"]).says(&line);
}

#[test]
fn the_total_is_of_the_runs_that_pass_the_filters() {
    let repo = finished_run();
    let runs = "../state/acme-widgets/runs";
    for copy in ["1001", "1002"] {
        repo.run(
            "cp",
            &["-a", &format!("{runs}/1000"), &format!("{runs}/{copy}")],
        );
    }
    let next_day = "WF_STARTED=86400\n";
    repo.write(format!("{runs}/1001/private/attempt-1/request"), next_day);
    repo.write(format!("{runs}/1002/format"), "99\n");
    for (filters, hours) in [
        (&[][..], 16.0),
        (&["--workflow", "main.yml"], 16.0),
        (&["--workflow", "other"], 0.0),
        (&["--until", "1970-01-01"], 8.0),
        (&["--since", "1970-01-02", "--until", "1970-01-02"], 8.0),
        (&["--since", "7d"], 0.0),
    ] {
        assert_eq!(listing(&repo, filters)["gpu_hours"], hours, "{filters:?}");
    }
    let table = repo.wf2slurm(&["runs"]).succeeds();
    table.says("2 runs, 16.0 GPU-hours").says("has format 99");
    let refused = repo.wf2slurm(&["runs", "--since", "2026-02-30"]).exits(2);
    refused.says("write 2026-01-31");
}
