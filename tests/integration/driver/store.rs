//! What the store writes is what it reads back, and nothing else knows where.

use std::path::Path;

use super::bash;
use crate::support::Repo;

/// Runs each line on the leg `a/a` of a fresh attempt, and prints the leg's state after it.
fn states_after(lines: &[&str]) -> Vec<String> {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let mut script = format!(
        "job a a; leg a a.sbatch; plant_tree; WF_MANIFEST=([group]= [id]=1)\n\
         wf_open_attempt {}/runs/1/private 1; mkdir -p \"$WF_JOBS\"\n",
        folder.path().display()
    );
    for line in lines {
        script += &format!(
            "{line}\nread_states\n\
             echo \"try ${{WF_TRY_OF[a/a]-1}} ${{WF_STATE_OF[a/a]}} [${{WF_ID_OF[a/a]-}}]\"\n"
        );
    }
    let printed = bash(&["driver/workflow", "store/states", "store/held"], &script);
    printed.lines().map(str::to_owned).collect()
}

#[test]
fn each_try_has_its_own_id_claim_and_result() {
    #[rustfmt::skip]
    let rows = [
        ("make_leg_folders a/a", "try 1 new []"),
        ("claim_submitting a/a me && ! claim_submitting a/a you || exit", "try 1 submitting []"),
        ("store_holds 'no room' a/a", "try 1 held []"),
        ("claim_submitting a/a you || exit", "try 1 submitting []"),
        ("store_id a/a 5", "try 1 queued [5]"),
        ("wf_open_try a/a 1; wf_claim_try 'slurm 5'", "try 1 running [5]"),
        ("close_try a/a cancelled 'too late'", "try 1 running [5]"),
        ("wf_store_result failure failure preempted interrupted", "try 1 ended [5]"),
        ("open_next_try a/a", "try 2 new []"),
        ("wf_open_try a/a 2; wf_claim_try 'slurm 6'", "try 2 running [6]"),
        ("wf_store_result failure failure preempted requeued", "try 2 ended [6]"),
        ("open_next_try a/a 6", "try 3 queued [6]"),
        ("wf_open_try a/a 3; wf_claim_try 'slurm 6'", "try 3 running [6]"),
        ("wf_store_result success success ''", "try 3 done [6]"),
    ];
    let (lines, expected): (Vec<&str>, Vec<&str>) = rows.into_iter().unzip();
    assert_eq!(states_after(&lines), expected);
}

#[test]
fn a_job_cannot_start_a_try_that_was_closed() {
    let lines = [
        "close_try a/a skipped why",
        "wf_open_try a/a 1; ! wf_claim_try 'slurm 5' || exit",
    ];
    assert_eq!(states_after(&lines), ["try 1 done []"; 2]);
}

#[test]
fn a_job_keeps_its_claim_when_the_link_is_made_but_reported_as_failed() {
    let lines = [
        "make_leg_folders a/a; ln() { command ln \"$@\"; false; }",
        "wf_open_try a/a 1; wf_claim_try 'slurm 5' && ! wf_claim_try 'slurm 6' || exit",
    ];
    assert_eq!(states_after(&lines)[1], "try 1 running [5]");
}

/// As on NFS, what another host has written shows only once its folder has been listed.
#[test]
fn every_folder_is_listed_before_a_missing_name_is_believed() {
    let lines = [
        r#"wf_refresh() { for d; do for f in "$d"/*.unseen; do [[ ! -e $f ]] || mv "$f" "${f%.*}"; done; done; }"#,
        r#"make_leg_folders a/a; wf_open_try a/a 1; echo 'slurm 5' >"$WF_TRY.claim.unseen""#,
        "refresh_attempt",
        r#"echo why >"$WF_LEG/leg.cancel.unseen"; wf_read_cancellation || exit"#,
        r#"echo why >"${WF_JOBS%/*}/cancelled.unseen"; refresh_attempt; read_run_cancellation || exit"#,
    ];
    let states = states_after(&lines);
    assert_eq!(states[..2], ["try 1 new []"; 2]);
    assert_eq!(states[2..], ["try 1 running [5]"; 3]);
}

#[test]
fn only_the_store_names_the_files_of_a_run() {
    let templates = Path::new(env!("CARGO_MANIFEST_DIR")).join("templates");
    let names = r"/(attempt|try)-|/leg\.[a-z]|/private/|\$\{?WF_(JOBS|RUN|TRY|LEG)\}?[/.]";
    let arguments = ["-rnE", "--exclude-dir=store", "--include=*.sh", names];
    let found = Repo::new().run(
        "grep",
        &[&arguments[..], &[&templates.to_string_lossy()]].concat(),
    );
    assert_eq!(found.stdout, "");
    found.exits(1);
}
