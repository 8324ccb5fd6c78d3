//! Runs programs with a time limit.

use std::fmt;
use std::fs;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

/// Only a test that hangs should ever meet this, however busy the machine is.
const TIME_LIMIT: Duration = Duration::from_secs(300);
const POLL: Duration = Duration::from_millis(20);

/// How a program ended. `Display` shows all of it, for an assertion's message.
#[derive(Debug)]
pub struct Outcome {
    /// The exit status, or 128 plus the signal.
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    /// Both streams.
    pub fn text(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        self.exits(0)
    }

    #[track_caller]
    pub fn fails(self) -> Self {
        assert_ne!(self.code, 0, "{self}");
        self
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{self}");
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.text().contains(text),
            "{text:?} is missing from {self}"
        );
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(!self.text().contains(text), "{text:?} is in {self}");
        self
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self {
            code,
            stdout,
            stderr,
        } = self;
        write!(
            formatter,
            "exit {code}\n--- stdout\n{stdout}--- stderr\n{stderr}"
        )
    }
}

/// A program in a process group of its own, which is killed if the test drops it unfinished.
pub struct Running {
    child: Child,
    description: String,
    stdout: NamedTempFile,
    stderr: NamedTempFile,
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        // Files, not pipes: a process that a step left in the background would hold a pipe open.
        let stdout = NamedTempFile::new().expect("a file for stdout");
        let stderr = NamedTempFile::new().expect("a file for stderr");
        let arguments: Vec<_> = command.get_args().collect();
        let description = format!("{:?} {arguments:?}", command.get_program());
        let child = command
            .stdin(Stdio::null())
            .stdout(stdout.reopen().expect("the file exists"))
            .stderr(stderr.reopen().expect("the file exists"))
            .process_group(0)
            .spawn()
            .unwrap_or_else(|error| panic!("cannot start {description}: {error}"));
        Self {
            child,
            description,
            stdout,
            stderr,
        }
    }

    pub fn pid(&self) -> String {
        self.child.id().to_string()
    }

    /// What it has printed so far.
    pub fn output(&self) -> String {
        self.outcome(-1).text()
    }

    /// Sends a signal, such as `INT`, to the whole group, as a terminal does.
    pub fn signal(&self, name: &str) {
        let kill = format!("kill -s {name} -- -{} 2>/dev/null", self.child.id());
        Command::new("bash")
            .args(["-c", &kill])
            .status()
            .expect("bash runs");
    }

    #[track_caller]
    pub fn wait(mut self) -> Outcome {
        let deadline = Instant::now() + TIME_LIMIT;
        loop {
            if let Some(status) = self.child.try_wait().expect("the child is ours") {
                let signalled = status.signal().map(|signal| 128 + signal);
                return self.outcome(status.code().or(signalled).unwrap_or(-1));
            }
            assert!(
                Instant::now() < deadline,
                "{} did not end\n{}\n{}",
                self.description,
                self.outcome(-1).text(),
                process_tree()
            );
            sleep(POLL);
        }
    }

    fn outcome(&self, code: i32) -> Outcome {
        let text = |file: &NamedTempFile| {
            let bytes = fs::read(file).expect("the file exists");
            String::from_utf8_lossy(&bytes).into_owned()
        };
        Outcome {
            code,
            stdout: text(&self.stdout),
            stderr: text(&self.stderr),
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            self.signal("KILL");
            let _ = self.child.wait();
        }
    }
}

/// Waits for something that is bound to happen, and fails the test if it never does.
#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + TIME_LIMIT;
    while !holds() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        sleep(10 * POLL);
    }
}

/// What every process waits for, which is all that a hang leaves to go by.
fn process_tree() -> String {
    let listing = Command::new("ps")
        .args(["-e", "--forest", "-o", "pid,stat,etimes,wchan:20,args"])
        .output();
    listing.map_or_else(
        |error| error.to_string(),
        |listing| String::from_utf8_lossy(&listing.stdout).into_owned(),
    )
}
