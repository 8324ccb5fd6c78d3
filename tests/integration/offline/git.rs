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
