//! Slurm's own `scrontab` judges what `run.sh scrontab` prints.

use super::{hello, project};
use crate::support::Turn;

static THE_USERS_TABLE: Turn = Turn::new();

#[test]
fn schedules_that_scrontab_would_refuse_as_written_install() {
    let _turn = THE_USERS_TABLE.take();
    let schedules = ["0 3 */1 * *", "0 3 * * MON-FRI", "0 3 1 JAN,JUL *"];
    let on = schedules.map(|cron| format!("cron: '{cron}'")).join(", ");
    let workflow = hello().replace("on: push", &format!("on: {{ schedule: [{on}] }}"));
    let Some(repo) = project(&workflow, "") else {
        return;
    };
    repo.write(
        "../table",
        &repo.run("slurm/run.sh", &["scrontab"]).succeeds().stdout,
    );
    let installed = repo.run("scrontab", &["../table"]);
    let table = repo.run("scrontab", &["-l"]).stdout;
    repo.run("scrontab", &["-r"]);
    installed.succeeds();
    assert_eq!(
        table.matches("EVENT=schedule").count(),
        schedules.len(),
        "{table}"
    );
}
