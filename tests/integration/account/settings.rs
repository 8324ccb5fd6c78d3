//! What a step sets for the user lasts for its job, and the user's own settings still apply.

use super::with_home;
use crate::support::{conda, program};

#[test]
fn git_settings_last_for_the_job() {
    let (mut repo, home) = with_home();
    let own = "[user]\nname = Me\n[include]\npath = more\n";
    let file = repo.write(home.join(".gitconfig"), own);
    repo.write(home.join("more"), "[my]\ncolour = blue\n");
    repo.set_env("GIT_CONFIG_GLOBAL", &file);
    repo.write("ci/prepare.sh", "git config --global user.name Robot\n");
    let steps = r#"
        - uses: actions/checkout@v4
        - run: git config user.name >>"$TRACE"; bash ci/prepare.sh
        - run: echo "$(git config user.name) $(git config my.colour)" >>"$TRACE"
    "#;
    repo.run_steps(steps).succeeds();
    assert_eq!(repo.trace(), ["Me", "Robot blue"]);
    assert_eq!(repo.read(file), own);
}

#[test]
fn pip_settings_last_for_the_job() {
    let Some(prefix) = conda() else { return };
    let (mut repo, home) = with_home();
    repo.prepend_path(prefix.join("bin"));
    repo.set_env("PIP_CONFIG_FILE", "");
    let own = "[global]\nretries = 7\n";
    let file = repo.write(home.join(".config/pip/pip.conf"), own);
    repo.write(home.join(".config/other/settings"), "kept\n");
    let steps = r#"
        - run: python -m pip config set global.timeout 9
        - run: |
            python -m pip config list | grep -E '^global.(retries|timeout)' >>"$TRACE"
            cat "$XDG_CONFIG_HOME/other/settings" >>"$TRACE"
    "#;
    repo.run_steps(steps).succeeds();
    assert_eq!(
        repo.trace(),
        ["global.retries='7'", "global.timeout='9'", "kept"]
    );
    assert_eq!(repo.read(file), own);
}

#[test]
fn conda_settings_last_for_the_job() {
    let (Some(prefix), Some(_)) = (conda(), program("micromamba")) else {
        return;
    };
    let (mut repo, home) = with_home();
    repo.prepend_path(prefix.join("condabin"));
    let own = "channels: [mine]\n";
    let file = repo.write(home.join(".condarc"), own);
    repo.write(
        "Makefile",
        "prepare:\n\tconda config --add channels first\n",
    );
    let steps = r#"
        - uses: actions/checkout@v4
        - run: make prepare
        - run: micromamba config append channels second
        - run: conda config --show channels | grep -oE 'mine|first|second' >>"$TRACE"
    "#;
    repo.run_steps(steps).succeeds();
    assert_eq!(repo.sorted_trace(), ["first", "mine", "second"]);
    assert_eq!(repo.read(file), own);
}

#[test]
fn a_job_that_sets_nothing_carries_nothing_for_it() {
    let (repo, _) = with_home();
    repo.steps("- run: git config user.name Robot; pip config list");
    repo.build(&[]).succeeds();
    assert!(!repo.read("slurm/main/test/test.sbatch").contains("wf_own_"));
}
