//! `actions/checkout` of the repository that the run was started in.

use super::{build_steps, commit_file, fails_with, passes};
use crate::support::{Repo, program};

/// `main` has three commits and the tag `v1` on its first. `origin/main` is one behind.
fn on_a_feature_branch() -> Repo {
    let repo = Repo::new();
    commit_file(&repo, "version", "one");
    repo.git(&["tag", "-am", "First", "v1"]);
    commit_file(&repo, "version", "two");
    repo.git(&["update-ref", "refs/remotes/origin/main", "HEAD"]);
    commit_file(&repo, "version", "three");
    repo.git(&["checkout", "-qb", "feature"]);
    repo.write("version", "four");
    repo.stand_in(
        "describe",
        r#"
        for folder; do (
          cd "$folder" && git fsck --no-dangling >&2 || exit
          echo "$(cat version) $(git rev-parse --abbrev-ref HEAD) $(git rev-list --count HEAD) [$(git tag)]"
        ) || exit; done >>"$TRACE"
        "#,
    );
    repo
}

#[test]
fn ref_and_depth_choose_the_commit_and_its_history() {
    let repo = on_a_feature_branch();
    build_steps(
        &repo,
        r#"
        - { uses: actions/checkout@v4, with: { path: a } }
        - { uses: actions/checkout@v4, with: { path: b, fetch-depth: 2 } }
        - { uses: actions/checkout@v4, with: { path: c, fetch-depth: 0 } }
        - { uses: actions/checkout@v4, with: { path: d, ref: main } }
        - { uses: actions/checkout@v4, with: { path: e, ref: v1 } }
        - { uses: actions/checkout@v4, with: { path: f, ref: "${{ github.sha }}" } }
        - { uses: actions/checkout@v4, with: { path: "${{ github.workspace }}/g", fetch-tags: true } }
        - run: describe a b c d e f g && git -C c show origin/main:version >>"$TRACE" && echo >>"$TRACE"
        "#,
    );
    let expected = [
        "four feature 1 []",
        "four feature 2 []",
        "four feature 4 [v1]",
        "two main 1 []",
        "one HEAD 1 [v1]",
        "four HEAD 1 []",
        "four feature 1 [v1]",
        "two",
    ];
    assert_eq!(passes(&repo, &[]), expected);
}

#[test]
fn a_pull_request_and_a_detached_head_are_on_no_branch() {
    let repo = on_a_feature_branch();
    build_steps(
        &repo,
        r#"
        - { uses: actions/checkout@v4, with: { path: a } }
        - { uses: actions/checkout@v4, with: { path: b, ref: "${{ github.head_ref }}" } }
        - run: describe a b
        "#,
    );
    let trace = passes(&repo, &["EVENT=pull_request"]);
    assert_eq!(trace, ["four HEAD 1 []", "four feature 1 []"]);
    repo.git(&["checkout", "-q", "--detach"]);
    repo.write("version", "dirty");
    let trace = passes(&repo, &["DIRTY=1"]);
    assert_eq!(trace, ["dirty HEAD 1 []", "dirty HEAD 1 []"]);
}

#[test]
fn a_second_checkout_cleans_unless_told_not_to() {
    let repo = on_a_feature_branch();
    build_steps(
        &repo,
        r#"
        - run: mkdir -p old/locked && chmod a-w old
        - uses: actions/checkout@v4
        - run: echo edited >version && touch built
        - { uses: actions/checkout@v4, with: { clean: false, fetch-depth: 0 } }
        - run: describe . && echo * >>"$TRACE"
        - { uses: actions/checkout@v4, with: { ref: v1 } }
        - run: describe . && echo * >>"$TRACE"
        "#,
    );
    let expected = [
        "four feature 4 [v1]",
        "built version",
        "one HEAD 1 [v1]",
        "version",
    ];
    assert_eq!(passes(&repo, &[]), expected);
}

