//! Files of this repository that are named in full, and workflows that are switched off.

use super::{two_jobs, unbuilt};

#[test]
fn an_action_and_a_workflow_of_a_remote_of_ours_are_local() {
    let repo = unbuilt(
        "
        on: push
        jobs:
          call: { uses: Acme/Widgets/.github/workflows/inner.yml@main }
        ",
    );
    repo.workflow(
        "inner",
        "
        on: workflow_call
        jobs:
          greet: { runs-on: cpu, steps: [uses: acme/widgets/.github/actions/hello@v2] }
        ",
    );
    repo.write(
        ".github/actions/hello/action.yml",
        r#"runs: { using: composite, steps: [{ run: 'echo hello >>"$TRACE"', shell: bash }] }"#,
    );
    repo.build(&[])
        .succeeds()
        .says("from the commit under test, not from `v2`");
    repo.commit();
    repo.make("main", &["local"]).succeeds();
    assert_eq!(repo.trace(), ["hello"]);

    repo.git(&[
        "remote",
        "set-url",
        "origin",
        "git@github.com:me/widgets.git",
    ]);
    repo.build(&[]).exits(1).says("is in another repository");
    repo.git(&[
        "remote",
        "add",
        "upstream",
        "https://github.com/acme/widgets",
    ]);
    repo.build(&["--check"]).succeeds();
}

#[test]
fn a_workflow_of_comments_is_a_warning_and_loses_its_scripts() {
    let repo = two_jobs();
    repo.workflow(
        "old",
        "on: push\njobs:\n  a: { runs-on: cpu, steps: [run: make] }",
    );
    repo.build(&[]).succeeds();
    repo.write_bytes(
        ".github/workflows/old.yml",
        b"\xEF\xBB\xBF# on: push\r\n\r\n  # jobs:\r\n",
    );
    repo.build(&[])
        .succeeds()
        .says("warning[empty-workflow]")
        .says("old.yml:1");
    assert!(repo.exists("slurm/main/jobs.sh") && !repo.exists("slurm/old/jobs.sh"));
}
