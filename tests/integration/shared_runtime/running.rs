//! How a script finds its runtime, and what it does without the right one.

use std::fs;

use super::{CACHING, RUNTIME, SCRIPT, SHARED, TRACING, shared};
use crate::support::{Outcome, Repo, lab};

const REFUSAL: &str = "is missing, or is not the runtime that this script was built for";

/// Starts a copy of the script from a folder, as Slurm does.
fn run_spooled(repo: &Repo, script: &str, folder: &str) -> Outcome {
    let copy = repo.write(
        repo.root.join("spool/job1/slurm_script"),
        &repo.read(script),
    );
    repo.run("env", &["-C", folder, &copy.to_string_lossy()])
}

#[test]
fn plain_sbatch_works_from_anywhere_in_the_repository() {
    if !lab() {
        return;
    }
    let repo = shared(TRACING);
    for (folder, script) in [(".", SCRIPT), ("slurm/main/test", "test.sbatch")] {
        let sbatch = ["-C", folder, "sbatch", "--output=/dev/null", script];
        repo.run("env", &sbatch).succeeds();
        repo.await_trace("ran");
        repo.await_nothing_left();
        repo.clear_trace();
    }
}

#[test]
fn a_copy_finds_the_runtime_of_a_project_below_the_top_and_in_any_folder() {
    let repo = Repo::new();
    repo.write("part/wf2slurm.toml", SHARED);
    repo.write(
        "part/.github/workflows/main.yml",
        &format!("on: push\njobs:\n  test:\n    runs-on: self-hosted\n    steps:\n      {TRACING}"),
    );
    repo.build(&["part/.github/workflows", "--out", "part/it's $out"])
        .succeeds();
    repo.commit();
    let script = "part/it's $out/main/test/test.sbatch";
    for folder in ["part", "part/.github/workflows"] {
        run_spooled(&repo, script, folder).succeeds();
    }
    repo.run("bash", &[script]).succeeds();
    assert_eq!(repo.trace(), ["ran"; 3]);
}

#[test]
fn a_runtime_that_is_missing_cut_short_edited_or_of_other_scripts_is_refused() {
    let repo = shared(TRACING);
    let whole = repo.read(RUNTIME);
    let other = Repo::new();
    other.config(SHARED);
    other.workflow("main", CACHING);
    other.build(&[]).succeeds();

    let cut_short = &whole[..whole.rfind("\nif wf_wants").unwrap()];
    let edited = whole.replace("\nwf_main() {", "\nwf_main() { exit 0;");
    let longer = format!("{whole}wf_main() {{ exit 0; }}\n");
    for text in ["", cut_short, &edited, &longer, &other.read(RUNTIME)] {
        repo.write_bytes(RUNTIME, text.as_bytes());
        run_spooled(&repo, SCRIPT, ".").fails().says(REFUSAL);
        let made = repo.make("main", &["local"]).fails();
        assert!(
            (made.text() + &repo.logs("main")).contains(REFUSAL),
            "{made}"
        );
    }
    fs::remove_file(repo.dir.join(RUNTIME)).unwrap();
    run_spooled(&repo, SCRIPT, ".").fails().says(REFUSAL);
    repo.make("main", &["local"]).fails().says(REFUSAL);
    assert_eq!(repo.trace(), [""; 0]);
}

#[test]
fn a_runtime_above_the_repository_is_never_loaded() {
    let repo = shared(TRACING);
    let above = repo.dir.parent().unwrap().join("slurm");
    fs::create_dir_all(&above).unwrap();
    fs::rename(repo.dir.join(RUNTIME), above.join("runtime.sh")).unwrap();
    run_spooled(&repo, SCRIPT, ".").fails().says(REFUSAL);
}

#[test]
fn a_run_keeps_its_runtime_for_later_jobs_and_the_shell() {
    for target in ["local", "run"] {
        if target == "run" && !lab() {
            return;
        }
        let repo = shared(TRACING);
        repo.workflow(
            "main",
            r#"
            on: push
            jobs:
              first: { runs-on: self-hosted, steps: [run: hold first] }
              second:
                needs: first
                runs-on: self-hosted
                steps: [run: 'echo second >>"$TRACE"; echo kept >file; exit 3']
            "#,
        );
        repo.build(&[]).succeeds();
        repo.commit();
        let make = repo.start_make("main", &[target]);
        repo.await_trace("first");
        fs::remove_file(repo.dir.join(RUNTIME)).unwrap();
        repo.release("first");
        make.wait().fails();
        assert_eq!(repo.trace(), ["first", "second"]);

        repo.config("");
        repo.build(&[]).succeeds();
        repo.run("bash", &["-c", "make -s -C slurm/main shell <<<'cat file'"])
            .succeeds()
            .says("kept");
    }
}

#[test]
fn the_users_options_and_functions_do_not_reach_the_runtime() {
    let mut repo = shared(TRACING);
    repo.set_env("SHELLOPTS", "errexit:nounset:noclobber:allexport");
    repo.set_env("BASH_FUNC_source%%", "() { exit 9; }");
    run_spooled(&repo, SCRIPT, "slurm").succeeds();
    repo.make("main", &["local"]).succeeds();
    assert_eq!(repo.trace(), ["ran"; 2]);
}
