//! A throwaway git repository with run state of its own.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{OsStr, OsString};
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::{env, thread};

use super::site::Login;
use super::{Header, Outcome, Running};

/// The binary under test.
pub const WF2SLURM: &str = env!("CARGO_BIN_EXE_wf2slurm");

/// Variables by which the machine that runs the tests would change their results or their speed.
const FOREIGN_PREFIXES: &[&str] = &[
    "GITHUB_",
    "RUNNER_",
    "MAKE",
    "MFLAGS",
    "GIT_",
    "CLICOLOR",
    "FORCE_COLOR",
    // Cargo sets this, and every program that starts would search its folders first.
    "LD_LIBRARY_PATH",
];

/// Steps report to the test by appending lines to `$TRACE`. Set `KEEP=1` to keep the files for a look.
///
/// ```ignore
/// let repo = Repo::with_workflow("on: push\njobs: ...");
/// repo.make("main", &["local"]).succeeds();
/// assert_eq!(repo.trace(), ["hello"]);
/// ```
pub struct Repo {
    /// Holds the repository, `state`, `trace` and the stand-ins in `bin`.
    pub root: PathBuf,
    /// The working tree.
    pub dir: PathBuf,
    env: BTreeMap<OsString, OsString>,
    made: Mutex<BTreeSet<String>>,
    /// Where commands run, if not here.
    login: Option<Login>,
}

impl Repo {
    /// An empty repository on the branch `main`, whose origin is `acme/widgets`.
    pub fn new() -> Self {
        Self::named("repo")
    }

    /// The same in a folder of this name.
    pub fn named(folder: &str) -> Self {
        let temporary = tempfile::Builder::new().prefix("wf2slurm-test-").tempdir();
        let root = temporary.expect("a temporary folder").keep();
        let is_foreign = |name: &OsStr| {
            let name = name.to_string_lossy();
            FOREIGN_PREFIXES
                .iter()
                .any(|prefix| name.starts_with(prefix))
        };
        let mut repo = Self {
            dir: root.join(folder),
            env: env::vars_os()
                .filter(|(name, _)| !is_foreign(name))
                .collect(),
            made: Mutex::default(),
            login: None,
            root,
        };
        fs::create_dir_all(&repo.dir).expect("the folder is ours");
        repo.clear_trace();
        repo.set_own_env();
        repo.stand_in("hold", super::gates::HOLD);
        repo.git(&["init", "-qb", "main"]);
        repo.git(&[
            "remote",
            "add",
            "origin",
            "https://github.com/acme/widgets.git",
        ]);
        repo
    }

    /// A repository with this text as the workflow `main`, committed and built.
    #[track_caller]
    pub fn with_workflow(yaml: &str) -> Self {
        let repo = Self::new();
        repo.workflow("main", yaml);
        repo.commit();
        repo.build(&[]).succeeds();
        repo
    }

    /// From now on, commands run there, with none of this machine's variables.
    pub(super) fn move_to(&mut self, login: Login) {
        self.env.clear();
        self.set_env("PATH", "/usr/bin");
        self.set_own_env();
        self.login = Some(login);
    }

    fn set_own_env(&mut self) {
        self.set_env("TRACE", self.root.join("trace"));
        self.set_env("WF2SLURM_STATE", self.state());
        self.prepend_path(self.root.join("bin"));
    }

    pub fn state(&self) -> PathBuf {
        self.root.join("state")
    }

    pub fn set_env(&mut self, name: &str, value: impl AsRef<OsStr>) {
        self.env.insert(name.into(), value.as_ref().to_owned());
    }

    pub fn prepend_path(&mut self, folder: impl AsRef<Path>) {
        let mut path = folder.as_ref().as_os_str().to_owned();
        path.push(":");
        path.push(&self.env[OsStr::new("PATH")]);
        self.set_env("PATH", path);
    }

