//! How errors and warnings reach people and programs.

use serde_json::{Value, json};

use super::two_jobs;
use crate::support::{Repo, dedent};

const UNCOUNTED_GPUS: &str = "
    on: push
    jobs:
      test:
        runs-on: gpu
        strategy:
          matrix:
            seed: [1, 2, 3]
        steps:
          - run: pytest
    ";

fn diagnostics(repo: &Repo) -> Vec<Value> {
    let printed = repo.build(&["--format", "json"]).stdout;
    let report: Value = serde_json::from_str(&printed).expect("stdout is JSON");
    report["diagnostics"]
        .as_array()
        .expect("there is a list")
        .clone()
}

#[test]
fn errors_of_every_file_come_in_one_run() {
    let repo = Repo::new();
    repo.config("[defaults]\npartiton = 'gpu'\n");
    repo.workflow(
        "a",
        "on: push\njobs:\n  test:\n    runs-on: x\n    steps:\n      - run: ls\n        shel: sh\n",
    );
    repo.workflow(
        "b",
        "on: push\njobs:\n  test:\n    needs: lnit\n    runs-on: x\n    steps:\n      - run: ls\n",
    );
    let refused = repo.build(&[]).exits(1);
    assert_eq!(refused.stdout, "");
    insta::assert_snapshot!(refused.stderr);
}

#[test]
fn json_counts_columns_in_characters() {
    let repo = two_jobs();
    repo.config("\nlabels.'größe' = { gpu = 1 }");
    let wanted = json!({
        "severity": "error",
        "code": "config-unknown-key",
        "message": "unknown key `gpu` in `[labels.\"größe\"]`",
        "help": "did you mean `gpus`?",
        "file": "wf2slurm.toml",
        "line": 1,
        "column": 20,
        "end_column": 23,
        "jobs": [],
    });
    assert_eq!(diagnostics(&repo), [wanted]);
    repo.build(&[]).exits(1).says("wf2slurm.toml:1:20");
}

#[test]
fn annotations_escape_what_would_end_them() {
    let repo = two_jobs();
    repo.write("a,b.toml", "'100%' = 1");
    let printed = repo
        .build(&["--format", "github", "--config", "a,b.toml"])
        .exits(1)
        .stdout;
    let start = "::error title=config-unknown-key,file=a%2Cb.toml,line=1,col=1,endColumn=7::";
    assert!(
        printed.starts_with(&format!("{start}unknown key `100%25`%0Ahelp: ")),
        "{printed}"
    );
    assert_eq!(printed.lines().count(), 1);
}

#[test]
fn a_warning_shows_once_and_can_be_accepted() {
    let repo = Repo::new();
    repo.workflow("main", UNCOUNTED_GPUS);
    let found = diagnostics(&repo);
    assert_eq!((found.len(), &found[0]["severity"]), (1, &json!("warning")));
    repo.build(&[]).succeeds().says("1 warning");

    repo.config(&format!("accept = [{}]", found[0]["code"]));
    repo.build(&[]).succeeds().never_says("warning");
}

#[test]
fn an_error_cannot_be_accepted() {
    let repo = two_jobs();
    repo.config("accept = ['config-unknown-key']\nfoo = 1");
    repo.build(&[]).exits(1).says("unknown key `foo`");
}

#[test]
fn a_files_text_cannot_flood_or_steer_the_terminal() {
    let repo = two_jobs();
    let long = "é".repeat(50_000);
    repo.config(&format!(
        "defaults = {{ setup = '{long}', foo = 1, conda = '{long}' }}"
    ));
    assert!(repo.build(&[]).exits(1).says("foo = 1").stderr.len() < 2000);
    repo.config("a = \u{1b}[2J");
    repo.build(&[]).exits(1).says("[2J").never_says("\u{1b}");
}

#[test]
fn an_accepted_code_that_hides_nothing_is_pointed_out() {
    let repo = two_jobs();
    repo.config("accept = ['sudo', 'unknown-gpu-cuont', 'needs-cycle']");
    let built = repo.build(&[]).succeeds().says("2 warnings");
    built
        .says("did you mean `unknown-gpu-count`?")
        .says("`needs-cycle` is an error");
}

#[test]
fn a_warning_marks_the_text_that_it_is_about() {
    let repo = Repo::new();
    let workflow = r#"
        on: push
        jobs:
          test:
            runs-on: [self-hosted, gpu]
            strategy:
              matrix:
                lines: ["one\ntwo"]
            steps:
              - run: |

                  echo ${{ github.workflow }}
                  sudo make install
                  sudo ldconfig
              - run: |
                  echo "${{ matrix.lines }}"
                  sudo true
              - run: >
                  sudo
                  true
        "#;
    for line_end in ["\n", "\r\n"] {
        let text = dedent(workflow).replace('\n', line_end);
        repo.write_bytes(".github/workflows/main.yml", text.as_bytes());
        let marked = |found: &Value| {
            let number = |key: &str| found[key].as_u64().expect("a number") as usize - 1;
            let line = text.lines().nth(number("line")).expect("the line exists");
            line[number("column")..number("end_column")].to_owned()
        };
        let marked: Vec<String> = diagnostics(&repo).iter().map(marked).collect();
        // Where an expression adds lines, the script's first line stands in.
        let first_line = r#"echo "${{ matrix.lines }}""#;
        assert_eq!(
            marked,
            [
                "[self-hosted, gpu]",
                "sudo make install",
                first_line,
                "sudo"
            ]
        );
    }
}

#[test]
fn a_job_without_steps_is_refused_and_cannot_pass() {
    for rest in ["", ", steps: []"] {
        let repo = Repo::new();
        let job = format!("test: {{ runs-on: self-hosted{rest} }}");
        repo.workflow("main", &format!("on: push\njobs:\n  {job}"));
        repo.build(&[]).fails().says("job `test` has no steps");
    }
}

#[test]
fn json_names_every_job_that_a_diagnostic_is_about() {
    let repo = Repo::new();
    let called = "
        on: workflow_call
        jobs:
          inner: { runs-on: ubuntu-latest, snapshot: image, steps: [run: sudo true] }
        ";
    let main = "
        on: push
        jobs:
          one: { uses: ./.github/workflows/called.yml }
          two: { uses: ./.github/workflows/called.yml }
          unread: { runs-on: ubuntu-latest, stepps: [] }
          unknown: { runs-on: ubuntu-latest, steps: [uses: acme/notify@v1] }
        ";
    repo.workflow("called", called);
    repo.workflow("main", main);
    let found = diagnostics(&repo);
    let jobs = |code: &str| {
        let found = found.iter().find(|it| it["code"] == code);
        found.expect(code)["jobs"].clone()
    };
    assert_eq!(jobs("sudo"), json!(["main/one.inner", "main/two.inner"]));
    assert_eq!(jobs("key-left-out"), jobs("sudo"));
    assert_eq!(jobs("unknown-key"), json!(["main/unread"]));
    assert_eq!(jobs("unknown-action"), json!(["main/unknown"]));
}
