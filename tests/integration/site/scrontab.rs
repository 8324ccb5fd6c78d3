//! Slurm's own `scrontab` judges what `run.sh scrontab` prints. A user has only one table, so this
//! is one test.

use super::{hello, project};

#[test]
fn every_schedule_installs_with_the_configs_names() {
    let schedules = [
        "20 3 */1 * *",
        "20 3 * * MON-FRI",
        "20 3 1 JAN,JUL *",
        "20 1-5/2,*/12 * mar-sep/3 sun,Sat",
        "20 3 31 2 FRI",
        // As it is written, scrontab would take this for minutes 0 and 45, and keep the latter.
        "20/45 3 * * *",
    ];
    let never = "0 0 31 2 *";
    let crons = schedules.iter().chain([&never]);
    let on = Vec::from_iter(crons.map(|cron| format!("cron: '{cron}'"))).join(", ");
    let workflow = hello().replace("on: push", &format!("on: {{ schedule: [{on}] }}"));
    let names = "partition = 'cpu'\naccount = 'ml'\nqos = 'brief'";
    let Some(repo) = project(&workflow, names) else {
        return;
    };
    let table = repo.run("slurm/run.sh", &["scrontab"]).succeeds();
    repo.write("../table", &table.says("that date never comes").stdout);
    // An entry that falls due just now must start nothing.
    repo.git(&["rm", "-rq", "slurm"]);

    let installed = repo.run("scrontab", &["../table"]);
    let listed = repo.run(
        "squeue",
        &["-h", "--name=main.schedule", "--format=%P %a %q %m %S"],
    );
    repo.run("scrontab", &["-r"]);

    installed.succeeds();
    let jobs: Vec<&str> = listed.stdout.lines().collect();
    assert_eq!(jobs.len(), schedules.len(), "{listed}");
    let is_right = |job: &&str| job.starts_with("cpu ml brief 1G ") && job.contains(":20:");
    assert!(jobs.iter().all(is_right), "{listed}");
}
