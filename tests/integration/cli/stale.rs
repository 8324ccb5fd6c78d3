//! `make` and `dispatch` never pass a commit on the strength of another commit's scripts.

use crate::support::{Outcome, Repo, WF2SLURM};

fn workflow(step: &str) -> String {
    format!("on: push\njobs:\n  test:\n    runs-on: self-hosted\n    steps:\n      - {step}\n")
}

/// `main` is built and committed, and wf2slurm is on `PATH`.
fn current() -> Repo {
    let repo = Repo::with_workflow(&workflow("run: exit 0"));
    repo.commit();
    repo.stand_in("wf2slurm", &format!(r#"exec "{WF2SLURM}" "$@""#));
    repo
}

fn dispatch(repo: &Repo) -> Outcome {
    repo.run("slurm/run.sh", &["dispatch", "--list"])
}

#[test]
fn a_changed_step_is_refused_in_the_commit_that_is_tested() {
    let repo = current();
    repo.workflow("main", &workflow("run: exit 7"));
    repo.make("main", &["local"]).succeeds();
    repo.make("main", &["local", "DIRTY=1"])
        .fails()
        .says("stale");
    repo.run("slurm/run.sh", &["dispatch", "--list", "DIRTY=1"])
        .fails()
        .says("stale");

    repo.commit();
    repo.make("main/test", &["local"])
        .fails()
        .says("`main/test/test.sbatch` is not")
        .says("`wf2slurm build`");
    dispatch(&repo).fails().says("stale");
    repo.make("main", &["local", "STALE=1"])
        .succeeds()
        .says("stale");

    // The scripts need not be committed, but what they were built from must be.
    repo.build(&[]).succeeds();
    dispatch(&repo).succeeds();
    repo.workflow("main", &workflow("run: echo"));
    repo.build(&[]).succeeds();
    repo.make("main", &["local"])
        .fails()
        .says("DIRTY=1 tests uncommitted");
    repo.make("main", &["local", "DIRTY=1"]).succeeds();
}

#[test]
fn comments_pass_and_another_runtime_is_a_note() {
    let repo = current();
    repo.workflow(
        "main",
        &format!("# Why.\n{}", workflow("run: exit 0 # How.")),
    );
    repo.config("# Nothing yet.");
    repo.commit();
    dispatch(&repo).succeeds().never_says("wf2slurm:");

    let script = "slurm/main/test/test.sbatch";
    repo.write(script, &(repo.read(script) + "# Of another release.\n"));
    dispatch(&repo).succeeds().says("another runtime");
}

#[test]
fn actions_called_workflows_and_the_config_count() {
    let repo = current();
    let action = |run| format!("runs: {{using: composite, steps: [{{run: {run}, shell: bash}}]}}");
    let called = |step| workflow(step).replace("push", "workflow_call");
    repo.write("tool/action.yml", &action("date"));
    repo.workflow("called", &called("uses: ./tool"));
    repo.workflow(
        "main",
        "on: push\njobs: {call: {uses: ./.github/workflows/called.yml}}",
    );
    for (path, text) in [
        ("tool/action.yml", action("pwd")),
        (".github/workflows/called.yml", called("run: pwd")),
        ("wf2slurm.toml", "defaults.account = 'ml'".to_owned()),
    ] {
        repo.build(&[]).succeeds();
        repo.commit();
        dispatch(&repo).succeeds().never_says("wf2slurm:");
        repo.write(path, &text);
        repo.commit();
        repo.make("main", &["local"]).fails().says("stale");
    }
}

#[test]
fn a_workflow_that_was_added_or_deleted_is_stale() {
    let repo = current();
    repo.workflow("new", &workflow("run: pwd"));
    repo.commit();
    dispatch(&repo).fails().says("new.yml` has no scripts");
    repo.make("main", &["local"]).succeeds();

    repo.build(&[]).succeeds();
    repo.git(&["rm", "-q", ".github/workflows/new.yml"]);
    repo.commit();
    dispatch(&repo).fails().says("new.yml` was deleted");
    repo.make("new", &["local"]).fails().says("was deleted");
}

#[test]
fn output_is_judged_as_it_was_built() {
    let repo = current();
    repo.workflow("one", &workflow("run: pwd"));
    repo.workflow("two", &workflow("run: pwd"));
    repo.write("sites/my site.toml", "defaults.cpus = 1");
    repo.commit();
    let config = ["--config", "sites/my site.toml", "--out", "ci/out"];
    repo.build(&[&config[..], &[".github/workflows/one.yml"]].concat())
        .succeeds();
    let list = || repo.run("ci/out/run.sh", &["dispatch", "--list"]);
    list()
        .succeeds()
        .says("two.yml` has no scripts, so it does not start");

    let command = "`wf2slurm build --config 'sites/my site.toml'`";
    let script = repo.read("ci/out/one/test/test.sbatch");
    assert!(script.contains(command) && script.contains("# sites/my site.toml, [defaults]"));
    assert!(!script.contains("wf2slurm.toml"));
    repo.write("sites/my site.toml", "defaults.cpus = 2");
    repo.commit();
    list()
        .fails()
        .says("--config 'sites/my site.toml' --out ci/out`");
}

#[test]
fn without_a_wf2slurm_that_can_tell_history_gives_a_warning() {
    let repo = current();
    repo.stand_in("wf2slurm", "echo 'unrecognized subcommand' >&2; exit 2");
    repo.workflow("main", &format!("# Why.\n{}", workflow("run: exit 0")));
    repo.commit();
    dispatch(&repo).succeeds().never_says("wf2slurm:");

    repo.workflow("main", &workflow("run: exit 7"));
    repo.commit();
    repo.make("main", &["local"])
        .succeeds()
        .says("older than .github/workflows/main.yml; run `wf2slurm build`")
        .never_says("unrecognized");
    repo.build(&[]).succeeds();
    dispatch(&repo).succeeds().never_says("wf2slurm:");
}

#[test]
fn only_the_release_in_the_config_writes_the_output() {
    let repo = Repo::new();
    repo.workflow("main", &workflow("run: pwd"));
    let release = format!("version = \"{}\"", env!("CARGO_PKG_VERSION"));
    repo.write("other.toml", "version = '0.0.1'");
    repo.build(&["--config", "other.toml", "--keep-going"])
        .exits(1)
        .says("asks for wf2slurm 0.0.1")
        .says(&format!("`{release}` in other.toml"));
    assert!(!repo.exists("slurm"));
    repo.config(&release);
    repo.build(&[]).succeeds();
}
