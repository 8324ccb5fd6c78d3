//! Steps that use conda, with the real conda and the real micromamba.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;

use crate::support::{Repo, conda, lab, program};

/// A user with a home of their own, in which their environment `venv` holds the command `whose`.
struct User {
    repo: Repo,
    venv: PathBuf,
}

impl User {
    fn new() -> Self {
        let mut repo = Repo::new();
        let home = repo.root.join("home");
        let venv = home.join(".conda/envs/venv");
        repo.write(venv.join("conda-meta/history"), "");
        repo.write(
            venv.join("bin/whose"),
            "#!/bin/sh\necho \"$* mine\" >>\"$TRACE\"\n",
        );
        // Like many real ones, this reads a variable that is not set.
        repo.write(
            venv.join("etc/conda/activate.d/a.sh"),
            "export HOOKED=$NOT_SET:yes\n",
        );
        repo.write(venv.join("etc/conda/deactivate.d/a.sh"), "unset HOOKED\n");

        repo.set_env("HOME", &home);
        repo.set_env("MAMBA_ROOT_PREFIX", home.join(".conda"));
        repo.set_env("CONDA_OFFLINE", "true");
        repo.set_env("CONDA_CHANNELS", "conda-forge");
        repo.set_env("VENV", &venv);
        repo.hide_programs(&["conda", "mamba", "micromamba"]);
        Self { repo, venv }
    }

    fn with_conda() -> Option<Self> {
        let base = conda()?;
        let mut user = Self::new();
        user.repo.prepend_path(base.join("condabin"));
        Some(user)
    }

    /// Version 2 of mamba is the same program under another name.
    fn with_micromamba_named(name: &str) -> Option<Self> {
        let user = Self::new();
        let folder = user.repo.root.join("bin");
        fs::create_dir_all(&folder).expect("the folder is ours");
        symlink(program("micromamba")?, folder.join(name)).expect("the folder is ours");
        Some(user)
    }

    #[track_caller]
    fn assert_venv_survives(&self) {
        assert!(self.venv.join("bin/whose").exists());
    }
}

const ACTIVATING: &str = r#"
    - uses: actions/checkout@v4
    - run: set -u; source activate venv; whose "name $HOOKED"
    - run: conda activate "$VENV"; whose prefix; conda deactivate; ! type whose
    - run: conda activate venv; whose login
      shell: bash -el {0}
    - run: conda activate venv; whose sh
      shell: sh
    - run: sh -c 'bash ci/nested'
"#;

fn activates_in_every_shell(user: &User) {
    user.repo
        .write("ci/nested", "conda activate venv && whose script\n");
    user.repo.run_steps(ACTIVATING).succeeds();
    let expected = [
        "name :yes mine",
        "prefix mine",
        "login mine",
        "sh mine",
        "script mine",
    ];
    assert_eq!(user.repo.trace(), expected);
}

#[test]
fn conda_activates_in_every_shell() {
    let Some(user) = User::with_conda() else {
        return;
    };
    activates_in_every_shell(&user);
}

#[test]
fn micromamba_and_mamba_stand_in_for_conda() {
    for name in ["micromamba", "mamba"] {
        let Some(user) = User::with_micromamba_named(name) else {
            return;
        };
        activates_in_every_shell(&user);
    }
}

fn keeps_legs_apart(user: &User) {
    let workflow = r#"
        on: push
        jobs:
          test:
            runs-on: self-hosted
            strategy: { matrix: { leg: [a, b] } }
            steps:
              - run: conda create -n venv -y && conda activate venv && touch "$CONDA_PREFIX/${{ matrix.leg }}.leg"
              - run: source activate venv; cd "$CONDA_PREFIX"; echo *.leg >>"$TRACE"
    "#;
    user.repo.workflow("main", workflow);
    user.repo.run_here(&[]).succeeds();
    assert_eq!(user.repo.sorted_trace(), ["a.leg", "b.leg"]);
    user.assert_venv_survives();
}

#[test]
#[ignore = "it is slow; `.ci/run --all` runs it"]
fn legs_create_their_own_environments() {
    for user in [
        User::with_conda(),
        User::with_micromamba_named("micromamba"),
    ] {
        user.iter().for_each(keeps_legs_apart);
    }
}

