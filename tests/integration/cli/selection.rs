//! Which workflows and which config a build uses, and that the output does not depend on where it runs.

use super::{TWO_JOBS, contents, two_jobs};
use crate::support::{Repo, Running, WF2SLURM};

#[test]
fn the_output_is_the_same_from_any_folder() {
    let config = "defaults.partition = 'short'";
    let first = two_jobs();
    first.config(config);
    first.build(&[]).succeeds();
    let wanted = contents(&first, "slurm");

    let second = Repo::named("a b%#$é");
    second.workflow("main", TWO_JOBS);
    second.config(config);
    second.write("src/deep/file", "");
    let workflows = second.dir.join(".github/workflows");
    let runs = [
        ("src/deep", vec![], "slurm"),
        (
            ".github/workflows",
            vec!["main.yml", "./main.yml", "--out", "a"],
            ".github/workflows/a",
        ),
        ("..", vec![workflows.to_str().unwrap()], "../slurm"),
    ];
    for (folder, arguments, out) in runs {
        let mut build = second.command(WF2SLURM);
        build
            .current_dir(second.dir.join(folder))
            .arg("build")
            .args(arguments);
        Running::start(&mut build).wait().succeeds();
        assert_eq!(contents(&second, out), wanted, "from {folder}");
    }
}

#[test]
fn files_from_outside_leave_no_path_in_the_output() {
    let repo = Repo::new();
    let workflow = repo.write("../drafts/main.yml", TWO_JOBS);
    let config = repo.write("../drafts/site.toml", "defaults.account = 'ml'");
    repo.build(&[
        workflow.to_str().unwrap(),
        "--config",
        config.to_str().unwrap(),
    ])
    .succeeds();
    assert_eq!(
        repo.header("main/lint/lint.sbatch").get("account"),
        Some("ml")
    );
    assert!(
        contents(&repo, "slurm")
            .values()
            .all(|text| !text.contains("drafts"))
    );

    repo.write("../others/main.yml", TWO_JOBS);
    repo.build(&["../drafts", "../others"])
        .exits(1)
        .says("two workflows are named `main.yml`");
}

#[test]
fn the_config_chooses_workflows_unless_the_command_line_does() {
    let repo = two_jobs();
    repo.workflow("release", TWO_JOBS);
    repo.write("ci/nightly.yaml", TWO_JOBS);
    repo.config("workflows = ['main.yml', 'ci/nightly.yaml']");
    repo.build(&[]).succeeds();
    assert!(
        repo.exists("slurm/main") && repo.exists("slurm/nightly") && !repo.exists("slurm/release")
    );

    repo.build(&[".github/workflows/release.yml"]).succeeds();
    repo.build(&[]).succeeds();
    assert!(repo.exists("slurm/release"));
}

#[test]
fn what_is_not_there_is_an_error() {
    let repo = Repo::new();
    repo.build(&[])
        .exits(1)
        .says("there is no `.github/workflows`");
    repo.write(".github/workflows/README.md", "");
    repo.build(&[])
        .exits(1)
        .says("has no `.yml` or `.yaml` file");

    repo.workflow("main", TWO_JOBS);
    repo.build(&["--config", "site.toml"])
        .exits(1)
        .says("cannot read `site.toml`");
    repo.config("workflows = ['mian.yml']");
    repo.build(&[])
        .exits(1)
        .says("wf2slurm.toml:1:14")
        .says("did you mean `main.yml`?");
    assert!(!repo.exists("slurm"));
}

#[test]
fn wrong_usage_exits_with_two() {
    let repo = Repo::new();
    repo.build(&["--chekc"]).exits(2).says("--check");
    repo.wf2slurm(&[]).exits(2).says("build");
}
