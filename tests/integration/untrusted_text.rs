//! Text that outsiders write arrives unchanged, and is never run.

use serde_json::json;

use crate::support::{Outcome, Repo};

/// If any of this is run, `$TRACE` gets a line.
const HOSTILE: &str = r#"it's "x" $(ran) `ran` \ $HOME ${{ github.sha }} a[$(ran)] é &
'; ran; ' "; ran; "
END
END)
E\
ND
ran
	END"#;

/// The same within git's rules for a branch.
const BRANCH: &str = r#"a'"$(ran)`ran`;ran;'$(ran)'"#;

/// `got NAME VALUE`, or `got NAME` with the value as its input, keeps the value for [`received`].
fn repo() -> Repo {
    let repo = Repo::new();
    repo.stand_in("ran", r#"echo ran >>"$TRACE""#);
    let got = r#"if (($# == 1)); then head -c -1; else printf %s "${*:2}"; fi >"$TRACE.$1""#;
    repo.stand_in("got", got);
    repo
}

#[track_caller]
fn assert_received(repo: &Repo, names: &str, expected: &str) {
    assert_eq!(repo.trace(), [""; 0], "something ran");
    for name in names.split(' ') {
        assert_eq!(
            repo.read(repo.root.join(format!("trace.{name}"))),
            expected,
            "{name}"
        );
    }
}

/// Runs the workflow `main` for a pull request with this title.
fn run_with_title(repo: &Repo, title: &str) -> Outcome {
    let payload = json!({ "pull_request": { "title": title } }).to_string();
    let path = repo.write_bytes(repo.root.join("event.json"), payload.as_bytes());
    repo.run_here(&["EVENT=pull_request", &format!("PAYLOAD={}", path.display())])
}

const PLACES: &str = "bare double single ansi heredoc literal nested";

/// Steps that put one expression in every kind of place.
fn steps_with(expression: &str) -> String {
    let steps = r#"
        - run: |
            value=§ # §
            got bare "$value"
            got double "§"
            got single '§'
            got ansi $'§'
            for word in §; do echo "$word"; done
            got heredoc <<END
            §
            END
            got literal <<'END'
            §
            END
        - run: |
            got nested "$(cat <<'END'
            §
            END
            )"
    "#;
    steps.replace('§', &format!("${{{{ {expression} }}}}"))
}

#[test]
fn a_title_arrives_unchanged_in_every_place() {
    for title in [HOSTILE, "END", "END) ran", "E\\\nND\nran", ""] {
        let repo = repo();
        repo.steps(&steps_with("github.event.pull_request.title"));
        run_with_title(&repo, title).succeeds();
        assert_received(&repo, PLACES, title);
    }
}

#[test]
fn a_secret_arrives_unchanged_in_every_place() {
    let repo = repo();
    repo.steps(&steps_with("secrets.KEY"));
    let secrets = repo.entries("SECRETS", &[("KEY", HOSTILE)]);
    repo.run_here(&[&secrets]).succeeds().never_says("$(ran)");
    assert_received(&repo, PLACES, HOSTILE);
}

#[test]
fn a_branch_arrives_unchanged_in_every_place() {
    for expression in ["github.ref_name", "format('{0}', github.ref_name)"] {
        let repo = repo();
        repo.git(&["checkout", "-qb", BRANCH]);
        repo.run_steps(&steps_with(expression)).succeeds();
        assert_received(&repo, PLACES, BRANCH);
    }
}

#[test]
fn a_commit_message_arrives_unchanged_in_every_place() {
    let repo = repo();
    repo.steps(&steps_with("github.event.head_commit.message"));
    repo.git(&["add", "-A"]);
    repo.git(&["commit", "-qm", HOSTILE]);
    repo.build(&[]).succeeds();
    repo.make("main", &["local"]).succeeds();
    assert_received(&repo, PLACES, HOSTILE);
}

#[test]
fn a_changed_files_name_arrives_unchanged_in_every_place() {
    let repo = repo();
    let first = "
        - uses: actions/checkout@v4
          with: { fetch-depth: 2 }
        - uses: tj-actions/changed-files@v45
          id: changed
          with: { files: 'a*' }";
    repo.steps(&format!(
        "{first}{}",
        steps_with("steps.changed.outputs.all_changed_files")
    ));
    repo.commit();
    repo.write(HOSTILE.replacen('i', "a", 1), "");
    repo.run_here(&[]).succeeds();
    assert_received(&repo, PLACES, &HOSTILE.replacen('i', "a", 1));
}

const PASSING_ON: &str = r#"
on: pull_request
env:
  TITLE: ${{ github.event.pull_request.title }}
jobs:
  first:
    runs-on: self-hosted
    outputs:
      title: ${{ steps.copy.outputs.title }}
      titles: '[${{ toJSON(env.TITLE) }}]'
    steps:
      - uses: actions/checkout@v4
      - run: got variable "${{ env.TITLE }}"
      - id: copy
        run: |
          printf 'title<<STOP\n%s\nSTOP\n' "$TITLE" >>"$GITHUB_OUTPUT"
          printf 'COPY<<STOP\n%s\nSTOP\n' "$TITLE" >>"$GITHUB_ENV"
      - run: got step "${{ steps.copy.outputs.title }}"; got file '${{ env.COPY }}'
      - uses: ./pass
        id: pass
        with:
          text: ${{ env.TITLE }}
      - run: got composite-output "${{ steps.pass.outputs.text }}"
  second:
    needs: first
    runs-on: self-hosted
    strategy:
      matrix:
        title: ${{ fromJSON(needs.first.outputs.titles) }}
    steps:
      - run: got job "${{ needs.first.outputs.title }}"; got matrix "${{ matrix.title }}"
  call:
    needs: first
    uses: ./.github/workflows/called.yml
    with:
      text: ${{ needs.first.outputs.title }}
  last:
    needs: call
    runs-on: self-hosted
    steps:
      - run: got call-output "${{ needs.call.outputs.text }}"
