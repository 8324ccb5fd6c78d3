//! A workflow gives the same scripts however an editor saved it.

use crate::support::{Repo, dedent};

const WORKFLOW_PATH: &str = ".github/workflows/ci.yml";

const WORKFLOW: &str = r#"
    name: Qualité
    on: [push, pull_request]
    jobs:
      lint:
        runs-on: ubuntu-latest
        env:
          LEVEL: "1"
        steps:
          - uses: actions/checkout@v4
            with:
              fetch-depth: 0
          - uses: ./tools/greet
            with:
              who: everyone
      train:
        needs: lint
        if: startsWith(github.ref, 'refs/heads/')
        runs-on: gpu
        env:
          LEVEL: "1"
        strategy:
          matrix:
            gpus: [1, 2]
        steps:
          - name: >-
              Train on
              ${{ matrix.gpus }}
            run: |
              cat <<END
              déjà vu

              END
              torchrun \
                --nproc_per_node=${{ matrix.gpus }} train.py
"#;

const ACTION: &str = "
    inputs:
      who:
        default: nobody
    runs:
      using: composite
      steps:
        - shell: bash
          run: |
            echo hello ${{ inputs.who }}
";

type Saver = fn(&str) -> Vec<u8>;

fn utf8(text: &str) -> Vec<u8> {
    text.into()
}

fn utf16(text: &str, bytes_of: fn(u16) -> [u8; 2]) -> Vec<u8> {
    let marked = format!("\u{feff}{text}");
    marked.encode_utf16().flat_map(bytes_of).collect()
}

/// Adds `suffix` to each line that only opens a mapping, and so is outside any script.
fn after_keys(text: &str, suffix: &str) -> Vec<u8> {
    text.replace(":\n", &format!(":{suffix}\n")).into()
}

const ENCODINGS: &[(&str, Saver)] = &[
    ("CRLF", |text| text.replace('\n', "\r\n").into()),
    ("a BOM", |text| format!("\u{feff}{text}").into()),
    ("UTF-16 BE", |text| utf16(text, u16::to_be_bytes)),
    ("UTF-16 LE with CRLF", |text| {
        utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes)
    }),
];

const LAYOUTS: &[(&str, Saver)] = &[
    ("no final newline", |text| text.trim_end().into()),
    ("trailing blanks", |text| after_keys(text, " \t ")),
    ("empty lines", |text| after_keys(text, "\n\n  \n\t")),
    ("comments", |text| after_keys(text, " # a: ${{\n# b")),
    ("document markers", |text| {
        format!("---\n{text}...\n").into()
    }),
];

/// Every generated file's path and text.
fn output(path: &str, workflow: &str, save: Saver) -> Vec<(String, String)> {
    let repo = Repo::new();
    repo.write_bytes(path, &save(workflow));
    repo.write_bytes("tools/greet/action.yml", &save(&dedent(ACTION)));
    repo.build(&[]).succeeds();
    let read = |file: String| (file.clone(), repo.read(format!("slurm/{file}")));
    repo.files("slurm").into_iter().map(read).collect()
}

fn usual_output() -> Vec<(String, String)> {
    output(WORKFLOW_PATH, &dedent(WORKFLOW), utf8)
}

#[track_caller]
fn assert_same_after(edits: &[(&str, &str)]) {
    let edited = edits.iter().fold(dedent(WORKFLOW), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replacen(old, new, 1)
    });
    assert_same(
        &output(WORKFLOW_PATH, &edited, utf8),
        &usual_output(),
        &edited,
    );
}

#[track_caller]
fn assert_same(found: &[(String, String)], usual: &[(String, String)], what: &str) {
    assert_eq!(found.len(), usual.len(), "{what}");
    for (found, usual) in found.iter().zip(usual) {
        assert_eq!(found.0, usual.0, "{what}");
        for lines in found.1.split('\n').zip(usual.1.split('\n')) {
            assert_eq!(lines.0, lines.1, "{what}: {}", found.0);
        }
    }
}

#[test]
fn encodings_and_layouts_change_nothing() {
    let usual = usual_output();
    for (what, save) in ENCODINGS.iter().chain(LAYOUTS) {
        assert_same(
            &output(WORKFLOW_PATH, &dedent(WORKFLOW), *save),
            &usual,
            what,
        );
    }
}

#[test]
fn the_longer_extension_changes_only_the_files_name() {
    let mut found = output(".github/workflows/ci.yaml", &dedent(WORKFLOW), utf8);
    for (_, text) in &mut found {
        *text = text.replace("ci.yaml", "ci.yml");
    }
    assert_same(&found, &usual_output(), "ci.yaml");
}

#[test]
fn an_alias_is_as_good_as_its_value() {
    assert_same_after(&[
        ("env:\n      LEVEL", "env: &shared\n      LEVEL"),
        ("env:\n      LEVEL: \"1\"", "env: *shared"),
    ]);
}

#[test]
fn letter_case_is_free_where_github_ignores_it() {
    assert_same_after(&[
        ("needs: lint", "needs: LINT"),
        ("startsWith(", "STARTSWITH("),
        ("=${{ matrix.gpus }}", "=${{ Matrix.GPUS }}"),
        ("fetch-depth", "Fetch-Depth"),
        ("who:", "WHO:"),
    ]);
}

#[test]
fn a_mistake_has_the_same_position_in_every_encoding() {
    let broken = dedent(WORKFLOW).replace("=${{ matrix", "=${{ matrx");
    for (_, save) in ENCODINGS {
        let repo = Repo::new();
        repo.write_bytes(WORKFLOW_PATH, &save(&broken));
        repo.build(&[]).exits(1).says("ci.yml:34:34");
    }
}

#[test]
fn a_file_that_github_would_refuse_is_refused_with_the_cause() {
    let cases: [(&[u8], &str); 7] = [
        (b"name: Qualit\xe9\non: push\n", "UTF-8"),
        (b"on: push\njobs:\n\tlint: {}\n", "tabs"),
        (b"on: push\n---\non: push\n", "second YAML document"),
        (b"on: push\nenv: { CC: gcc, cc: clang }\n", "given twice"),
        (b"env: &a { A: 1 }\njobs: { <<: *a }\n", "merge keys"),
        (b"On: push\n", "did you mean `on`"),
        (b"\n", "is empty"),
    ];
    for (bytes, cause) in cases {
        let repo = Repo::new();
        repo.write_bytes(WORKFLOW_PATH, bytes);
        repo.build(&[]).exits(1).says("ci.yml").says(cause);
        assert!(!repo.exists("slurm"));
    }
}

#[test]
fn two_workflows_cannot_share_a_folder() {
    let repo = Repo::new();
    let workflow = "on: push\njobs: { lint: { runs-on: x, steps: [{ run: make }] } }";
    repo.write(WORKFLOW_PATH, workflow);
    repo.write(".github/workflows/ci.yaml", workflow);
    repo.build(&[]).succeeds();
    let files = repo.files("slurm");
    let scripts = files.iter().filter(|file| file.ends_with("lint.sbatch"));
    assert_eq!(scripts.count(), 2);
}
