//! `make artifacts`.

use crate::support::Repo;

#[test]
fn artifacts_are_copied_to_a_folder_and_overwrite_nothing() {
    let mut repo = Repo::new();
    repo.set_env("PWD", repo.dir.clone());
    let steps = "
        - run: mkdir -p out/deep; echo 1 >out/deep/a; echo 2 >out/b
        - { uses: actions/upload-artifact@v4, with: { name: all of it, path: out } }
        - { uses: actions/upload-artifact@v3, with: { name: .merged, path: out/b } }
        - { uses: actions/upload-artifact@v3, with: { name: .merged, path: out/deep } }
    ";
    let started = repo.run_steps(steps).succeeds().stdout;
    let folder = format!("artifacts-{}", started.split(' ').nth(1).unwrap());
    repo.make("main", &["artifacts"]).succeeds().says(&folder);
    let files = [".merged/a", ".merged/b", "all of it/b", "all of it/deep/a"];
    assert_eq!(repo.files(&folder), files);
    assert_eq!(repo.read(format!("{folder}/all of it/deep/a")), "1\n");

    let some = ["artifacts", "TO=my copy", "ARTIFACT=all*"];
    repo.make("main", &some).succeeds();
    assert_eq!(repo.files("my copy"), files[2..]);
    repo.make("main", &some[..2]).fails().says("exists already");
    assert_eq!(repo.files("my copy"), files[2..]);
    repo.make("main", &["artifacts", "ARTIFACT=none"])
        .fails()
        .says("has no artifact `none`");
}