#[test]
fn no_way_of_calling_conda_replaces_the_users_environment() {
    let Some(user) = User::with_conda() else {
        return;
    };
    user.repo
        .write("environment.yml", "name: 'venv' # ours\ndependencies: []\n");
    let script = r#"
        source "$(dirname "$(dirname "$(which conda)")")/etc/profile.d/conda.sh"
        conda create --yes --name=venv
    "#;
    user.repo.write("create.sh", script);
    let steps = r#"
        - uses: actions/checkout@v4
        - run: conda env remove -y -n venv; conda remove -yn venv --all
        - run: bash -e create.sh; rm -r "$CONDA_ENVS_PATH/venv/conda-meta" "$CONDA_ENVS_PATH/venv"
        - run: NAME=venv sh -c 'conda create -y -n "$NAME"'; conda env remove -y -n venv
        - run: conda env create -y; test -d "$CONDA_ENVS_PATH/venv/conda-meta"
    "#;
    user.repo.run_steps(steps).succeeds();
    user.assert_venv_survives();
}

#[test]
fn conda_may_be_a_module_that_only_defines_a_function() {
    let Some(base) = conda() else { return };
    let mut user = User::new();
    let init = format!(
        r#"module() {{ [[ $2 == miniconda ]] && conda() {{ {}/bin/conda "$@"; }}; }}"#,
        base.display()
    );
    let modules = user.repo.root.join("modules");
    user.repo.write(modules.join("init/bash"), &init);
    user.repo.set_env("MODULESHOME", modules);

    user.repo
        .config("[defaults]\nmodules = ['miniconda']\nconda = 'venv'");
    let steps = "
        - run: whose first
        - run: whose login
          shell: bash -l {0}
    ";
    user.repo.run_steps(steps).succeeds();
    assert_eq!(user.repo.trace(), ["first mine", "login mine"]);

    user.repo.config("[defaults]\nmodules = ['cuda/99']");
    user.repo
        .run_steps(steps)
        .fails()
        .says("cannot load the module cuda/99");
}

#[test]
fn a_job_needs_conda_only_once_it_calls_it() {
    let user = User::new();
    let steps = r#"
        - run: if command -v conda; then conda activate venv; else echo absent >>"$TRACE"; fi
        - run: true || source activate venv
        - run: conda activate venv
    "#;
    user.repo
        .run_steps(steps)
        .fails()
        .says("there is no conda, mamba or micromamba");
    assert_eq!(user.repo.trace(), ["absent"]);
}

#[test]
fn an_empty_or_unknown_name_fails_the_step() {
    let Some(user) = User::with_conda() else {
        return;
    };
    user.repo
        .run_steps("- run: source activate $NOT_SET")
        .fails()
        .says("got no name");
    user.repo
        .run_steps("- run: source activate other")
        .fails()
        .says("other");
}

#[test]
fn an_environment_that_is_active_at_submit_does_not_reach_steps() {
    let Some(base) = conda() else { return };
    let user = User::new();
    let step = r#"- run: echo "[$CONDA_PREFIX$HOOKED$(type -t whose || true)]" >>"$TRACE""#;
    user.repo.run_steps(step).succeeds();

    let submit = r#"source "$0/bin/activate" venv && whose submit && make -s -C slurm/main local"#;
    user.repo
        .run("bash", &["-c", submit, base.to_str().unwrap()])
        .succeeds();
    assert_eq!(user.repo.trace(), ["[]", "submit mine", "[]"]);
}

#[test]
fn srun_tasks_activate_what_the_step_created() {
    let (true, Some(user)) = (lab(), User::with_conda()) else {
        return;
    };
    let steps = r#"
        - run: |
            conda create -n made -y
            source activate venv
            srun -N2 -n2 whose task
            srun -N2 -n2 bash -c 'conda activate made && basename "$CONDA_PREFIX" >>"$TRACE"'
    "#;
    user.repo.steps(steps);
    user.repo.commit();
    user.repo.build(&[]).succeeds();
    let outcome = user.repo.make("main", &[]);
    assert_eq!(outcome.code, 0, "{}", user.repo.logs("main"));
    assert_eq!(
        user.repo.sorted_trace(),
        ["made", "made", "task mine", "task mine"]
    );
}
