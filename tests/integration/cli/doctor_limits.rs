//! What `wf2slurm doctor` makes of a site's limits, with stand-ins that give a real site's answers.

use super::doctor::{ONE_JOB, built, doctor};
use crate::support::Repo;

const RECORDED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/cli/cluster/recorded");

fn on_strict_site(job_keys: &str, defaults: &str) -> Repo {
    let workflow = ONE_JOB.replace("steps:", &format!("{job_keys} steps:"));
    let mut repo = built(&workflow, &format!("[defaults]\n{defaults}"));
    repo.set_env("RECORDED", RECORDED);
    let answers = r#"
        case "${0##*/} $*" in
          sinfo*) cat "$RECORDED/sinfo.txt" ;;
          *'show config') cat "$RECORDED/config.txt" ;;
          *'show partition') cat "$RECORDED/partitions.txt" ;;
          *'show qos'*) cat "$RECORDED/qos.txt" ;;
          *'show user'*) echo ml ;;
          *ParentName) cat "$RECORDED/parents.txt" ;;
          *) cat "$RECORDED/associations.txt" ;;
        esac
        "#;
    for name in ["sinfo", "scontrol", "sacctmgr"] {
        repo.stand_in(name, answers);
    }
    repo
}

#[test]
fn a_chosen_time_above_the_limit_is_a_problem() {
    let repo = on_strict_site("timeout-minutes: 180,", "partition = 'short'");
    doctor(&repo)
        .exits(1)
        .says("main/a can never start")
        .says("asks for 180 minutes, but MaxTime of the partition `short` is 120 minutes")
        .says("lower `timeout-minutes`");

    let repo = on_strict_site("", "qos = 'brief'\ntime = 31");
    doctor(&repo)
        .exits(1)
        .says("MaxWall of the QOS `brief` is 30 minutes")
        .says("set `time` or `qos` under [jobs.\"main/a\"]");

    let mut repo = on_strict_site("", "qos = 'brief'");
    repo.set_env("SBATCH_FLAGS", "-t 31");
    doctor(&repo).exits(1).says("change it in SBATCH_FLAGS");
}

#[test]
fn a_time_that_nobody_chose_is_tested_as_make_would_fit_it() {
    for keys in ["", "timeout-minutes: 30,"] {
        let repo = on_strict_site(keys, "qos = 'strict'\nmem = '1G'");
        doctor(&repo)
            .succeeds()
            .says("`make` gives main/a 30 minutes, the MaxWall of the QOS `strict`")
            .says("a plain `sbatch` needs `--time`")
            .never_says("warning");
        assert_eq!(repo.trace(), ["--test-only --time=30 0"]);
    }
}

#[test]
fn memory_without_a_default_is_a_warning() {
    doctor(&on_strict_site("", ""))
        .succeeds()
        .says("warning  no `mem` is set for main/a")
        .says("takes all of a node's");
}

#[test]
fn a_partitions_limits_hold_while_accounting_is_down() {
    let repo = on_strict_site("timeout-minutes: 180,", "partition = 'short'");
    repo.stand_in("sacctmgr", "echo 'Connection refused' >&2; exit 1");
    doctor(&repo)
        .exits(1)
        .says("MaxTime")
        .says("not all of the site's limits are known: Connection refused");
}
