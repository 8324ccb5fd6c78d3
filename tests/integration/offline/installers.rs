use std::path::Path;

use super::{Index, pull, script, served};
use crate::support::{Repo, conda, installers, program};

const PROJECT: &str = r#"
    [project]
    name = "project"
    version = "1.0"
    requires-python = ">=3.11"
    dependencies = ["top"]
    [build-system]
    requires = ["backend"]
    build-backend = "backend"
"#;

/// The job installs `requirements.txt` among other things.
#[track_caller]
fn pulls_and_replays(repo: &Repo, index: &mut Index, wanted: &[&str]) {
    repo.write("pyproject.toml", PROJECT);
    repo.write("requirements.txt", "top\n");
    pull(repo).succeeds();
    assert!(index.take_downloads(repo).contains("leaf-1.0"));
    repo.make("main", &["pull"]).succeeds();
    assert_eq!(index.take_downloads(repo), "");
    assert_eq!(repo.trace(), [""; 0], "nothing is built or tested");
    assert_eq!(repo.files(repo.root.join("home")), [".bashrc"]);

    index.stop();
    repo.run_here(&[]).succeeds();
    assert_eq!(repo.sorted_trace(), wanted);

    repo.write("requirements.txt", "top\nlate\n");
    let outcome = repo.run_here(&[]).fails().says("late");
    outcome.says("On the login node, run: make -C slurm/main/");
}

/// With a prefix, the job's Python gets that one's pip.
fn pip_replays(prefix: Option<&Path>) {
    let Some((repo, mut index)) = served() else {
        return;
    };
    let copy = |prefix: &Path| {
        format!(
            "cp -r {}/lib/*/site-packages/pip* env/lib/*/site-packages",
            prefix.display()
        )
    };
    let steps = r#"
        @VENV
        @COPY
        python -m pip install -r requirements.txt source .
        python show.py project source extra leaf
        python -m pip install --target other --index-url "$SERVER/other" leaf
        PYTHONPATH=other python show.py leaf
    "#;
    script(
        &repo,
        &steps.replace("@COPY", &prefix.map(copy).unwrap_or_default()),
    );
    let shown = "project=built source=built extra=1.0 leaf=1.0";
    pulls_and_replays(
        &repo,
        &mut index,
        &["built project", "built source", "leaf=other", shown],
    );
}

fn uv_replays(uv: &Path) {
    let Some((mut repo, mut index)) = served() else {
        return;
    };
    repo.stand_in("uv", &format!("exec {} \"$@\"", uv.display()));
    repo.set_env("UV_CACHE_DIR", repo.root.join("home/own-cache"));
    script(
        &repo,
        "
        uv venv env
        uv pip install --no-cache --python env -r requirements.txt source
        uv cache clean
        env/bin/python show.py source leaf
        uv run --with extra python show.py project extra
        ",
    );
    let wanted = [
        "built project",
        "built source",
        "project=built extra=1.0",
        "source=built leaf=1.0",
    ];
    pulls_and_replays(&repo, &mut index, &wanted);
}

fn conda_replays(program: &Path) {
    let Some((mut repo, mut index)) = served() else {
        return;
    };
    repo.hide_programs(&["conda", "mamba", "micromamba"]);
    let name = program.file_name().expect("it is a file");
    std::os::unix::fs::symlink(program, repo.root.join("bin").join(name))
        .expect("the folder is ours");
    script(
        &repo,
        r#"
        conda create -qy -n test --override-channels -c "$SERVER/conda" --file requirements.txt
        conda clean --all --yes
        conda activate test
        PYTHONPATH=$CONDA_PREFIX python3 show.py top leaf
        "#,
    );
    pulls_and_replays(&repo, &mut index, &["top=1.0 leaf=1.0"]);
}

#[test]
fn pip_installs_what_was_pulled() {
    pip_replays(None);
}

#[test]
fn uv_installs_what_was_pulled() {
    let Some(uv) = program("uv") else { return };
    uv_replays(&uv);
}

#[test]
fn micromamba_installs_what_was_pulled() {
    let Some(micromamba) = program("micromamba") else {
        return;
    };
    conda_replays(&micromamba);
}

#[test]
#[ignore = "conda is slow to start"]
fn conda_installs_what_was_pulled() {
    let Some(prefix) = conda() else { return };
    conda_replays(&prefix.join("bin/conda"));
}

#[test]
#[ignore = "needs `.ci/install FOLDER --all`"]
fn so_do_the_oldest_pip_and_uv() {
    let Some(prefix) = installers("oldest") else {
        return;
    };
    pip_replays(Some(&prefix));
    uv_replays(&prefix.join("bin/uv"));
}

#[test]
#[ignore = "needs `.ci/install FOLDER --all`"]
fn so_do_the_newest_pip_and_uv() {
    let Some(prefix) = installers("newest") else {
        return;
    };
    pip_replays(Some(&prefix));
    uv_replays(&prefix.join("bin/uv"));
}

#[test]
fn a_pull_leaves_the_users_own_environment_as_it_is() {
    let Some(_) = program("uv") else { return };
    let Some((mut repo, mut index)) = served() else {
        return;
    };
    let own = repo.root.join("own");
    let options = ["-m", "venv", "--without-pip", "--system-site-packages"];
    let arguments = [&options[..], &[own.to_str().expect("it is UTF-8")]].concat();
    repo.run(&index.python, &arguments).succeeds();
    repo.set_env("OWN", &own);
    let before = repo.files(&own);
    script(
        &repo,
        r#"
        . "$OWN/bin/activate"
        python -m pip install backend
        python -m pip install --no-build-isolation source
        uv pip install top
        python show.py source top
        "#,
    );
    pull(&repo).succeeds();
    assert_eq!(repo.files(&own), before);
    index.stop();
    repo.run_here(&[]).succeeds();
    assert_eq!(repo.trace(), ["built source", "source=built top=1.0"]);
}

#[test]
#[ignore = "it is slow; `.ci/run --all` runs it"]
fn a_project_stands_for_the_wheel_that_the_job_will_build() {
    let Some(_) = program("uv") else { return };
    let Some((repo, mut index)) = served() else {
        return;
    };
    repo.write("pyproject.toml", "[tool.linter]\n");
    repo.write("part/pyproject.toml", PROJECT);
    repo.write(
        "build.py",
        "import os\nos.system('python -m pip wheel --no-deps -w dist ./part')\n",
    );
    script(
        &repo,
        r#"
        @VENV
        [ -z "$WF_REHEARSING" ] || python -m pip install "$RUNNER_TEMP"/artifact/*.whl
        python -m build --outdir dist part
        python -m pip install dist/*.whl extra
        uv pip install --target by-uv dist/*.whl
        python show.py project leaf extra
        "#,
    );
    pull(&repo)
        .succeeds()
        .says("/artifact/*.whl: nothing, as no project was found")
        .says("/part needs");
    assert_eq!(repo.trace(), [""; 0]);
    index.stop();
    repo.run_here(&[]).succeeds();
    let shown = "project=built leaf=1.0 extra=1.0";
    assert_eq!(repo.trace(), ["built project", shown]);
}
