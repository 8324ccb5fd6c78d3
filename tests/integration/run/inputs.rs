//! Inputs, variables, secrets and payloads, as make takes them.

use crate::support::{Repo, lab};

const WORKFLOW: &str = r#"
on:
  workflow_dispatch:
    inputs:
      model: { required: true }
      dry-run: { type: boolean, default: true }
      epochs: { type: number, default: 3 }
      size: { type: choice, options: [small, large] }
jobs:
  test:
    runs-on: self-hosted
    steps:
      - env:
          SEEN: ${{ inputs.model }}|${{ inputs.dry-run == true }}|${{ inputs.epochs }}|${{ github.event.inputs.size }}
          EXTRA: ${{ vars.SITE }}|${{ secrets.TOKEN }}
        run: printf '%s\n' "$SEEN" "$EXTRA" >>"$TRACE"
"#;

#[test]
fn inputs_have_types_and_defaults() {
    let repo = Repo::with_workflow(WORKFLOW);
    repo.make("main", &["local", "INPUT_model=a$b $(c", "VAR_SITE=east"])
        .succeeds();
    repo.make(
        "main",
        &[
            "local",
            "INPUT_MODEL=m",
            "INPUT_dry-run=false",
            "INPUT_epochs=07",
            "INPUT_size=large",
        ],
    )
    .succeeds();
    assert_eq!(
        repo.trace(),
        ["a$b $(c|true|3|small", "east|", "m|false|7|large", "|"]
    );
}

#[test]
fn wrong_inputs_are_all_refused_before_a_run_exists() {
    let repo = Repo::with_workflow(WORKFLOW);
    repo.make(
        "main",
        &[
            "local",
            "INPUT_dry-run=yes",
            "INPUT_epochs=x",
            "INPUT_size=huge",
            "INPUT_modle=m",
        ],
    )
    .fails()
    .says("`model` is required")
    .says("`dry-run` must be true or false")
    .says("`epochs` must be a number")
    .says("`size` must be one of 'small' 'large'")
    .says("there is no input `modle`");
    assert!(!repo.state().exists());
}

#[test]
fn a_secret_that_is_read_but_not_given_is_named() {
    let mut repo = Repo::with_workflow(WORKFLOW);
    let arguments = ["local", "INPUT_model=m"];
    repo.make("main", &arguments)
        .succeeds()
        .says("the secret TOKEN is read but was not given");
    repo.make("main", &["local", "SECRET_TOKEN=x"])
        .fails()
        .says("other users can see a command line");
    repo.set_env("SECRET_TOKEN", "plum");
    repo.make("main", &arguments)
        .succeeds()
        .never_says("warning");
    assert_eq!(repo.trace().last().unwrap(), "|plum");
}

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

/// The ways in which editors save one text.
fn savings(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    vec![
        text.trim_end().into(),
        text.replace('\n', " \t\n").into(),
        windows.clone().into(),
        utf16(&windows, u16::to_le_bytes),
        utf16(&windows, u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
    ]
}

#[test]
fn files_of_values_and_payloads_may_be_saved_in_any_way() {
    let repo = Repo::with_workflow(WORKFLOW);
    let entries = savings("# The model.\n\nmodel=déjà vu\n");
    let secrets = savings("token=plum\n");
    let payloads = savings("{\n\"inputs\": {\"size\": \"large\"}\n}\n");
    for ((entries, secrets), payload) in entries.iter().zip(&secrets).zip(&payloads) {
        repo.write_bytes("inputs", entries);
        repo.write_bytes("secrets", secrets);
        repo.write_bytes("event.json", payload);
        repo.clear_trace();
        let files = [
            "INPUTS=../../inputs",
            "SECRETS=../../secrets",
            "PAYLOAD=../../event.json",
        ];
        repo.make("main", &[&["local"], &files[..]].concat())
            .succeeds();
        assert_eq!(
            repo.trace(),
            ["déjà vu|true|3|large", "|plum"],
            "{entries:?}"
        );
    }
}

#[test]
fn a_file_that_cannot_be_understood_is_refused_with_the_cause() {
    let repo = Repo::with_workflow(WORKFLOW);
    repo.write("slurm/main/values", "model=m\nepochs: 3\n");
    repo.make("main", &["local", "INPUTS=values"])
        .fails()
        .says("line 2 of INPUTS=values");
    repo.make("main", &["local", "PAYLOAD=values"])
        .fails()
        .says("is not a JSON object");
    repo.write("slurm/main/values", "SITE = east\n");
    repo.make("main", &["local", "VARS=values"])
        .fails()
        .says("with no blank around the =");
    repo.make("main", &["local", "VARS=lost"])
        .fails()
        .says("cannot read VARS=lost");
}

#[test]
fn a_script_alone_takes_inputs_and_secrets_from_the_environment() {
    if !lab() {
        return;
    }
    let mut repo = Repo::with_workflow(WORKFLOW);
    repo.write("alone.sbatch", &repo.read("slurm/main/test/test.sbatch"));
    std::fs::remove_dir_all(repo.dir.join("slurm")).unwrap();
    let submit = ["--wait", "--output=alone.log", "alone.sbatch"];
    repo.run("sbatch", &submit).fails();
    assert!(repo.read("alone.log").contains("`model` is required"));

    repo.set_env("INPUT_model", "m");
    repo.set_env("SECRET_TOKEN", "plum");
    repo.run("sbatch", &submit).succeeds();
    assert_eq!(repo.trace(), ["m|true|3|small", "|plum"]);
}

#[test]
fn a_number_means_the_same_to_a_job_and_to_its_steps() {
    let repo = Repo::with_workflow(
        r#"
        on: { workflow_dispatch: { inputs: { n: { type: number } } } }
        jobs:
          guarded:
            if: inputs.n
            runs-on: self-hosted
            steps: [run: echo job >>"$TRACE"]
          open:
            runs-on: self-hosted
            steps:
              - { if: inputs.n, run: echo step >>"$TRACE" }
              - run: echo "${{ inputs.n }} ${{ format('{0}', inputs.n) }}" >>"$TRACE"
        "#,
    );
    repo.make("main", &["local", "INPUT_n=-0"]).succeeds();
    assert_eq!(repo.trace(), ["0 0"]);

    repo.clear_trace();
    repo.make("main", &["local", "INPUT_n=018446744073709551616"])
        .succeeds();
    let number = "1.84467440737096E+19";
    assert_eq!(
        repo.sorted_trace(),
        [&format!("{number} {number}"), "job", "step"]
    );
}
