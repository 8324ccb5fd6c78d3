//! What `build` writes and removes in the shared form, and when that is stale.

use super::{CACHING, RUNTIME, SCRIPT, SHARED, TRACING, shared};
use crate::support::{Repo, WF2SLURM, program};

fn is_folded(repo: &Repo, path: &str) -> bool {
    let answer = repo.git(&["check-attr", "linguist-generated", path]);
    answer.trim_end().ends_with(": set")
}

#[test]
fn github_folds_the_driver_and_the_runtime_but_not_the_jobs() {
    let repo = shared(TRACING);
    assert!(is_folded(&repo, RUNTIME) && is_folded(&repo, "slurm/run.sh"));
    assert!(!is_folded(&repo, SCRIPT) && !is_folded(&repo, "slurm/main/jobs.sh"));
}

#[test]
fn another_workflows_features_leave_a_script_alone() {
    let repo = shared(TRACING);
    let (script, runtime) = (repo.read(SCRIPT), repo.read(RUNTIME));
    repo.workflow("other", CACHING);
    repo.build(&[]).succeeds();
    assert_eq!(repo.read(SCRIPT), script);
    assert!(repo.read(RUNTIME).len() > runtime.len());

    // Looking at one workflow takes nothing from the other.
    let main = ".github/workflows/main.yml";
    repo.build(&[main]).succeeds().says("is up to date");
    repo.wf2slurm(&["doctor", main]).never_says("out of date");
}

#[test]
fn a_change_of_form_takes_all_the_workflows_along() {
    let repo = shared(TRACING);
    repo.workflow("other", CACHING);
    for (config, has_runtime) in [(SHARED, true), ("", false), (SHARED, true)] {
        repo.config(config);
        repo.build(&[".github/workflows/other.yml"])
            .succeeds()
            .says("Also building `.github/workflows/main.yml`");
        assert_eq!(repo.exists(RUNTIME), has_runtime);
        repo.build(&["--check"]).succeeds();
    }
}

#[test]
fn two_configs_cannot_share_a_runtime() {
    let repo = shared(TRACING);
    repo.workflow("other", CACHING);
    let other = [".github/workflows/other.yml", "--config", "other.toml"];
    for config in [SHARED, ""] {
        repo.write("other.toml", config);
        repo.build(&other).fails().says("mixed-configs");
        assert!(repo.exists(RUNTIME) && !repo.exists("slurm/other"));
    }
}

#[test]
fn a_runtime_sh_of_the_users_is_kept() {
    let repo = Repo::new();
    repo.steps(TRACING);
    repo.write(RUNTIME, "echo mine\n");
    repo.build(&[]).succeeds();
    repo.config(SHARED);
    repo.build(&[]).fails().says("output-in-the-way");
    assert_eq!(repo.read(RUNTIME), "echo mine\n");
}

#[test]
fn check_shows_a_changed_runtime_as_a_diff() {
    let repo = shared(TRACING);
    repo.write_bytes(RUNTIME, (repo.read(RUNTIME) + "# older\n").as_bytes());
    repo.build(&["--check"])
        .exits(1)
        .says("\n-# older\n")
        .says("The runtime differs in 1 file.");
}

#[test]
fn a_changed_job_is_stale_in_either_form_and_another_runtime_is_a_note() {
    let repo = shared(TRACING);
    repo.workflow("other", CACHING);
    repo.build(&[]).succeeds();
    repo.commit();
    repo.stand_in("wf2slurm", &format!(r#"exec "{WF2SLURM}" "$@""#));
    let dispatch = || repo.run("slurm/run.sh", &["dispatch", "--list"]);
    dispatch().succeeds().never_says("wf2slurm:");

    let older = repo.read("slurm/run.sh") + "# older\n";
    repo.write_bytes("slurm/run.sh", older.as_bytes());
    dispatch().succeeds().says("another runtime");

    for (built, committed) in [(SHARED, SHARED), (SHARED, ""), ("", SHARED)] {
        repo.steps(TRACING);
        repo.config(built);
        repo.build(&[]).succeeds();
        repo.config(committed);
        repo.commit();
        let told = dispatch().succeeds().text();
        assert_eq!(
            told.contains("another runtime"),
            built != committed,
            "{told}"
        );

        repo.steps("- run: exit 7");
        repo.commit();
        repo.make("main", &["local"]).fails().says("stale");
    }
}

#[test]
fn shellcheck_is_silent_on_a_script() {
    let Some(shellcheck) = program("shellcheck") else {
        return;
    };
    shared(TRACING).run(shellcheck, &[SCRIPT]).succeeds();
}
