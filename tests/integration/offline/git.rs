use super::{VENV, pull, served};
use crate::support::program;

const PROJECT: &str = r#"
    [project]
    name = "tool"
    version = "1.0"
    dependencies = []
    [build-system]
    requires = ["backend"]
    build-backend = "backend"
"#;

#[test]
fn clones_checkouts_and_requirements_come_from_mirrors() {
    let Some(_) = program("uv") else { return };
    let Some((repo, mut index)) = served() else {
        return;
    };
    index.commit(&repo, "data", "file", "first\n");
    index.commit(&repo, "tool", "pyproject.toml", PROJECT);
    let url = index.url.clone();
    let steps = format!(
        r#"
        - uses: actions/checkout@v4
          with: {{repository: acme/data, github-server-url: "{url}", path: other}}
        - run: |
            git clone --depth 1 "$SERVER/acme/data" clone
            cat other/file clone/file >>"$TRACE"
            git -C clone remote get-url origin >>"$TRACE"
            {VENV}
            python -m pip install "git+$SERVER/acme/tool@main"
            uv pip install --reinstall "tool @ git+$SERVER/acme/tool@main"
        "#
    );
    repo.steps(&steps);
    pull(&repo).succeeds();
    index.commit(&repo, "data", "file", "second\n");
    repo.make("main", &["pull"]).succeeds();
    index.stop();

    repo.run_here(&[]).succeeds();
    let origin = format!("{url}/acme/data");
    assert_eq!(
        repo.trace(),
        ["second", "second", &origin, "built tool", "built tool"]
    );

    repo.run_steps("- run: git clone \"$SERVER/acme/late.git\"")
        .fails()
        .says("/acme/late has not been pulled. On the login node, run: make -C");
}

#[test]
fn so_do_submodules_and_ssh_urls() {
    let Some((mut repo, mut index)) = served() else {
        return;
    };
    index.commit(&repo, "data", "file", "content\n");
    let served = index.folder.join("acme/data");
    let served = served.to_str().expect("it is UTF-8");
    repo.stand_in("ssh", &format!("exec git upload-pack {served}"));
    repo.set_env("GIT_SSH_VARIANT", "simple");
    let url = format!("{}/acme/data", index.url);
    repo.git(&["submodule", "add", &url, "part"]);
    repo.commit();
    // With these, the job would read the user's own copy.
    repo.git(&["submodule", "deinit", "part"]);
    std::fs::remove_dir_all(repo.dir.join(".git/modules")).expect("git has made it");
    repo.steps(
        r#"
        - {uses: actions/checkout@v4, with: {submodules: true}}
        - {uses: actions/checkout@v4, with: {path: again}}
        - run: |
            git -C again submodule update --init
            git clone git@example.invalid:acme/data.git short
            git clone ssh://git@example.invalid/acme/data long
            cat {part,again/part,short,long}/file >"$TRACE"
        "#,
    );
    pull(&repo).succeeds();
    index.stop();
    repo.stand_in("ssh", "exit 255");
    repo.run_here(&[]).succeeds();
    assert_eq!(repo.trace(), ["content"; 4]);
}
