//! What `wf2slurm init` chooses and leaves out.

use super::{two_jobs, unbuilt};
use crate::support::Repo;

/// Drafts a config, builds with it, and returns the folders of the jobs that got scripts.
fn built_after_init(repo: &Repo) -> Vec<String> {
    repo.wf2slurm(&["init"]).succeeds();
    repo.build(&[]).succeeds();
    let mut scripts = repo.files("slurm");
    scripts.retain(|path| path.ends_with(".sbatch"));
    let folder = |path: &String| {
        path.rsplit_once('/')
            .expect("it is in a folder")
            .0
            .to_owned()
    };
    let mut folders: Vec<String> = scripts.iter().map(folder).collect();
    folders.sort();
    folders.dedup();
    folders
}

#[test]
fn workflows_with_cluster_jobs_are_chosen_and_the_others_get_a_reason() {
    let repo = two_jobs();
    let on_cluster = |job: &str| format!("on: push\njobs:\n  a: {{ runs-on: box, {job} }}");
    repo.workflow("gpu", &on_cluster("steps: [run: make]"));
    repo.workflow("remote", &on_cluster("steps: [uses: acme/bench@v1]"));
    repo.workflow("misspelt", &on_cluster("stepz: []"));
    repo.workflow("off", "# on: push");
    assert_eq!(built_after_init(&repo), ["gpu/a"]);

    let config = repo.read("wf2slurm.toml");
    for (name, reason) in [
        ("main", "it has no job for a cluster"),
        ("remote", "`acme/bench`"),
        ("remote", "`wf2slurm vendor` brings it back"),
        ("misspelt", "stepz"),
        ("off", "only comments"),
    ] {
        let start = format!("  # \"{name}.yml\",");
        let line = config.lines().find(|line| line.starts_with(&start));
        assert!(
            line.is_some_and(|it| it.contains(reason)),
            "{name}: {config}"
        );
    }
}

#[test]
fn nothing_passes_in_place_of_a_test_that_is_left_out() {
    let repo = unbuilt(
        "
        on: push
        jobs:
          lint: { runs-on: ubuntu-latest, steps: [uses: acme/lint@v1] }
          prepare: { needs: lint, runs-on: ubuntu-latest, steps: [run: make] }
          train: { needs: prepare, runs-on: 2gpu, steps: [run: make] }
          bench: { runs-on: 2gpu, steps: [run: make, uses: acme/bench@v1] }
          verdict:
            needs: [train, bench]
            runs-on: 1gpu
            steps:
              - run: test ${{ contains(needs.*.result, 'failure') }} = false
          publish: { needs: bench, runs-on: box, steps: [run: make upload] }
          announce: { needs: publish, runs-on: ubuntu-latest, steps: [run: make] }
          image: { runs-on: box, steps: [uses: docker/build-push-action@v6] }
          in-image: { needs: image, runs-on: 1gpu, steps: [run: make] }
        ",
    );
    assert_eq!(built_after_init(&repo), ["main/prepare", "main/train"]);
    let config = repo.read("wf2slurm.toml");
    let entry = "[jobs.\"main/publish\"]\nskip = true ## Left out: it needs `main/bench`";
    assert!(config.contains(entry), "{config}");
}

#[test]
fn a_called_workflow_loses_only_the_jobs_that_cannot_run() {
    let repo = unbuilt(
        "
        on: push
        jobs:
          call: { uses: ./.github/workflows/inner.yml }
          after: { needs: call, runs-on: box, steps: [run: make] }
          unsound: { uses: ./.github/workflows/unsound.yml }
        ",
    );
    repo.workflow(
        "inner",
        "
        on: workflow_call
        jobs:
          good: { runs-on: box, steps: [run: make] }
          bad: { runs-on: box, steps: [uses: acme/bench@v1] }
          reader: { needs: bad, runs-on: 1gpu, steps: [run: 'echo ${{ needs.bad.outputs.x }}'] }
        ",
    );
    repo.workflow(
        "unsound",
        "on: workflow_call\njobs:\n  a: { runs-on: box, stepz: [] }",
    );
    assert_eq!(built_after_init(&repo), ["main/call.good"]);
    assert!(
        repo.read("wf2slurm.toml")
            .contains("it needs `main/call.bad`")
    );
}

#[test]
fn hosted_workflows_do_not_take_the_place_of_cluster_jobs_that_cannot_run_yet() {
    let repo = two_jobs();
    repo.workflow(
        "gpu",
        "on: push\njobs:\n  a: { runs-on: box, steps: [uses: acme/bench@v1] }",
    );
    repo.build(&[])
        .exits(1)
        .says("`wf2slurm init` drafts a config");
    repo.wf2slurm(&["init"])
        .succeeds()
        .says("None of their jobs for a cluster can run yet");
    repo.build(&[]).succeeds().says("Built 0 scripts");
}

#[test]
fn jobs_are_named_as_they_will_be_among_the_chosen_workflows() {
    let repo = Repo::new();
    let workflow = "
        on: push
        jobs:
          good: { runs-on: box, steps: [run: make] }
          bad: { runs-on: box, steps: [uses: acme/bench@v1] }
        ";
    repo.workflow(
        "GPU",
        "on: push\njobs:\n  a: { runs-on: ubuntu-latest, steps: [run: make] }",
    );
    repo.workflow("Gpu", workflow);
    repo.workflow("gpu", workflow);
    assert_eq!(built_after_init(&repo), ["Gpu/good", "gpu-2/good"]);
}