"#;

const CALLED: &str = r#"
on:
  workflow_call:
    inputs:
      text: { type: string }
    outputs:
      text:
        value: ${{ jobs.inner.outputs.text }}
jobs:
  inner:
    runs-on: self-hosted
    outputs:
      text: ${{ inputs.text }}
    steps:
      - run: got call "${{ inputs.text }}"
"#;

const COMPOSITE: &str = r#"
inputs:
  text: {}
outputs:
  text:
    value: ${{ inputs.text }}
runs:
  using: composite
  steps:
    - run: got composite "${{ inputs.text }}"
      shell: bash
"#;

#[test]
fn text_stays_text_however_it_is_passed_on() {
    let repo = repo();
    repo.workflow("main", PASSING_ON);
    repo.workflow("called", CALLED);
    repo.write("pass/action.yml", COMPOSITE);
    run_with_title(&repo, HOSTILE).succeeds();
    let ways = "variable step file composite composite-output job matrix call call-output";
    assert_received(&repo, ways, HOSTILE);
}

#[test]
fn a_step_that_reads_outsiders_text_by_itself_passes_it_on_as_text() {
    let reads = [
        "$GITHUB_REF_NAME",
        "$(git branch --show-current)",
        "$(git rev-parse --abbrev-ref HEAD)",
        "$(bash branch)",
    ];
    for read in reads {
        let repo = repo();
        repo.git(&["checkout", "-qb", BRANCH]);
        repo.write("branch", "echo \"$GITHUB_REF_NAME\"\n");
        let steps = r#"
            - uses: actions/checkout@v4
            - id: read
              run: echo "name=READ" >>"$GITHUB_OUTPUT"
            - run: got name "${{ steps.read.outputs.name }}"
        "#;
        repo.run_steps(&steps.replace("READ", read)).succeeds();
        assert_received(&repo, "name", BRANCH);
    }
}

#[test]
fn a_place_that_would_run_the_text_fails_the_step() {
    let steps = r#"
        - { if: always(), run: 'eval "echo §"' }
        - { if: always(), run: 'bash -c "echo §"' }
        - { if: always(), run: 'x="§"; echo $((x))' }
        - { if: always(), run: 'echo "§" | sh' }
        - { if: always(), run: 'print("§")', shell: 'python3 {0}' }
    "#;
    let repo = repo();
    repo.steps(&steps.replace('§', "${{ github.event.pull_request.title }}"));
    run_with_title(&repo, HOSTILE)
        .fails()
        .says("pass it in through `env`");
    assert_eq!(repo.logs("main").matches("step failed").count(), 5);
    assert_eq!(repo.trace(), [""; 0]);

    repo.steps(r#"- run: bash -c "got plain ${{ github.event.pull_request.title }}""#);
    run_with_title(&repo, "fix/a-1.2").succeeds();
    assert_received(&repo, "plain", "fix/a-1.2");
}

#[test]
fn a_plain_word_cannot_end_a_here_document_or_name_a_variable() {
    let steps = r#"
        - run: |
            cat >notes.sh <<END
            §
            ran
            END
        - run: '[[ "§" -eq 1 ]]'
          env: { END: 'a[$(ran)]' }
    "#;
    let repo = repo();
    repo.steps(&steps.replace('§', "${{ github.event.pull_request.title }}"));
    run_with_title(&repo, "END").fails();
    assert_eq!(repo.trace(), [""; 0]);
}

#[test]
fn no_text_of_a_workflow_breaks_out_of_what_is_generated() {
    let text = "../../../x $(ran) `ran` '\"\\ # % :\n#SBATCH --mem=1\nSTEP\n}\nran\n$(shell ran)";
    let workflow = json!({
        "name": text,
        "on": { "workflow_dispatch": { "inputs": { "text": { "default": text } } } },
        "concurrency": text,
        "env": { "TEXT": text },
        "jobs": { "test": {
            "name": text,
            "runs-on": ["self-hosted", text],
            "strategy": { "matrix": { "name": [text, ".."] } },
            "steps": [
                { "name": text, "run": r#"got env "$TEXT""# },
                { "run": format!("got script <<'END'\n{text}\nEND\n") },
                { "env": { "INPUT": "${{ inputs.text }}" }, "run": r#"got input "$INPUT""# },
            ],
        } },
    });
    let repo = repo();
    repo.workflow("main", &workflow.to_string());
    repo.workflow("$(shell ran) 'a:b#\n#SBATCH --mem=1", &workflow.to_string());
    repo.run_here(&[]).succeeds();
    assert_received(&repo, "env script input", text);

    assert_eq!(repo.git(&["status", "--short"]), "?? slurm/");
    assert!(!repo.exists("../x") && !repo.exists("../../x"));
    for file in repo.files("slurm") {
        if file.ends_with(".sbatch") {
            let script = repo.read(format!("slurm/{file}"));
            let (header, _) = script.split_once("\nabout() {").unwrap();
            assert!(!header.contains("\n#SBATCH --mem"), "{header}");
        } else if let Some(folder) = file.strip_suffix("/Makefile") {
            repo.make(folder, &["help"]).succeeds();
        }
    }
    assert_eq!(repo.trace(), [""; 0]);
}
