//! `tj-actions/changed-files` and `dorny/paths-filter`.

use super::{build_steps, commit_file, fails_with, passes};
use crate::support::Repo;

/// A branch of two commits, which `main` has moved on from.
fn branch_with(steps: &str) -> Repo {
    let repo = Repo::new();
    for path in ["README.md", "src/edited.py", "src/gone.py", "src/old.cu"] {
        repo.write(path, path);
    }
    build_steps(&repo, steps);
    repo.write(".git/info/exclude", "slurm");
    commit_file(&repo, "only-on-main.py", "text");
    repo.git(&["checkout", "-qb", "feature", "HEAD^"]);
    repo.git(&["rm", "-q", "src/gone.py"]);
    repo.git(&["mv", "src/old.cu", "src/new.cu"]);
    commit_file(&repo, "src/edited.py", "edited");
    commit_file(&repo, "docs/deep/guide.md", "added");
    repo
}

#[test]
fn changed_files_lists_a_pull_request_or_the_last_push() {
    let repo = branch_with(
        r#"
        - uses: actions/checkout@v4
        - { id: all, uses: tj-actions/changed-files@v46 }
        - id: code
          uses: tj-actions/changed-files@v46
          with: { files: "src/\n*.md", files_ignore: "**/*.{cu,h}", separator: "," }
        - { id: folders, uses: tj-actions/changed-files@v46, with: { dir_names: true, dir_names_max_depth: 1, json: true } }
        - { id: groups, uses: tj-actions/changed-files@v46, with: { files_yaml: "doc: ['**.md']\nnone:\n  - absent/**" } }
        - run: |
            exec >>"$TRACE"
            echo ${{ steps.all.outputs.all_changed_files }} - ${{ steps.all.outputs.deleted_files }}
            echo ${{ steps.code.outputs.any_changed }} ${{ steps.code.outputs.all_modified_files }}
            echo "${{ steps.folders.outputs.all_changed_files }}"
            echo ${{ steps.groups.outputs.changed_keys }} ${{ steps.groups.outputs.doc_only_changed }}
        "#,
    );
    let pull_request = [
        "docs/deep/guide.md src/edited.py src/new.cu - src/gone.py",
        "true src/edited.py,src/gone.py",
        r#"["docs","src"]"#,
        "doc false",
    ];
    assert_eq!(passes(&repo, &["EVENT=pull_request"]), pull_request);
    let push = ["docs/deep/guide.md -", "false", r#"["docs"]"#, "doc true"];
    assert_eq!(passes(&repo, &["EVENT=push"]), push);
}

#[test]
fn file_names_stay_text() {
    let repo = branch_with(
        r#"
        - uses: actions/checkout@v4
        - { id: files, uses: tj-actions/changed-files@v46 }
        - { id: filter, uses: dorny/paths-filter@v3, with: { filters: "all: '**'", list-files: json } }
        - run: |
            for file in ${{ steps.files.outputs.all_changed_files }}; do echo "$file"; done >>"$TRACE"
            echo '${{ fromJSON(steps.filter.outputs.all_files)[0] }}' >>"$TRACE"
            test ! -e ran
        "#,
    );
    let names = ["\"';$(>ran).py", "é\\.py"];
    for name in names {
        repo.write(name, name);
    }
    repo.commit();
    assert_eq!(passes(&repo, &[]), [names[0], names[1], names[0]]);
}

#[test]
fn paths_filter_reads_its_yaml_and_needs_no_checkout() {
    let repo = branch_with(
        r#"
        - id: filter
          uses: dorny/paths-filter@v3
          with:
            list-files: csv
            filters: |
              python: &python   # An anchor.
                - '**/*.py'
              code:
                - *python
                - "src/*.@(cu|h)"
              removed:
                - deleted: *python
              new:
                - added|modified:
                    - docs/**
                    - src/!(*.py)
              outside: ['!{src,docs}/**', README.md]
        - run: |
            exec >>"$TRACE"
            echo '${{ steps.filter.outputs.changes }}' ${{ steps.filter.outputs.outside }}
            echo ${{ steps.filter.outputs.code_count }} ${{ steps.filter.outputs.removed_files }}
            echo ${{ steps.filter.outputs.new_files }}
        "#,
    );
    let expected = [
        r#"["python","code","removed","new"] false"#,
        "4 src/gone.py",
        "docs/deep/guide.md,src/new.cu",
    ];
    assert_eq!(passes(&repo, &["EVENT=pull_request"]), expected);
    assert_eq!(passes(&repo, &["EVENT=push"]), expected);
}

#[test]
fn paths_filter_can_require_every_pattern() {
    let repo = branch_with(
        r#"
        - uses: actions/checkout@v4
        - run: "printf 'code:\\n- src/**\\n- \"!**/*.cu\"\\n' >filters.yml"
        - id: filter
          uses: dorny/paths-filter@v3
          with: { filters: filters.yml, predicate-quantifier: every, list-files: shell }
        - run: echo ${{ steps.filter.outputs.code_files }} >>"$TRACE"
        "#,
    );
    assert_eq!(passes(&repo, &[]), ["src/edited.py src/gone.py"]);
}

#[test]
fn a_file_of_patterns_is_any_yaml_until_a_step_changes_it() {
    let repo = branch_with("- run: exit 0");
    let yaml = "\u{feff}code:\r\n  modified: >-\r\n    src/*.py\r\n\"it's\": [&x docs/**, *x]\r\n";
    repo.write("filters.yml", yaml);
    repo.write("groups.yml", "docs: |\n  docs/**\n  !**/*.txt\n");
    build_steps(
        &repo,
        r#"
        - uses: actions/checkout@v4
        - { id: built, uses: dorny/paths-filter@v3, with: { filters: filters.yml } }
        - { id: files, uses: tj-actions/changed-files@v47, with: { files_yaml_from_source_file: groups.yml } }
        - run: "printf 'cuda: [ # Late.\n  src/*.cu,\n  x\n]\n' >filters.yml"
        - { id: late, uses: dorny/paths-filter@v3, with: { filters: filters.yml } }
        - run: echo "$CHANGES" >>"$TRACE"
          env:
            CHANGES: ${{ steps.built.outputs.changes }} ${{ steps.files.outputs.changed_keys }} ${{ steps.late.outputs.changes }}
        "#,
    );
    let expected = r#"["code","it's"] docs ["cuda"]"#;
    assert_eq!(passes(&repo, &["EVENT=pull_request"]), [expected]);
}

#[test]
fn only_older_versions_take_a_bare_name_for_a_folder() {
    let repo = branch_with(
        r#"
        - uses: actions/checkout@v4
        - { id: old, uses: tj-actions/changed-files@v39, with: { files: docs } }
        - { id: new, uses: tj-actions/changed-files@v40, with: { files: docs } }
        - run: echo ${{ steps.old.outputs.any_changed }} ${{ steps.new.outputs.any_changed }} >>"$TRACE"
        "#,
    );
    assert_eq!(passes(&repo, &[]), ["true false"]);
}

#[test]
fn patterns_that_fail_on_github_get_a_warning() {
    let repo =
        branch_with(r#"- { uses: dorny/paths-filter@v3, with: { filters: "a: !docs/**" } }"#);
    repo.build(&[]).succeeds().says("invalid-patterns");
    fails_with(&repo, "cannot read this line of the patterns: a: !docs/**");
}

#[test]
fn what_cannot_be_read_fails_the_step() {
    let repo = branch_with(
        r#"- { uses: dorny/paths-filter@v3, with: { filters: "a: >\n  ${{ github.sha }}" } }"#,
    );
    fails_with(&repo, "cannot read this line of the patterns: a: >");
    build_steps(
        &repo,
        "- { uses: tj-actions/changed-files@v46, with: { base_sha: absent } }",
    );
    fails_with(&repo, "has no commit 'absent'");
}