#[test]
fn a_checkout_shares_nothing_with_the_users_repository() {
    let mut repo = on_a_feature_branch();
    repo.set_env("OBJECTS", repo.dir.join(".git/objects"));
    build_steps(
        &repo,
        r#"
        - { uses: actions/checkout@v4, with: { path: a } }
        - { uses: actions/checkout@v4, with: { path: b, fetch-depth: 0 } }
        - run: mv "$OBJECTS" "$OBJECTS.away"; trap 'mv "$OBJECTS.away" "$OBJECTS"' EXIT; describe a b
        "#,
    );
    assert_eq!(
        passes(&repo, &[]),
        ["four feature 1 []", "four feature 4 [v1]"]
    );
}

#[test]
fn a_shallow_repository_gives_the_history_that_it_has() {
    let repo = on_a_feature_branch();
    build_steps(
        &repo,
        r#"
        - { uses: actions/checkout@v4, with: { path: a, fetch-depth: 0 } }
        - { uses: actions/checkout@v4, with: { path: b, fetch-depth: 9 } }
        - run: describe a b
        "#,
    );
    repo.write(".git/shallow", &(repo.git(&["rev-parse", "HEAD~2"]) + "\n"));
    assert_eq!(
        passes(&repo, &[]),
        ["four feature 3 [v1]", "four feature 3 []"]
    );
}

#[test]
fn sparse_patterns_limit_the_files() {
    let repo = Repo::new();
    for path in ["top", "docs/guide", "src/code"] {
        repo.write(path, "text");
    }
    build_steps(
        &repo,
        r#"
        - { uses: actions/checkout@v4, with: { path: a, sparse-checkout: src } }
        - uses: actions/checkout@v4
          with: { path: b, sparse-checkout: docs/guide, sparse-checkout-cone-mode: false }
        - run: echo a/* b/* >>"$TRACE"
        - { uses: actions/checkout@v4, with: { path: a } }
        - run: echo a/* >>"$TRACE"
        "#,
    );
    assert_eq!(
        passes(&repo, &[]),
        ["a/src a/top b/docs", "a/docs a/src a/top"]
    );
}

#[test]
fn lfs_files_are_pointers_unless_asked_for() {
    let Some(_) = program("git-lfs") else { return };
    let repo = Repo::new();
    repo.git(&["lfs", "install", "--local"]);
    repo.git(&["lfs", "track", "*.bin"]);
    repo.write("model.bin", "weights\n");
    build_steps(
        &repo,
        r#"
        - { uses: actions/checkout@v4, with: { path: a } }
        - { uses: actions/checkout@v4, with: { path: b, lfs: true } }
        - run: head -qn1 a/model.bin b/model.bin | cut -d ' ' -f 1 >>"$TRACE"
        "#,
    );
    // Should the local copy not serve, there is no server to turn to.
    repo.git(&[
        "remote",
        "set-url",
        "origin",
        "https://git.invalid/acme/widgets",
    ]);
    assert_eq!(passes(&repo, &[]), ["version", "weights"]);
}

#[test]
fn a_bad_ref_or_path_is_named() {
    let repo = Repo::new();
    build_steps(
        &repo,
        "- { uses: actions/checkout@v4, with: { ref: absent } }",
    );
    fails_with(&repo, "has no branch, tag or commit 'absent'");
    build_steps(
        &repo,
        "- { uses: actions/checkout@v4, with: { path: ../up } }",
    );
    fails_with(&repo, "'../up' is outside the workspace");
}

#[test]
fn a_second_checkout_drops_local_branches_and_credentials() {
    let repo = Repo::new();
    build_steps(
        &repo,
        r#"
        - { id: plain, uses: actions/checkout@v4, with: { token: made-up } }
        - run: git checkout -qb mine; touch .git/index.lock
        - id: commit
          uses: actions/checkout@v4
          with: { ref: "${{ github.sha }}", token: made-up, persist-credentials: false }
        - run: |
            echo "${{ steps.plain.outputs.ref }},${{ steps.commit.outputs.ref }}" >>"$TRACE"
            git for-each-ref refs/heads >>"$TRACE"
            git config --get-regexp extraheader >>"$TRACE" || true
        "#,
    );
    assert_eq!(passes(&repo, &[]), ["refs/heads/main,"]);
}
