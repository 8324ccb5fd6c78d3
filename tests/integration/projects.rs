//! Snapshots of each project in `fixtures/projects`: its source, then what is generated from it.

use crate::support::{Repo, fixture, program};

const RUNTIME_MARKER: &str = "# ---- wf2slurm runtime ----\n";

/// Files that are the same for every project, or nearly.
fn is_boilerplate(path: &str) -> bool {
    !path.contains('/') || path.ends_with("/Makefile")
}

fn check(name: &str) {
    let repo = Repo::new();
    let project = fixture("projects").join(name);
    repo.copy(&project, "");
    let built = repo.build(&[]).succeeds();

    let mut shown = String::new();
    for path in repo.files(&project) {
        shown += &format!("==== {path}\n{}\n", repo.read(&path));
    }
    shown += &format!("==== $ wf2slurm build\n{}\n", built.stderr);
    for path in repo
        .files("slurm")
        .iter()
        .filter(|path| !is_boilerplate(path))
    {
        let text = repo.read(format!("slurm/{path}"));
        let top = text
            .split_inclusive(RUNTIME_MARKER)
            .next()
            .unwrap_or_default();
        shown += &format!("==== slurm/{path}\n{top}\n");
    }
    insta::assert_snapshot!(name, shown);
}

#[test]
fn srun() {
    check("srun");
}

#[test]
fn rendezvous() {
    check("rendezvous");
}

#[test]
fn container() {
    check("container");
}

#[test]
fn calls() {
    check("calls");
}

#[test]
fn built_in() {
    check("built-in");
}

#[test]
fn the_example_is_checked_in_as_it_builds() {
    let repo = Repo::new();
    repo.copy(fixture("example"), "");
    let checked = repo.build(&["--check"]);
    assert_eq!(
        checked.code, 0,
        "run `cargo run -- build` in fixtures/example\n{checked}"
    );
}

#[test]
fn the_standalone_script_is_checked_in_as_it_builds_and_needs_no_other_file() {
    let repo = Repo::new();
    repo.copy(fixture("standalone"), "");
    let script = "slurm/ci/hello/hello.sbatch";
    let checked_in = repo.read(script);
    repo.build(&[]).succeeds();
    assert!(
        repo.read(script) == checked_in,
        "run `cargo run -- build` in fixtures/standalone"
    );

    std::fs::remove_dir_all(repo.dir.join("slurm")).unwrap();
    repo.commit();
    repo.write("hello.sbatch", &checked_in);
    repo.run("bash", &["hello.sbatch"])
        .succeeds()
        .says("Hello from acme/widgets");
}

#[test]
fn shellcheck_is_silent_on_a_script_with_the_fewest_features() {
    let Some(shellcheck) = program("shellcheck") else {
        return;
    };
    let repo = Repo::new();
    repo.steps("- run: make test");
    repo.build(&[]).succeeds();
    repo.run(
        shellcheck,
        &["slurm/main/test/test.sbatch", "slurm/main/jobs.sh"],
    )
    .succeeds();
}
