//! A repository on a machine with Apptainer, used by someone who is not root.

use std::fs::{self, Permissions};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::{Deref, DerefMut};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use crate::support::{Outcome, Repo, Running, apptainer, dedent, lab, wait_until};

/// Every Debian machine has this account, so the tests need to make none.
const NOBODY: u32 = 65534;

pub struct Site {
    repo: Repo,
    /// Holds `image.sif`, `image.tar` and `registry`; see `make-image.sh`.
    pub images: PathBuf,
    /// The user's `TMPDIR`.
    pub scratch: PathBuf,
}

impl Site {
    /// For `make local`.
    pub fn new() -> Option<Self> {
        Some(Self::as_root()?.drop_privileges(""))
    }

    pub fn on_lab() -> Option<Self> {
        let site = lab().then(Self::as_root)??;
        Some(site.drop_privileges("lab-run login"))
    }

    /// The config gives the test image the name `tiny`.
    pub fn as_root() -> Option<Self> {
        let programs = apptainer()?.join("bin");
        let mut repo = Repo::new();
        let (images, scratch) = (repo.root.join("images"), repo.root.join("tmp"));
        for name in ["bin", "home", "tmp"] {
            fs::create_dir_all(repo.root.join(name)).expect("the folder is ours");
        }
        repo.prepend_path(&programs);
        repo.prepend_path(repo.root.join("bin"));
        // The build folder may be closed to other users.
        repo.copy(image(&programs), &images.to_string_lossy());
        repo.set_env("HOME", repo.root.join("home"));
        repo.set_env("TMPDIR", &scratch);
        let site = Self {
            repo,
            images,
            scratch,
        };
        site.configure("");
        Some(site)
    }

    /// Makes every later `make` hand the test's files to an ordinary user, and run as that user.
    fn drop_privileges(mut self, prefix: &str) -> Self {
        if fs::metadata(&self.root).expect("the folder is ours").uid() != 0 {
            return self;
        }
        // This lets root's git work in that user's repository.
        self.set_env("SUDO_UID", NOBODY.to_string());
        let root = self.root.display();
        let make = format!(
            r#"
            find '{root}' \( -name state -o -path '{root}/tmp/*' \) -prune -o -user root \
              -exec chown -h {NOBODY}:{NOBODY} {{}} +
            exec {prefix} setpriv --reuid {NOBODY} --regid {NOBODY} --clear-groups \
              env -u SUDO_UID USER=nobody LOGNAME=nobody /usr/bin/make "$@"
            "#
        );
        self.stand_in("make", &make);
        self
    }

    /// Writes the config, with this text before the entry of `[images]`.
    pub fn configure(&self, toml: &str) {
        let image = self.images.join("image.sif");
        self.config(&format!("{}\n[images]\ntiny = {image:?}\n", dedent(toml)));
    }

    /// The test image as a folder.
    pub fn unpack_image(&self) -> PathBuf {
        let unpack = "mkdir unpacked && tar -xOf image.tar layer.tar | tar -xC unpacked";
        let mut shell = self.command("bash");
        shell.args(["-c", unpack]).current_dir(&self.images);
        Running::start(&mut shell).wait().succeeds();
        self.images.join("unpacked")
    }

    /// Writes the workflow `main` as one job, `test`, with these keys. `@ROOT@` is the test's folder.
    pub fn job(&self, keys: &str) {
        let keys = dedent(keys).replace("@ROOT@", &self.root.to_string_lossy());
        let keys: String = keys.lines().map(|line| format!("    {line}\n")).collect();
        let job = "on: push\njobs:\n  test:\n    runs-on: self-hosted\n";
        self.workflow("main", &format!("{job}{keys}"));
    }

    #[track_caller]
    pub fn run_job(&self, keys: &str) -> Outcome {
        self.job(keys);
        self.run_here(&[])
    }

