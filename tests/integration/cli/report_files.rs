//! `wf2slurm report`, on a run folder that is written out, so that its times are known.

use std::fs::File;
use std::time::{Duration, UNIX_EPOCH};

use super::report::report;
use crate::support::Repo;

const RUN: &str = "../state/acme-widgets/runs/1000";
const LEG: &str = "private/attempt-1/jobs/train/train";
const LOG: &str = "logs/attempt-1/train/train.log";

fn write(repo: &Repo, path: &str, text: &str, time: u64) {
    let path = repo.write_bytes(format!("{RUN}/{path}"), text.as_bytes());
    let file = File::options()
        .write(true)
        .open(path)
        .expect("the file is ours");
    let time = UNIX_EPOCH + Duration::from_secs(time);
    file.set_modified(time).expect("the file is ours");
}

/// Two hours: ten minutes of waiting, fifty in the queue, and an hour on 2 nodes of 4 GPUs.
pub fn finished_run() -> Repo {
    let repo = Repo::new();
    let request = "WF_WORKFLOW=main\nWF_ASKED_LEG=''\nWF_BACKEND=slurm\nWF_RUN_ID=1000\n";
    let table = "job train train\nleg train train/train.sbatch --gpus 4 --nodes 2\n";
    let steps = "4600\trunning\tInstall\n5500\tsuccess\tInstall\n5500\trunning\tTrain\n";
    for (path, text, time) in [
        ("format", "1\n", 1000),
        ("private/request", request, 1000),
        (
            "private/context",
            "WF_EVENT=$(echo\\ ran\\ >>$TRACE)\nWF_COMMIT=$'a\\tb'\n",
            1000,
        ),
        ("private/includes", "main/\nmain/train\n", 1000),
        ("private/scripts/main/jobs.sh", table, 1000),
        ("private/attempt-1/request", "WF_STARTED=1000\n", 1000),
        (&format!("{LEG}/leg.id"), "77\n", 1000),
        ("private/attempt-1/jobs/train.go", "", 1600),
        (&format!("{LEG}/leg.claim"), "slurm 77\n", 4600),
        (&format!("{LEG}/leg.steps"), steps, 5500),
        (
            &format!("{LEG}/leg.result"),
            "failure\tfailure\t8200\tits node failed\n",
            8200,
        ),
        (
            "private/attempt-1/result",
            "failure\tfailure\t8200\t\n",
            8200,
        ),
    ] {
        write(&repo, path, text, time);
    }
    repo
}

#[test]
fn the_timeline_and_the_gpu_hours_follow_the_files() {
    let repo = finished_run();
    let page = report(&repo, "html");
    for text in [
        r#"waiting" style="--left: 0.00%; width: 8.33%" title="waiting for other jobs: 10m""#,
        r#"queued" style="--left: 8.33%; width: 41.67%" title="queued: 50m""#,
        r#"success" style="--left: 50.00%; width: 12.50%" title="Install: 15m""#,
        r#"failure" style="--left: 62.50%; width: 37.50%" title="Train: 45m""#,
        r#"id="gpu-hours">8.0<"#,
        "<dd>a\tb</dd>",
    ] {
        assert!(page.contains(text), "{text} is missing from {page}");
    }
    assert!(repo.trace().is_empty());

    write(&repo, &format!("{LEG}/leg.size"), "3 8\n", 4600);
    assert!(report(&repo, "html").contains(r#"id="gpu-hours">24.0<"#));
}

#[test]
fn a_huge_log_keeps_both_ends_of_each_step() {
    let repo = finished_run();
    let (lines, line) = ("filler line\n".repeat(100_000), "é".repeat(1_000_000));
    let log = format!("==> Install\nalpha\n{lines}beta==> Train\ngamma{line}delta\n");
    write(&repo, LOG, &log, 8200);
    for format in ["html", "junit"] {
        let text = report(&repo, format);
        assert!(text.len() < 1_000_000, "{} bytes", text.len());
        let mut rest = text.as_str();
        for wanted in [
            "alpha\n", "MB cut", "\nbeta", "Train", "gamma", "MB cut", "delta",
        ] {
            (_, rest) = rest.split_once(wanted).expect(wanted);
        }
    }
}

#[test]
fn a_run_is_named_by_its_id_or_by_a_path() {
    let repo = finished_run();
    write(&repo, LOG, "", 8200);
    // A folder without `format` is a run that is still being made.
    repo.write("../state/acme-widgets/runs/2000/private/request", "");
    let latest = report(&repo, "junit");
    for name in ["1000", RUN, &format!("{RUN}/logs")] {
        let named = repo.wf2slurm(&["report", name, "--format", "junit"]);
        named
            .succeeds()
            .says("Wrote `run-1000.xml` for run 1000 of main (failure).");
        assert_eq!(repo.read("run-1000.xml"), latest);
    }
    let refused = |arguments: &[&str]| repo.wf2slurm(&[&["report"], arguments].concat()).exits(1);
    refused(&["2000"]).says("the latest is 1000");
    refused(&["nowhere"]).says("neither a run's id nor a run's folder");
    refused(&["--out", "no/folder.html"]).says("cannot write `no/folder.html`");
}

#[test]
fn a_newer_or_damaged_run_is_refused() {
    let repo = finished_run();
    write(&repo, "private/attempt-1/request", "WF_STARTED=\n", 1000);
    repo.wf2slurm(&["report"])
        .exits(1)
        .says("is not a whole run folder");
    write(&repo, "format", "3\n", 1000);
    let refused = repo.wf2slurm(&["report"]).exits(1);
    refused.says("has format 3, and this wf2slurm reads only formats up to 2");
    assert!(!repo.exists("run-1000.html"));
}
