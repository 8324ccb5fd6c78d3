//! `build --check`

use super::{TWO_JOBS, contents, two_jobs};

#[test]
fn current_output_passes_also_after_a_comment() {
    let repo = two_jobs();
    repo.build(&[]).succeeds();
    repo.workflow("main", &format!("    # This moves every line.{TWO_JOBS}"));
    assert_eq!(repo.build(&["--check"]).succeeds().stdout, "");
}

#[test]
fn a_change_is_shown_as_a_diff_and_not_written() {
    let repo = two_jobs();
    repo.build(&[]).succeeds();
    let before = contents(&repo, "slurm");
    repo.workflow("main", &TWO_JOBS.replace("linting", "linting twice"));

    let diff = repo
        .build(&["--check"])
        .exits(1)
        .says("run `wf2slurm build`")
        .stdout;
    let changed: Vec<&str> = diff
        .lines()
        .filter(|line| line.starts_with(['-', '+']))
        .collect();
    assert_eq!(
        changed[..2],
        [
            "--- slurm/main/lint/lint.sbatch",
            "+++ slurm/main/lint/lint.sbatch"
        ]
    );
    assert!(changed.contains(&"-echo linting"), "{diff}");
    assert!(changed.contains(&"+echo linting twice"), "{diff}");
    assert_eq!(contents(&repo, "slurm"), before);
}

#[test]
fn missing_output_is_drift() {
    let repo = two_jobs();
    repo.build(&["--check"])
        .exits(1)
        .says("+echo linting")
        .says("slurm/run.sh is missing");
    assert!(!repo.exists("slurm"));
}

#[test]
fn another_runtime_is_reported_once() {
    let repo = two_jobs();
    repo.build(&[]).succeeds();
    for (path, text) in contents(&repo, "slurm") {
        if path.ends_with(".sbatch") || path == "run.sh" {
            repo.write_bytes(
                format!("slurm/{path}"),
                format!("{text}# older\n").as_bytes(),
            );
        }
    }
    let diff = repo.build(&["--check"]).exits(1).stdout;
    assert_eq!(diff.matches("\n-# older\n").count(), 1, "{diff}");
    assert!(
        diff.ends_with("The runtime differs in 4 files.\n"),
        "{diff}"
    );
}

#[test]
fn changed_line_ends_are_named() {
    let repo = two_jobs();
    repo.build(&[]).succeeds();
    let path = "slurm/main/lint/lint.sbatch";
    repo.write_bytes(path, repo.read(path).replace('\n', "\r\n").as_bytes());
    assert_eq!(
        repo.build(&["--check"]).exits(1).stdout,
        format!("{path} has CRLF line ends.\n")
    );
    repo.build(&[]).succeeds().says("wrote 1 file");
}
