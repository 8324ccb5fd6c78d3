//! The store across legs, interruptions and `make clean`.

use std::fs;

use super::{VENV, pull, script, served};
use crate::support::{Running, program, wait_until};

#[test]
fn one_legs_pull_changes_nothing_for_another_and_they_share_files() {
    let Some(_) = program("uv") else { return };
    let Some((repo, mut index)) = served() else {
        return;
    };
    let workflow = format!(
        "
        on: push
        jobs:
          test:
            runs-on: self-hosted
            strategy: {{matrix: {{name: [old, new]}}}}
            steps:
              - uses: actions/checkout@v4
              - run: |
                  {VENV}
                  python -m pip install top
                  uv pip install --target by-uv top
                  python show.py top leaf
                  PYTHONPATH=by-uv python show.py top leaf
        "
    );
    repo.workflow("main", &workflow);
    repo.commit();
    repo.build(&[]).succeeds();
    repo.make("main", &["pull", "LEG=old"]).succeeds();
    index.release(&repo, &["leaf", "2.0"]);
    index.take_downloads(&repo);
    repo.make("main", &["pull", "LEG=new"]).succeeds();
    assert!(!index.take_downloads(&repo).contains("top"));

    index.stop();
    repo.make("main", &["local"]).succeeds();
    let (old, new) = ("top=1.0 leaf=1.0", "top=1.0 leaf=2.0");
    assert_eq!(repo.sorted_trace(), [old, old, new, new]);
}

#[test]
fn a_pull_that_is_killed_leaves_the_last_one_in_use() {
    let Some((repo, index)) = served() else {
        return;
    };
    script(
        &repo,
        "@VENV\npython -m pip install leaf\npython show.py leaf\n",
    );
    pull(&repo).succeeds();

    index.release(&repo, &["leaf", "2.0"]);
    let stalled = repo.write(index.folder.join("stalled"), "");
    let mut make = repo.command("make");
    let pulling = Running::start(make.args(["-sC", "slurm/main", "pull"]));
    wait_until("the download has begun", || {
        repo.read(&stalled).contains("leaf-2.0")
    });
    pulling.signal("KILL");
    fs::remove_file(stalled).expect("the file is ours");
    pulling.wait().fails();

    repo.make("main", &["local"]).succeeds();
    repo.make("main", &["pull"]).succeeds();
    repo.make("main", &["local"]).succeeds();
    assert_eq!(repo.trace(), ["leaf=1.0", "leaf=2.0"]);
}

#[test]
fn clean_shows_the_size_and_frees_it_when_asked() {
    let repo = crate::support::Repo::new();
    repo.config("[defaults]\npull = 'echo weights >\"$WF2SLURM_DATA/model\"'\n");
    script(&repo, "true\n");
    let has_model = || {
        repo.files(repo.state())
            .iter()
            .any(|it| it.ends_with("/model"))
    };
    pull(&repo).succeeds().says("Pulled packages take");
    repo.make("main", &["clean"])
        .succeeds()
        .says("make clean PULLED=1");
    assert!(has_model());
    repo.make("main", &["clean", "PULLED=1"]).succeeds();
    assert!(!has_model());
}
