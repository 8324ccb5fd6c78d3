//! Poll's own clone. Jobs check their commit out of it, and the user's checkout is never touched.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::decide::events::{Commit, Table};
use super::home::{Home, cannot};
use crate::cli::state::git;

/// The keys by which the user's checkout reaches its remote.
const ACCESS_KEYS: &str = r"^(credential\.|http\.|url\.|core\.sshcommand$)";

/// Nothing runs on a checkout or stays in the background, and no run loses its commit.
const OWN_CONFIG: &str = "\
[core]\nhooksPath = /dev/null\nfsmonitor =\nautocrlf = false\n\
[gc]\npruneExpire = never\nautoDetach = false\n\
[maintenance]\nautoDetach = false\n\
[log]\nshowSignature = false\n";

pub struct OwnClone<'a> {
    home: &'a Home,
    top: PathBuf,
    /// The output folder, from the top.
    out: PathBuf,
}

impl<'a> OwnClone<'a> {
    pub fn open(home: &'a Home, checkout: &Path, out: PathBuf) -> Result<Self, String> {
        let url = git(checkout, &["config", "remote.origin.url"])
            .map_err(|_| "this repository has no remote `origin` to fetch from")?;
        // The driver names a repository after its folder if its remote is a plain path.
        let (url, name) = match url.contains(':') {
            true => (url, Path::new("clone")),
            false => {
                let name = Path::new(checkout.file_name().unwrap_or_default());
                (checkout.join(url).display().to_string(), name)
            }
        };
        let top = home.folder.join("work").join(name);
        fs::create_dir_all(&top).map_err(|error| cannot("make", &top, error))?;
        let top = top
            .canonicalize()
            .map_err(|error| cannot("find", &top, error))?;
        let clone = Self { home, top, out };

        let inner = clone.top.join(".git");
        remove_locks(&inner);
        let settings = inner.join("poll.config");
        if !settings.exists() {
            clone.git(&["init", "--quiet"])?;
            clone.git(&["config", "include.path", "poll.config"])?;
        }
        // These may hold a password, so they go on no command line.
        let access = git(
            checkout,
            &["config", "--local", "-z", "--get-regexp", ACCESS_KEYS],
        );
        let access = access.unwrap_or_default();
        let entries = access
            .split('\0')
            .filter_map(|entry| entry.split_once('\n'));
        let entries = entries.chain([("remote.origin.url", url.as_str())]);
        let text: String = entries.filter_map(config_entry).collect();
        fs::write(&settings, text + OWN_CONFIG)
            .map_err(|error| cannot("write", &settings, error))?;
        Ok(clone)
    }

    pub fn out(&self) -> PathBuf {
        self.top.join(&self.out)
    }

    /// Fetches, and returns the commit of each branch and tag by its name on the remote.
    pub fn fetch_refs(&self) -> Result<BTreeMap<String, String>, String> {
        self.fetch(&[
            "--prune",
            "origin",
            "+refs/heads/*:refs/remotes/origin/*",
            "+refs/tags/*:refs/tags/*",
        ])?;
        let format = "--format=%(refname) %(objecttype) %(objectname)";
        let listing = self.git(&["for-each-ref", format, "refs/remotes/origin", "refs/tags"])?;
        let peeled = self
            .git(&["show-ref", "--tags", "--dereference"])
            .unwrap_or_default();
        let peeled: BTreeMap<&str, &str> = (peeled.lines())
            .filter_map(|line| line.strip_suffix("^{}")?.split_once(' '))
            .map(|(id, name)| (name, id))
            .collect();
        let entry = |line: &str| {
            let (name, id) = match line.split(' ').collect::<Vec<_>>()[..] {
                ["refs/remotes/origin/HEAD", ..] => return None,
                [name, "commit", id] => (name, id),
                [name, "tag", _] => (name, *peeled.get(name)?),
                _ => return None,
            };
            let branch = name.strip_prefix("refs/remotes/origin/");
            let name = branch.map_or(name.to_owned(), |it| format!("refs/heads/{it}"));
            Some((name, id.to_owned()))
        };
        Ok(listing.lines().filter_map(entry).collect())
    }

