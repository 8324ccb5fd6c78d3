//! What shells, editors and pre-commit get.

use std::path::Path;

use serde_json::{Value, json};

use super::two_jobs;
use crate::support::{Repo, WF2SLURM};

#[test]
fn bash_completes_commands_and_flags() {
    let script = r#"
        source <("$0" completions bash)
        COMP_WORDS=(wf2slurm "$@") COMP_CWORD=$#
        _wf2slurm wf2slurm "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
        echo "${COMPREPLY[*]}"
    "#;
    let repo = Repo::new();
    let complete = |words: &[&str]| {
        repo.run("bash", &[&["-c", script, WF2SLURM], words].concat())
            .stdout
    };
    assert_eq!(complete(&["bu"]), "build\n");
    assert_eq!(complete(&["build", "--ke"]), "--keep-going\n");
}

fn schema() -> Value {
    let printed = Repo::new().wf2slurm(&["schema"]).succeeds().stdout;
    serde_json::from_str(&printed).expect("the schema is JSON")
}

#[test]
fn the_schema_describes_keys_and_refuses_others() {
    let schema = schema();
    let job = &schema["properties"]["jobs"]["additionalProperties"];
    assert_eq!(job["additionalProperties"], json!(false));
    assert_eq!(job["properties"]["nodes"]["minimum"], json!(1));
    assert_eq!(
        job["properties"]["each-node"]["items"]["type"],
        json!("string")
    );
}

#[test]
fn the_manual_names_every_key() {
    let manual = include_str!("../../../docs/config.md");
    let mut tables = vec![schema()];
    while let Some(table) = tables.pop() {
        for (key, inner) in table["properties"].as_object().into_iter().flatten() {
            let spellings = [format!("`{key}`"), format!("[{key}"), format!(".{key}]")];
            assert!(
                spellings.iter().any(|spelling| manual.contains(spelling)),
                "{key}"
            );
            tables.extend([inner.clone(), inner["additionalProperties"].clone()]);
        }
    }
}

#[test]
fn the_manuals_example_is_a_valid_config() {
    let manual = include_str!("../../../docs/config.md");
    let example = manual
        .split("```toml\n")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    let repo = Repo::new();
    repo.config(example);
    repo.workflow(
        "e2e",
        "
        on: push
        jobs:
          train:
            runs-on: big-box
            steps:
              - name: Train
                run: ./train.sh
          publish:
            runs-on: ubuntu-latest
            steps:
              - run: ./publish.sh
        ",
    );
    repo.build(&[]).succeeds();
    assert_eq!(repo.header("e2e/train/train.sbatch").shape(), (2, 8));
    assert!(!repo.exists("slurm/e2e/publish"));
}

#[test]
fn the_pre_commit_hook_fails_on_drift() {
    let hooks: Value =
        serde_yaml::from_str(include_str!("../../../.pre-commit-hooks.yaml")).unwrap();
    let entry = hooks[0]["entry"].as_str().unwrap();
    let mut repo = two_jobs();
    repo.prepend_path(Path::new(WF2SLURM).parent().unwrap());
    repo.run("sh", &["-c", entry]).exits(1).says("out of date");
    repo.build(&[]).succeeds();
    repo.run("sh", &["-c", entry]).succeeds();
}
