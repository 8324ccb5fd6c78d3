//! What needs no more than a current Slurm.

use std::collections::BTreeSet;

use super::{TWO_NODE_LAUNCH, hello, project};

#[test]
fn a_job_runs_and_has_a_log() {
    let Some(repo) = project(&hello(), "") else {
        return;
    };
    repo.make("main", &[]).succeeds();
    assert_eq!(repo.trace(), ["hello"]);
    let logs = repo.logs("main");
    assert!(logs.lines().any(|line| line == "hello"), "{logs}");
}

#[test]
fn a_launch_has_one_rank_on_each_of_two_nodes() {
    let Some(repo) = project(TWO_NODE_LAUNCH, "") else {
        return;
    };
    repo.stand_in(
        "torchrun",
        r#"[[ $* =~ --node.rank[=\ ]([0-9]+) ]] && echo "${BASH_REMATCH[1]} $(hostname)" >>"$TRACE""#,
    );
    repo.make("main", &[]).succeeds();
    let trace = repo.sorted_trace();
    let (ranks, hosts): (Vec<_>, BTreeSet<_>) =
        trace.iter().filter_map(|line| line.split_once(' ')).unzip();
    assert_eq!(ranks, ["0", "1"]);
    assert_eq!(hosts.len(), 2, "{trace:?}");
}
