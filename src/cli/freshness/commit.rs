//! Reads a project's files as a commit has them.

use std::cell::RefCell;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use crate::cli::project::{Remotes, is_beyond_git, text};
use crate::shell::quote;
use crate::source::{Entry, Sources, Tree};

/// Paths start at `root`, which may lie below the top of the git repository.
pub struct Commit {
    root: PathBuf,
    remotes: Remotes,
    id: String,
    /// The way from the top of the git repository to `root`.
    prefix: PathBuf,
    /// The output folder, from `root`.
    out: PathBuf,
    /// One `git cat-file` answers every read.
    reader: RefCell<Child>,
}

impl Commit {
    /// The project is the nearest folder, from `out` upwards, that has the workflow `source`.
    pub fn open(out: &Path, revision: &str, source: &str) -> Result<Self, String> {
        let commit = format!("{revision}^{{commit}}");
        let found = git(out, &["rev-parse", "--show-toplevel", "--verify", &commit]);
        let found = found.as_deref().and_then(|text| text.rsplit_once('\n'));
        let (top, id) = found.ok_or(format!("`{revision}` names no commit"))?;
        let out = out.canonicalize().map_err(|error| error.to_string())?;
        let inner = out.strip_prefix(top).unwrap_or(Path::new(""));
        let has_source = |folder: &&Path| Path::new(top).join(folder).join(source).exists();
        let prefix = inner.ancestors().find(has_source).unwrap_or(Path::new(""));
        let reader = Command::new("git")
            .args(["-C", top, "cat-file", "--batch", "--follow-symlinks"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(|error| format!("cannot run git: {error}"))?;
        Ok(Self {
            root: Path::new(top).join(prefix),
            remotes: Remotes::of(Path::new(top)),
            id: id.to_owned(),
            prefix: prefix.to_owned(),
            out: inner.strip_prefix(prefix).unwrap_or(inner).to_owned(),
            reader: RefCell::new(reader),
        })
    }

    pub fn out(&self) -> &Path {
        &self.out
    }

    /// What `build` must be told to write to the output folder, unless that is the usual one.
    pub fn out_flag(&self) -> Option<String> {
        let out = self.out.to_string_lossy();
        (out != "slurm").then(|| format!(" --out {}", quote(&out)))
    }

    /// The file as the working tree has it.
    pub fn on_disk(&self, path: &str) -> Result<Option<String>, String> {
        text::read(&self.root.join(path))
    }

    /// The paths of what lies directly in a folder.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let folder = format!("./{folder}/");
        let listing = self.git(&["ls-tree", "-z", "--name-only", &self.id, &folder]);
        let listing = listing.unwrap_or_default();
        listing.split_terminator('\0').map(str::to_owned).collect()
    }

    /// The latest commit, up to this one, that added one of these files.
    pub fn last_addition(&self, paths: &[&str]) -> Option<String> {
        let log = ["-c", "log.follow=false", "log", "-1", "--format=%H"];
        let filter = ["--no-show-signature", "--diff-filter=A", &self.id, "--"];
        let id = self.git(&[&log[..], &filter, paths].concat());
        id.filter(|id| !id.is_empty())
    }

    pub fn existed_in(&self, earlier: &str, path: &str) -> bool {
        let object = format!("{earlier}:./{path}");
        self.git(&["cat-file", "-e", &object]).is_some()
    }

    fn git(&self, arguments: &[&str]) -> Option<String> {
        git(&self.root, arguments)
    }

    /// The kind of git's answer, such as `blob`, and its bytes.
    fn object(&self, name: &str) -> io::Result<(String, Vec<u8>)> {
        let mut reader = self.reader.borrow_mut();
        let requests = reader.stdin.as_mut().expect("it is piped");
        writeln!(requests, "{name}")?;

        let mut answers = BufReader::new(reader.stdout.as_mut().expect("it is piped"));
        let mut heading = String::new();
        answers.read_line(&mut heading)?;
        let mut words = heading.split_whitespace().rev();
        let last = words.next().ok_or(io::ErrorKind::UnexpectedEof)?;
        let Ok(size) = last.parse::<usize>() else {
            return Ok((last.to_owned(), Vec::new()));
        };
        // A newline follows the bytes.
        let mut bytes = vec![0; size + 1];
        answers.read_exact(&mut bytes)?;
        bytes.pop();
        Ok((words.next().unwrap_or_default().to_owned(), bytes))
    }
}

impl Sources for Commit {
    fn read(&self, path: &str) -> Result<Option<String>, String> {
        if path.contains('\n') {
            return Err("its name has a line break".to_owned());
        }
        let name = format!("{}:{}", self.id, self.prefix.join(path).display());
        let (kind, bytes) = self.object(&name).map_err(|error| error.to_string())?;
        match kind.as_str() {
            "blob" => text::decode(&bytes).map(Some),
            "tree" => Err("it is a folder".to_owned()),
            // These links lead out of the repository, or into a submodule.
            "symlink" | "dangling" => self.on_disk(path),
            _ if self.is_beyond_git(path) => self.on_disk(path),
            _ => Ok(None),
        }
    }

    fn is_beyond_git(&self, path: &str) -> bool {
        is_beyond_git(&self.root, path)
    }

    /// Jobs take a copy from the commit, so what is only on disk does not count.
    fn tree(&self, folder: &str) -> Result<Tree, String> {
        let folder = format!("{folder}/");
        let listing = self.git(&["ls-tree", "-r", "-z", &self.id, "--", &folder]);
        let listing = listing.ok_or("git cannot list it")?;
        let mut files = Tree::new();
        for line in listing.split_terminator('\0') {
            let (about, path) = line.split_once('\t').unwrap_or_default();
            let [mode, "blob", id] = about.split(' ').collect::<Vec<_>>()[..] else {
                continue;
            };
            let (_, bytes) = self.object(id).map_err(|error| error.to_string())?;
            let entry = match mode {
                "120000" => Entry::Link(String::from_utf8_lossy(&bytes).into_owned()),
                _ => Entry::File {
                    bytes,
                    is_executable: mode == "100755",
                },
            };
            files.insert(path.strip_prefix(&folder).unwrap_or(path).to_owned(), entry);
        }
        Ok(files)
    }

    fn is_named(&self, repository: &str) -> bool {
        self.remotes.include(repository)
    }
}

impl Drop for Commit {
    fn drop(&mut self) {
        // This closes its input first, at which it ends.
        let _ = self.reader.get_mut().wait();
    }
}

fn git(folder: &Path, arguments: &[&str]) -> Option<String> {
    let mut command = Command::new("git");
    let output = command
        .arg("-C")
        .arg(folder)
        .args(arguments)
        .output()
        .ok()?;
    let text = String::from_utf8_lossy(&output.stdout);
    let text = text.trim_end_matches('\n').to_owned();
    output.status.success().then_some(text)
}
