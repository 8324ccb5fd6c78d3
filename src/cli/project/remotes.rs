//! The names by which workflows may know this repository.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Every remote counts, since a fork's workflows name its upstream. git is asked only when needed.
pub struct Remotes {
    root: PathBuf,
    names: OnceCell<Vec<String>>,
}

impl Remotes {
    pub fn of(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            names: OnceCell::new(),
        }
    }

    pub fn include(&self, repository: &str) -> bool {
        let names = self.names.get_or_init(|| names_in(&self.root));
        names.iter().any(|it| it.eq_ignore_ascii_case(repository))
    }
}

fn names_in(root: &Path) -> Vec<String> {
    let mut git = Command::new("git");
    git.arg("-C")
        .arg(root)
        .args(["config", "--get-regexp", r"^remote\..*\.url$"]);
    let listing = git.output().map(|it| it.stdout).unwrap_or_default();
    let listing = String::from_utf8_lossy(&listing);
    listing.lines().filter_map(name_in).collect()
}

/// The last two parts of a URL.
fn name_in(url: &str) -> Option<String> {
    let path = url.trim_end_matches('/').trim_end_matches(".git");
    let mut parts = path.rsplit(['/', ':']);
    let (name, owner) = (parts.next()?, parts.next()?);
    Some(format!("{owner}/{name}"))
}

#[test]
fn each_form_of_url_gives_the_name() {
    for url in [
        "https://github.com/acme/widgets",
        "https://user:token@github.com/acme/widgets.git/",
        "git@github.com:acme/widgets.git",
        "ssh://git@example.com:2222/acme/widgets.git",
    ] {
        assert_eq!(name_in(url).as_deref(), Some("acme/widgets"), "{url}");
    }
}
