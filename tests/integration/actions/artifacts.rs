//! `upload-artifact` and `download-artifact`, beyond the behaviour cases.

use super::{build_steps, build_workflow, fails_with, passes};
use crate::support::Repo;

#[test]
fn links_are_followed_and_permissions_lost() {
    let repo = Repo::new();
    build_steps(
        &repo,
        r#"
        - run: |
            mkdir -p out/.hidden elsewhere
            touch out/{tool,'odd [1] *',-n,.hidden/file} elsewhere/linked
            chmod +x out/tool
            ln -s ../elsewhere out/link && ln -s . out/loop && ln -s absent out/broken
        - { id: up, uses: actions/upload-artifact@v4, with: { path: "${{ github.workspace }}/out/" } }
        - uses: actions/upload-artifact@v4
          with: { name: hidden, path: "./out/.h*", include-hidden-files: true }
        - uses: actions/download-artifact@v5
          with: { artifact-ids: "${{ steps.up.outputs.artifact-id }}, 404", path: got }
        - { uses: actions/download-artifact@v4, with: { pattern: "{hid,absent}*", path: got } }
        - run: find got ! -type d -printf '%P %y\n' -executable -print | LC_ALL=C sort >>"$TRACE"
        "#,
    );
    let expected = [
        "-n f",
        "hidden/.hidden/file f",
        "link/linked f",
        "odd [1] * f",
        "tool f",
    ];
    assert_eq!(passes(&repo, &[]), expected);
}

const EIGHT_LEGS: &str = r#"
    on: push
    jobs:
      up:
        runs-on: ubuntu-latest
        strategy: { fail-fast: false, matrix: { n: [1, 2, 3, 4, 5, 6, 7, 8] } }
        steps:
          - run: touch ${{ matrix.n }}
          - { uses: actions/upload-artifact@VERSION, with: { path: "*" }, continue-on-error: true, id: up }
          - run: echo ${{ steps.up.outcome }} >>"$TRACE"
      down:
        needs: up
        runs-on: ubuntu-latest
        steps:
          - uses: actions/download-artifact@VERSION
          - run: ls artifact | wc -l >>"$TRACE"
"#;

#[test]
fn one_of_many_legs_gets_a_name_but_version_3_merges_them() {
    for (version, winners) in [("v4", 1), ("v3", 8)] {
        let repo = Repo::new();
        build_workflow(&repo, &EIGHT_LEGS.replace("VERSION", version));
        let trace = passes(&repo, &[]);
        assert_eq!(
            trace.iter().filter(|line| *line == "success").count(),
            winners
        );
        assert_eq!(trace[8], winners.to_string());
    }
}

#[test]
fn a_rerun_replaces_its_artifacts_and_sees_the_others() {
    let repo = Repo::new();
    build_workflow(
        &repo,
        r#"
        on: push
        jobs:
          first:
            runs-on: ubuntu-latest
            steps:
              - run: echo first >a
              - { uses: actions/upload-artifact@v4, with: { name: a, path: a } }
          flaky:
            needs: first
            runs-on: ubuntu-latest
            steps:
              - run: echo "attempt $GITHUB_RUN_ATTEMPT" >b
              - { uses: actions/upload-artifact@v4, with: { name: b, path: b } }
              - { uses: actions/download-artifact@v4, with: { path: got, merge-multiple: true } }
              - run: echo $(cat got/*) >>"$TRACE"; test "$GITHUB_RUN_ATTEMPT" = 2
        "#,
    );
    repo.make("main", &["local"]).fails();
    repo.make("main", &["rerun"]).succeeds();
    assert_eq!(repo.trace(), ["first attempt 1", "first attempt 2"]);
}

#[test]
fn a_later_run_reads_an_artifact_until_it_expires() {
    let repo = Repo::new();
    build_steps(
        &repo,
        r#"
        - run: echo $GITHUB_RUN_ID | tee id >>"$TRACE"
        - { uses: actions/upload-artifact@v4, with: { path: id, retention-days: 1 } }
        - uses: actions/download-artifact@v4
          with: { name: artifact, run-id: "${{ vars.FROM }}" }
        - run: cat id >>"$TRACE"
        "#,
    );
    let first = passes(&repo, &[]).remove(0);
    let from = format!("VAR_FROM={first}");
    assert_eq!(passes(&repo, &[&from])[1], first);

    let state = repo.state();
    let age = [
        "-name",
        "expires",
        "-exec",
        "touch",
        "-d",
        "yesterday",
        "{}",
        "+",
    ];
    repo.run("find", &[&[&*state.to_string_lossy()], &age[..]].concat())
        .succeeds();
    repo.make("main", &["local", &from]).fails();
    assert!(repo.logs("main").contains("has no artifact 'artifact'"));
}

#[test]
fn what_cannot_be_uploaded_is_an_error() {
    let mut repo = Repo::new();
    repo.set_env("WF2SLURM_ARTIFACT_MB", "1");
    for (with, message) in [
        ("path: big", "larger than 1 MB"),
        (
            "path: absent, if-no-files-found: error",
            "no files match 'absent'",
        ),
        ("path: big, name: a/b", "the artifact name 'a/b'"),
        ("path: ../big", "may not contain '..'"),
    ] {
        let upload = format!("- {{ uses: actions/upload-artifact@v4, with: {{ {with} }} }}");
        build_steps(&repo, &format!("- run: truncate -s 2M big\n{upload}"));
        fails_with(&repo, message);
    }
}
