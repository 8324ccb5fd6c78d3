//! How many lines a team has to check in and review.

use super::SHARED;
use crate::support::{CACHE_STEP, Repo, shared_dir};

fn lengths(repo: &Repo, suffix: &str) -> Vec<usize> {
    let paths = repo.files("slurm").into_iter();
    let paths = paths.filter(|path| path.ends_with(suffix));
    let length = |path| repo.read(format!("slurm/{path}")).lines().count();
    paths.map(length).collect()
}

fn all_lines(repo: &Repo) -> usize {
    lengths(repo, "").iter().sum()
}

#[test]
fn a_sweep_and_changes_to_it_stay_small() {
    let repo = Repo::new();
    repo.config(SHARED);
    for (legs, step, limit) in [(60, "", 13_000), (61, "", 60), (61, CACHE_STEP, 1_500)] {
        repo.sweep(legs, step);
        let lines = repo.lines_to_review();
        assert!((1..=limit).contains(&lines), "{lines} lines, limit {limit}");
    }
}

#[test]
fn the_reference_workflows_stay_small() {
    let Some(workflows) = shared_dir("workflows") else {
        return;
    };
    let repo = Repo::new();
    repo.config(SHARED);
    repo.copy(workflows, ".github/workflows");
    let lines = repo.lines_to_review();
    assert!(lines <= 16_000, "{lines}");
    let longest = lengths(&repo, ".sbatch").into_iter().max().unwrap();
    assert!(longest <= 160, "{longest}");
}

#[test]
fn build_and_init_give_the_true_size_of_both_forms() {
    let repo = Repo::new();
    repo.sweep(2, "");
    repo.build(&[]).succeeds().never_says("shared-runtime");

    repo.sweep(20, "");
    let built = repo.build(&[]).succeeds();
    let standalone = all_lines(&repo);
    repo.wf2slurm(&["init"]).succeeds();
    let draft = repo.read("wf2slurm.toml");
    repo.config(&draft.replace("# shared-runtime", "shared-runtime"));
    repo.build(&[]).succeeds().never_says("shared-runtime");
    let shared = all_lines(&repo);

    built.says(&format!(
        "{standalone} lines. With `shared-runtime = true` in the config it would have {shared}."
    ));
    let figures = format!("{shared} lines to check in, instead of {standalone}.");
    assert!(draft.contains(&figures), "{draft}");
}

#[test]
fn a_bare_standalone_script_stays_small() {
    let repo = Repo::new();
    let job = "{ runs-on: ubuntu-latest, steps: [run: 'true'] }";
    repo.workflow("main", &format!("on: push\njobs: {{ main: {job} }}\n"));
    repo.build(&[]).succeeds();
    let lines = lengths(&repo, ".sbatch")[0];
    assert!(lines <= 1_900, "{lines}");
}

#[test]
fn a_job_that_may_call_srun_carries_nothing_for_expressions_or_step_options() {
    let repo = Repo::new();
    repo.steps("- run: echo hello");
    repo.build(&[]).succeeds();
    let script = repo.read("slurm/main/test/test.sbatch");
    assert!(script.contains("\n  wf_srun --queue\n"));
    for function in ["wf_join_pieces()", "wf_read_options()"] {
        assert!(!script.contains(function), "{function}");
    }
}
