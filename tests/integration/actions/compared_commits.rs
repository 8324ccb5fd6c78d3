//! Which commits `tj-actions/changed-files` and `dorny/paths-filter` compare, for each event and clone.

use serde_json::{Value, json};

use super::{build_steps, commit_file, fails_with, passes};
use crate::support::Repo;

const BOTH_ACTIONS: &str = r#"
    - { uses: actions/checkout@v4, with: { fetch-depth: 2 } }
    - { id: files, uses: tj-actions/changed-files@v47, with: { files: '?', tags_ignore_pattern: 'nightly*' } }
    - { id: filter, uses: dorny/paths-filter@v4, with: { filters: "all: '?'", list-files: shell } }
    - run: echo ${{ steps.files.outputs.all_changed_files }} / ${{ steps.filter.outputs.all_files }} >>"$TRACE"
    "#;

/// After the first commit, `main` adds the files `a`, `b` and `c`, one at a time.
fn history(steps: &str) -> Repo {
    let repo = Repo::new();
    build_steps(&repo, steps);
    repo.write(".git/info/exclude", "slurm\nevent.json");
    for file in ["a", "b", "c"] {
        commit_file(&repo, file, file);
    }
    repo
}

fn commit(repo: &Repo, revision: &str) -> String {
    repo.git(&["rev-parse", revision]).trim().to_owned()
}

#[track_caller]
fn changes(repo: &Repo, event: &str, mut payload: Value) -> String {
    payload["repository"] = json!({ "default_branch": "main" });
    let file = repo.write("event.json", &payload.to_string());
    let (event, payload) = (
        format!("EVENT={event}"),
        format!("PAYLOAD={}", file.display()),
    );
    passes(repo, &[&event, &payload]).concat()
}

/// Cuts off the history before the last commit, as `git clone --depth=1` does.
fn make_shallow(repo: &Repo) {
    repo.write(".git/shallow", &format!("{}\n", commit(repo, "HEAD")));
}

#[test]
fn a_push_counts_from_the_commit_before_it() {
    let repo = history(BOTH_ACTIONS);
    let before = commit(&repo, "HEAD~2");
    let push = |payload| changes(&repo, "push", payload);
    assert_eq!(push(json!({ "before": before })), "b c / b c");
    assert_eq!(push(json!({ "before": before, "forced": true })), "c / b c");
    assert_eq!(push(json!({ "before": "0".repeat(40) })), "c / a b c");
}

#[test]
fn a_tag_counts_from_the_tag_before_it() {
    let repo = history(BOTH_ACTIONS);
    let tag = json!({ "ref": "refs/tags/v2", "before": "0".repeat(40) });
    repo.git(&["tag", "v2"]);
    assert_eq!(changes(&repo, "push", tag.clone()), "/");
    repo.git(&["tag", "v1", "HEAD~2"]);
    repo.git(&["tag", "nightly-1", "HEAD~1"]);
    assert_eq!(changes(&repo, "push", tag), "b c /");
}

#[test]
fn a_merge_queue_counts_from_the_base_of_its_group() {
    let repo = history(BOTH_ACTIONS);
    let group = json!({ "base_sha": commit(&repo, "HEAD~2"), "head_sha": commit(&repo, "HEAD") });
    let payload = json!({ "merge_group": group });
    assert_eq!(changes(&repo, "merge_group", payload), "b c / b c");
}

#[test]
fn another_event_counts_the_last_commit_of_the_checkout() {
    let repo = history(BOTH_ACTIONS);
    assert_eq!(changes(&repo, "workflow_dispatch", json!({})), "c / c");
    let repo = history(&BOTH_ACTIONS.replace("depth: 2", "depth: 1"));
    assert_eq!(changes(&repo, "workflow_dispatch", json!({})), "c / a b c");
}

#[test]
fn a_shallow_clone_is_an_error() {
    for step in [
        "- uses: tj-actions/changed-files@v47",
        "- { uses: dorny/paths-filter@v4, with: { filters: 'all: a' } }",
    ] {
        let repo = history(step);
        make_shallow(&repo);
        fails_with(&repo, "is a shallow clone, which lacks the commit before");
    }
}

#[test]
fn a_checkout_says_what_the_clone_lacks() {
    let repo = history("- { uses: actions/checkout@v4, with: { fetch-depth: 0 } }");
    make_shallow(&repo);
    passes(&repo, &[]);
    assert!(repo.logs("main").contains("is a shallow clone"));

    let blob = commit(&repo, "HEAD:a");
    let object = format!(".git/objects/{}/{}", &blob[..2], &blob[2..]);
    std::fs::remove_file(repo.dir.join(object)).expect("the object is loose");
    repo.git(&["config", "remote.origin.promisor", "true"]);
    repo.git(&["config", "remote.origin.url", "/absent"]);
    fails_with(&repo, "which is a partial clone");
}