    /// Writes dedented text, as an executable if it starts with `#!`. The path may be absolute.
    pub fn write(&self, path: impl AsRef<Path>, text: &str) -> PathBuf {
        let text = dedent(text);
        let target = self.write_bytes(path, text.as_bytes());
        if text.starts_with("#!") {
            fs::set_permissions(&target, Permissions::from_mode(0o755)).expect("the file is ours");
        }
        target
    }

    pub fn write_bytes(&self, path: impl AsRef<Path>, bytes: &[u8]) -> PathBuf {
        let target = self.dir.join(path);
        let folder = target.parent().expect("a file has a folder");
        fs::create_dir_all(folder).expect("the folder is ours");
        fs::write(&target, bytes).expect("the file is ours");
        if let Some(login) = &self.login {
            let within_root = |path: &&Path| path.starts_with(&self.root);
            for path in target.ancestors().take_while(within_root) {
                login.hand_over(path);
            }
        }
        target
    }

    /// Writes `.github/workflows/NAME.yml`.
    pub fn workflow(&self, name: &str, yaml: &str) {
        self.write(format!(".github/workflows/{name}.yml"), yaml);
    }

    /// Writes `wf2slurm.toml`.
    pub fn config(&self, toml: &str) {
        self.write("wf2slurm.toml", toml);
    }

    /// Puts a bash script on `PATH`, ahead of the machine's programs.
    pub fn stand_in(&self, name: &str, body: &str) {
        let script = format!("#!/bin/bash\n{}\n", dedent(body));
        self.write(self.root.join("bin").join(name), &script);
    }

    /// Writes an `INPUTS`, `VARS` or `SECRETS` file and returns the make argument that names it.
    pub fn entries(&self, name: &str, values: &[(&str, &str)]) -> String {
        let entry =
            |(key, value): &(&str, &str)| format!("{key}<<END_OF_VALUE\n{value}\nEND_OF_VALUE\n");
        let text: String = values.iter().map(entry).collect();
        let path = self.write_bytes(self.root.join(name.to_lowercase()), text.as_bytes());
        fs::set_permissions(&path, Permissions::from_mode(0o600)).expect("the file is ours");
        format!("{name}={}", path.display())
    }

    /// Copies what a folder holds to `path` in the working tree; `""` is its top.
    #[track_caller]
    pub fn copy(&self, folder: impl AsRef<Path>, path: &str) {
        let target = self.dir.join(path);
        fs::create_dir_all(&target).expect("the folder is ours");
        let mut copy = self.command("cp");
        Running::start(copy.arg("-R").arg(folder.as_ref().join(".")).arg(&target))
            .wait()
            .succeeds();
        Running::start(self.command("chmod").args(["-R", "u+w"]).arg(&target))
            .wait()
            .succeeds();
    }

    #[track_caller]
    pub fn read(&self, path: impl AsRef<Path>) -> String {
        let path = self.dir.join(path);
        match fs::read(&path) {
            Ok(bytes) => String::from_utf8_lossy(&bytes).into_owned(),
            Err(error) => panic!("cannot read {}: {error}", path.display()),
        }
    }

    pub fn exists(&self, path: impl AsRef<Path>) -> bool {
        self.dir.join(path).symlink_metadata().is_ok()
    }

