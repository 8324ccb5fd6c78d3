//! The partition `short` allows 120 minutes, and the QOS `brief` 30.

use super::{HELLO, one_step, project};
use crate::support::{Outcome, Repo};

struct Limit {
    config: &'static str,
    minutes: u32,
    /// Slurm's name for it, or its length. A message must have one of them.
    names: &'static [&'static str],
}

const PARTITION: Limit = Limit {
    config: "partition = 'short'",
    minutes: 120,
    names: &[
        "PartitionTimeLimit",
        "MaxTime",
        "120 min",
        "2:00:00",
        "2 hours",
    ],
};

const QOS: Limit = Limit {
    config: "qos = 'brief'",
    minutes: 30,
    names: &["MaxWall", "30 min", "30:00"],
};

impl Limit {
    fn is_given_to_a_job_without_a_time(&self, as_squeue_prints_it: &str) {
        let step = r#"squeue -hj "$SLURM_JOB_ID" -o %l >>"$TRACE""#;
        let workflow = one_step("runs-on: ubuntu-latest", step);
        let Some(repo) = project(&workflow, self.config) else {
            return;
        };
        repo.make("main", &[]).succeeds();
        assert_eq!(repo.trace(), [as_squeue_prints_it]);
    }

    fn stops_a_longer_job(&self, command: impl Fn(&Repo) -> Outcome) {
        let keys = format!(
            "runs-on: ubuntu-latest, timeout-minutes: {}",
            self.minutes + 60
        );
        let Some(repo) = project(&one_step(&keys, HELLO), self.config) else {
            return;
        };
        let text = command(&repo).fails().says("time").text();
        assert!(self.names.iter().any(|name| text.contains(name)), "{text}");
        repo.await_nothing_left();
        assert_eq!(repo.trace(), [""; 0]);
    }
}

#[test]
fn a_time_that_nobody_chose_is_all_of_the_partitions() {
    PARTITION.is_given_to_a_job_without_a_time("2:00:00");
}

#[test]
fn a_time_that_nobody_chose_is_all_of_the_qos() {
    QOS.is_given_to_a_job_without_a_time("30:00");
}

#[test]
fn doctor_names_the_partitions_limit() {
    PARTITION.stops_a_longer_job(|repo| repo.wf2slurm(&["doctor"]).exits(1));
}

#[test]
fn doctor_names_the_limit_of_the_qos() {
    QOS.stops_a_longer_job(|repo| repo.wf2slurm(&["doctor"]).exits(1));
}

#[test]
fn make_names_the_partitions_limit() {
    PARTITION.stops_a_longer_job(|repo| repo.make("main", &[]));
}

#[test]
fn make_names_the_limit_of_the_qos() {
    QOS.stops_a_longer_job(|repo| repo.make("main", &[]));
}
