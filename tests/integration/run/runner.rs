//! What a runner gives its steps: a shell, folders and a Python.

use std::fs;
use std::path::Path;

use crate::support::{Repo, program, torch};

#[test]
fn a_path_under_env_neither_hides_nor_chooses_the_shell() {
    let repo = Repo::new();
    let steps = r#"
        - run: |
            mkdir own
            printf '#!/bin/sh\necho wrong >>"$TRACE"\n' >own/bash
            chmod +x own/bash
            echo "PATH=$PWD/own" >>"$GITHUB_ENV"
        - run: echo "${PATH##*/}" >>"$TRACE"
        - env: { odd-name: x }
          run: echo "${PATH##*/}" >>"$TRACE"
        - if: always()
          run: |
            false && conda activate
            echo "${PATH##*/}" >>"$TRACE"
    "#;
    repo.run_steps(steps).succeeds().never_says("not found");
    assert_eq!(repo.trace(), ["own"; 3]);
}

#[test]
fn the_temporary_folder_is_short_under_any_state_folder_and_leaves_no_link() {
    for (state, last_step) in [("s".to_owned(), "true"), ("long".repeat(30), "false")] {
        let mut repo = Repo::new();
        repo.set_env("WF2SLURM_STATE", repo.root.join(state));
        repo.run_steps(&format!(
            r#"
            - run: |
                test -d "$RUNNER_TOOL_CACHE" -a -d "$RUNNER_TEMP" -a ! -L "$RUNNER_TEMP"
                echo "$RUNNER_TEMP" >>"$TRACE"
            - run: '{last_step}'
            "#
        ));
        let temp = &repo.trace()[0];
        assert!(temp.len() <= 70, "{temp}");
        let link = Path::new(temp).parent().unwrap();
        assert!(fs::symlink_metadata(link).is_err(), "{temp}");
    }
}

#[test]
fn an_environment_in_the_temporary_folder_can_be_cached() {
    let Some(_) = program("python3") else { return };
    let repo = Repo::new();
    let steps = r#"
        - uses: actions/cache@v4
          with: { path: '${{ runner.temp }}/venv', key: '${{ runner.temp }}' }
        - run: |
            cd "$RUNNER_TEMP"
            test -d venv || { python3 -m venv --without-pip "$PWD/venv"; echo made >>"$TRACE"; }
            . venv/bin/activate
            test "$VIRTUAL_ENV" -ef venv
    "#;
    repo.run_steps(steps).succeeds();
    repo.make("main", &["local"]).succeeds();
    assert_eq!(repo.trace(), ["made"]);
}

#[test]
#[ignore = "it is slow; `.ci/run --all` runs it"]
fn the_python_that_is_set_up_is_whole_and_can_be_cached() {
    let Some(python) = torch() else { return };
    let mut repo = Repo::new();
    repo.prepend_path(python.join("bin"));
    repo.stand_in("python3-config", "echo of another Python");
    let steps = r#"
        - { uses: actions/setup-python@v5, with: { python-version: '3.11' } }
        - uses: actions/cache@v4
          with: { path: '${{ env.pythonLocation }}', key: '${{ env.pythonLocation }}-k' }
        - { uses: actions/setup-python@v5, with: { python-version: '3.11' } }
        - run: |
            cd "$pythonLocation"
            [[ $(python3-config --extension-suffix) == .cpython-311* ]]
            test -e include/python3.11/Python.h -a -e "${PKG_CONFIG_PATH%%:*}/python3.pc"
            [[ $(pip --version) == *"$pythonLocation"* ]]
            test -e mine || { touch mine; echo made >>"$TRACE"; }
    "#;
    repo.run_steps(steps).succeeds();
    repo.make("main", &["local"]).succeeds();
    assert_eq!(repo.trace(), ["made"]);
}

#[test]
fn a_version_comes_from_the_key_that_the_real_action_reads() {
    let files = [
        (
            "pyproject.toml",
            "[tool.x]\npython = '9'\n[project] # p\nreadme = \"\"\"\n[a]\n\"\"\"\n\"requires-python\"='==3.71' # c\n",
            "==3.71",
        ),
        (
            "pyproject.toml",
            "\u{feff}[tool.poetry]\r\ndependencies.ipython = '9'\r\ndependencies.python = \"3.71.x\"\r\n",
            "3.71.x",
        ),
        (
            "Pipfile",
            "[requires]\npython_version = '3.71'\npython_full_version = '3.71.2'\n",
            "3.71.2",
        ),
    ];
    for (file, text, version) in files {
        let mut repo = Repo::new();
        repo.hide_programs(&["uv", "conda", "mamba", "micromamba"]);
        repo.write_bytes(file, text.as_bytes());
        let steps = format!(
            "- uses: actions/checkout@v4\n\
             - {{ uses: actions/setup-python@v5, with: {{ python-version-file: {file} }} }}"
        );
        repo.run_steps(&steps)
            .says(&format!("found no Python {version} with"));
    }
}
