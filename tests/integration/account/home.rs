//! The user's home and virtual environment, and a private home in their place.

use super::with_home;
use crate::support::conda;

#[test]
fn an_active_virtual_environment_is_left_unless_the_config_activates_it() {
    let (mut repo, home) = with_home();
    let venv = home.join("venv");
    repo.write(venv.join("bin/only-here"), "#!/bin/sh\n");
    repo.prepend_path(venv.join("bin"));
    repo.set_env("VIRTUAL_ENV", &venv);
    let step = r#"- run: echo "${VIRTUAL_ENV:+active} $(type -t only-here)." >>"$TRACE""#;
    repo.run_steps(step)
        .succeeds()
        .says("leaving the virtual environment");

    repo.config("[defaults]\nsetup = 'export VIRTUAL_ENV=~/venv PATH=~/venv/bin:$PATH'");
    repo.run_here(&[]).succeeds();
    assert_eq!(repo.trace(), [" .", "active file."]);
}

#[test]
fn a_private_home_lasts_and_spares_the_users() {
    let (repo, home) = with_home();
    repo.write(home.join(".cache/precious"), "");
    repo.write(home.join(".netrc"), "let through\n");
    repo.config(
        r#"
        [defaults]
        home = "private"
        [jobs."main/first"]
        setup = 'ln -sf "$WF2SLURM_USER_HOME/.netrc" ~'
        [jobs."main/after"]
        home = "user"
        "#,
    );
    let workflow = r#"
        on: push
        jobs:
          first:
            runs-on: self-hosted
            steps:
              - run: |
                  rm -rf ~/.cache
                  echo x >>~/runs
                  echo "$(wc -l <~/runs) $(cat ~/.netrc)" >>"$TRACE"
          after:
            needs: first
            concurrency: late
            runs-on: self-hosted
            steps:
              - run: ls ~/.cache >>"$TRACE"
    "#;
    repo.workflow("main", workflow);
    repo.run_here(&[]).succeeds();
    repo.run_here(&[]).succeeds();
    assert_eq!(
        repo.trace(),
        ["1 let through", "precious", "2 let through", "precious"]
    );
}

#[test]
fn installs_for_the_user_go_to_the_private_home() {
    let Some(prefix) = conda() else { return };
    let (mut repo, home) = with_home();
    repo.prepend_path(prefix.join("bin"));
    repo.set_env("PYTHONUSERBASE", home.join(".local"));
    repo.set_env("CARGO_HOME", home.join(".cargo"));
    repo.config("[labels.self-hosted]\nhome = 'private'");
    let steps = r#"
        - run: python -m site --user-base >>"$TRACE"; echo "${CARGO_HOME:-$HOME}" >>"$TRACE"
        - run: "true || pip install six"
    "#;
    repo.run_steps(steps)
        .succeeds()
        .says("without --user changes");
    let in_state = repo
        .trace()
        .into_iter()
        .filter(|path| path.contains("/private/home"));
    assert_eq!(in_state.count(), 2);
}