    /// Fetches a pull request's merge commit, and returns it with its parents.
    pub fn fetch_merge(&self, number: u64) -> Result<Vec<String>, String> {
        let name = format!("refs/pull/{number}/merge");
        self.fetch(&["origin", &format!("+{name}:{name}")])?;
        let ids = self.git(&["rev-list", "--parents", "-1", &name, "--"])?;
        Ok(ids.split(' ').map(str::to_owned).collect())
    }

    fn fetch(&self, arguments: &[&str]) -> Result<String, String> {
        let options = ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules"];
        self.git(&[&options, arguments].concat())
    }

    /// The newest commits in a range, up to a count, from the oldest.
    pub fn commits(&self, range: &str, most: usize) -> Result<Vec<Commit>, String> {
        let format = "--format=%H%n%T%n%cI%n%an%n%ae%n%cn%n%ce%n%B";
        let most = format!("--max-count={most}");
        let log = self.git(&["log", "-z", "--reverse", &most, format, range, "--"])?;
        Ok(log.split('\0').filter_map(Commit::read).collect())
    }

    pub fn is_ancestor(&self, older: &str, newer: &str) -> bool {
        self.git(&["merge-base", "--is-ancestor", older, newer])
            .is_ok()
    }

    /// The workflows' tables in a commit, read as text.
    pub fn tables(&self, revision: &str) -> Result<Vec<Table>, String> {
        let out = format!("./{}/", self.out.display());
        let listing = self.git(&["ls-tree", "-rz", "--name-only", revision, "--", &out])?;
        let mut tables = Vec::new();
        for path in listing.split('\0') {
            let inner = Path::new(path).strip_prefix(&self.out).ok();
            let folder = inner.and_then(|it| it.to_str()?.strip_suffix("/jobs.sh"));
            if let Some(folder) = folder.filter(|it| !it.contains('/')) {
                let text = self.git(&["cat-file", "blob", &format!("{revision}:{path}")])?;
                tables.push(Table::read(folder, &text));
            }
        }
        Ok(tables)
    }

    /// Only a commit that is trusted may get here.
    pub fn check_out(&self, commit: &str, branch: Option<&str>) -> Result<(), String> {
        let placement = branch.map_or(vec!["--detach"], |branch| vec!["-B", branch]);
        let options = ["checkout", "--quiet", "--force", "--no-recurse-submodules"];
        self.git(&[&options[..], &placement, &[commit, "--"]].concat())?;
        self.git(&["clean", "-qffdx"]).map(drop)
    }

    /// The driver takes both from the repository.
    pub fn describe(&self, default_branch: &str, actor: &str) -> Result<(), String> {
        let target = format!("refs/remotes/origin/{default_branch}");
        self.git(&["symbolic-ref", "refs/remotes/origin/HEAD", &target])?;
        self.git(&["config", "--", "github.user", actor]).map(drop)
    }

    fn git(&self, arguments: &[&str]) -> Result<String, String> {
        let mut git = self.home.command("git");
        git.args(arguments).current_dir(&self.top);
        // Should `.git` be damaged, git must not go on to a repository around the state folder.
        git.env(
            "GIT_CEILING_DIRECTORIES",
            self.top.parent().unwrap_or(&self.top),
        );
        git.env("GIT_TERMINAL_PROMPT", "0")
            .env("GIT_LFS_SKIP_SMUDGE", "1");
        let finished = self.home.finish(&mut git)?;
        match finished.succeeded {
            true => Ok(finished.stdout),
            false => Err(format!(
                "`git {}` failed: {}",
                arguments[0], finished.stderr
            )),
        }
    }
}

/// No other pass is at work, so a lock that git has left is that of a killed one.
fn remove_locks(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let path = entry.path();
        if path.extension().is_some_and(|it| it == "lock") {
            let _ = fs::remove_file(&path);
        } else if !path.ends_with(".git/objects") && entry.file_type().is_ok_and(|it| it.is_dir()) {
            remove_locks(&path);
        }
    }
}

fn config_entry((key, value): (&str, &str)) -> Option<String> {
    let quoted = |text: &str| {
        let text = text.replace('\\', r"\\").replace('"', "\\\"");
        format!("\"{}\"", text.replace('\n', r"\n"))
    };
    let (section, name) = key.rsplit_once('.')?;
    let heading = match section.split_once('.') {
        Some((section, subsection)) => format!("{section} {}", quoted(subsection)),
        None => section.to_owned(),
    };
    Some(format!("[{heading}]\n{name} = {}\n", quoted(value)))
}
