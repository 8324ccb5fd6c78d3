//! Steps that were written for a runner's account, and run in a person's.

mod home;
mod settings;
mod warnings;

use std::path::PathBuf;

use crate::support::Repo;

/// A repository whose user has an empty home, and that home.
fn with_home() -> (Repo, PathBuf) {
    let mut repo = Repo::new();
    let home = repo.root.join("home");
    repo.write(home.join(".profile"), "");
    repo.set_env("HOME", &home);
    repo.set_env("XDG_CONFIG_HOME", home.join(".config"));
    (repo, home)
}