    /// Commits, builds and runs a workflow through Slurm. The outcome holds the logs too.
    #[track_caller]
    pub fn run_on_lab(&self, workflow: &str, arguments: &[&str]) -> Outcome {
        self.commit();
        self.build(&[]).succeeds();
        let mut outcome = self.make(workflow, arguments);
        outcome.stdout = format!(
            "{}{}",
            self.logs(workflow),
            without_reports(&outcome.stdout)
        );
        outcome
    }

    /// Submits the workflow `main`, and waits until its steps have put these files in the user's home.
    #[track_caller]
    pub fn submit_and_await(&self, files: &[&str]) {
        self.commit();
        self.build(&[]).succeeds();
        self.make("main", &["submit"]).succeeds();
        wait_until("the steps are ready", || {
            let has_ended = |file: &String| file.ends_with("leg.result");
            let has_ended = self.files(self.state()).iter().any(has_ended);
            assert!(!has_ended, "{}", self.logs("main"));
            let home = self.root.join("home");
            files.iter().all(|file| home.join(file).exists())
        });
    }

    /// Whether anything that this test's steps have started is alive.
    fn has_processes(&self) -> bool {
        let mark = format!("WF2SLURM_LEG={}", self.state().display());
        let processes = fs::read_dir("/proc").expect("this is Linux").flatten();
        processes
            .filter_map(|process| fs::read(process.path().join("environ")).ok())
            .any(|variables| String::from_utf8_lossy(&variables).contains(&mark))
    }

    #[track_caller]
    pub fn assert_nothing_is_left(&self) {
        wait_until("no step's process is left", || !self.has_processes());
        let roots = ["-name", "wf2slurm-container.*", "-prune"];
        let search = [&[self.root.to_str().expect("it is UTF-8")], &roots[..]].concat();
        assert_eq!(self.run("find", &search).stdout, "");
        wait_until("TMPDIR is empty", || self.files(&self.scratch).is_empty());
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        // Only root could delete the image's read-only folders.
        let mut chmod = Command::new("chmod");
        let _ = chmod.args(["-R", "u+w"]).arg(&self.root).output();
    }
}

impl Deref for Site {
    type Target = Repo;

    fn deref(&self) -> &Repo {
        &self.repo
    }
}

impl DerefMut for Site {
    fn deref_mut(&mut self) -> &mut Repo {
        &mut self.repo
    }
}

/// A container does not see `$TRACE`, so its steps report in lines of the log that start with `@ `.
pub fn reports(outcome: &Outcome) -> Vec<&str> {
    let lines = outcome.stdout.lines();
    lines.filter_map(|line| line.strip_prefix("@ ")).collect()
}

fn without_reports(text: &str) -> String {
    let lines = text.split_inclusive('\n');
    lines.filter(|line| !line.starts_with("@ ")).collect()
}

/// Builds the image once, and keeps it for as long as its script stays the same.
fn image(apptainer: &Path) -> &'static Path {
    static FOLDER: OnceLock<PathBuf> = OnceLock::new();
    FOLDER.get_or_init(|| {
        let script = include_str!("make-image.sh");
        let mut hasher = DefaultHasher::new();
        (script, apptainer).hash(&mut hasher);
        let cache = Path::new(env!("CARGO_TARGET_TMPDIR"));
        let folder = cache.join(format!("image-{:x}", hasher.finish()));
        if !folder.exists() {
            fs::create_dir_all(cache).expect("the folder is ours");
            let draft = tempfile::tempdir_in(cache).expect("the folder is ours");
            let mut build = Command::new("bash");
            build.args(["-c", script, "make-image.sh"]).arg(apptainer);
            build.arg(draft.path()).env("HOME", draft.path());
            Running::start(&mut build).wait().succeeds();
            fs::set_permissions(&draft, Permissions::from_mode(0o755)).expect("it is ours");
            // This fails if another process has finished first.
            let _ = fs::rename(&draft, &folder);
        }
        folder
    })
}