    /// The sorted paths of the files under a folder, from that folder.
    pub fn files(&self, folder: impl AsRef<Path>) -> Vec<String> {
        let folder = self.dir.join(folder);
        let mut found = Vec::new();
        for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                let inner = self.files(entry.path());
                found.extend(inner.iter().map(|path| format!("{name}/{path}")));
            } else {
                found.push(name);
            }
        }
        found.sort();
        found
    }

    /// The `#SBATCH` lines of a script, by its path under `slurm`.
    #[track_caller]
    pub fn header(&self, script: &str) -> Header {
        Header::of(&self.read(format!("slurm/{script}")))
    }

    /// Runs git, which must succeed, and returns its trimmed output.
    #[track_caller]
    pub fn git(&self, arguments: &[&str]) -> String {
        let identity = [
            "-c",
            "user.name=Test",
            "-c",
            "user.email=test@example.com",
            "-c",
            "commit.gpgsign=false",
        ];
        let outcome = self.run("git", &[&identity, arguments].concat());
        outcome.succeeds().stdout.trim().to_owned()
    }

    #[track_caller]
    pub fn commit(&self) {
        self.git(&["add", "-A"]);
        self.git(&["commit", "-qm", "Change", "--allow-empty"]);
    }

    /// A command in the working tree with this repository's environment, for [`Running::start`].
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = match &self.login {
            Some(login) => login.command(&self.env, program.as_ref()),
            None => {
                let mut here = Command::new(program);
                here.env_clear().envs(&self.env);
                here
            }
        };
        command.current_dir(&self.dir);
        command
    }

    #[track_caller]
    pub fn run(&self, program: impl AsRef<OsStr>, arguments: &[&str]) -> Outcome {
        Running::start(self.command(program).args(arguments)).wait()
    }

    #[track_caller]
    pub fn wf2slurm(&self, arguments: &[&str]) -> Outcome {
        match self.login {
            Some(_) => self.run("wf2slurm", arguments),
            None => self.run(WF2SLURM, arguments),
        }
    }

    /// Shows every warning, so that a test can look for any of them.
    #[track_caller]
    pub fn build(&self, arguments: &[&str]) -> Outcome {
        self.wf2slurm(&[&["build", "--all-warnings"], arguments].concat())
    }

    /// Runs `make -s -C slurm/FOLDER` to its end.
    #[track_caller]
    pub fn make(&self, folder: &str, arguments: &[&str]) -> Outcome {
        self.start_make(folder, arguments).wait()
    }

    pub fn start_make(&self, folder: &str, arguments: &[&str]) -> Running {
        self.made
            .lock()
            .expect("no holder panics")
            .insert(folder.to_owned());
        let mut make = self.command("make");
        Running::start(make.args(make_options(folder)).args(arguments))
    }

    /// What `make logs` prints.
    #[track_caller]
    pub fn logs(&self, folder: &str) -> String {
        self.make(folder, &["logs"]).text()
    }

    /// The lines that steps have appended to `$TRACE`.
    pub fn trace(&self) -> Vec<String> {
        let text = self.read(self.root.join("trace"));
        text.split_terminator('\n').map(str::to_owned).collect()
    }

    /// The same, for jobs that run in no fixed order.
    pub fn sorted_trace(&self) -> Vec<String> {
        let mut lines = self.trace();
        lines.sort();
        lines
    }

    pub fn clear_trace(&self) {
        self.write_bytes(self.root.join("trace"), b"");
    }
}

impl Drop for Repo {
    fn drop(&mut self) {
        // A failed test must not leave its jobs holding the lab's nodes.
        if let (true, Ok(made)) = (thread::panicking(), self.made.lock()) {
            for folder in made.iter() {
                let mut limited = self.command("timeout");
                limited.args(["30", "make"]).args(make_options(folder));
                let _ = limited.arg("cancel").output();
            }
        }
        if env::var_os("KEEP").is_some() {
            eprintln!("kept {}", self.root.display());
        } else {
            let _ = fs::remove_dir_all(&self.root);
        }
    }
}

fn make_options(folder: &str) -> [String; 2] {
    ["--silent".to_owned(), format!("--directory=slurm/{folder}")]
}

/// Removes a first empty line, the common indentation, and the blanks before a closing quote.
pub fn dedent(text: &str) -> String {
    let text = text.strip_prefix('\n').unwrap_or(text);
    let indent_of = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let filled = text.lines().filter(|line| !line.trim().is_empty());
    let common = filled.map(indent_of).min().unwrap_or(0);
    text.trim_end_matches(' ')
        .split_inclusive('\n')
        .map(|line| &line[common.min(indent_of(line))..])
        .collect()
}
