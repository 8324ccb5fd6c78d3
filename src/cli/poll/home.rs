//! The private folder in which passes keep their files, and the lock by which they take turns.

use std::fs::{self, DirBuilder, File};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use rustix::fs::{FlockOperation, flock};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;

use crate::cli::state::State;

/// A program that hangs would keep every later pass out.
const SECONDS_PER_PROGRAM: &str = "1800";
const TIMED_OUT: i32 = 124;

pub struct Home {
    pub state: State,
    pub folder: PathBuf,
    lock: File,
}

pub struct Finished {
    pub succeeded: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Home {
    /// `None` while another pass holds the lock.
    pub fn enter(state: State) -> Result<Option<Self>, String> {
        let folder = state.home.join("poll");
        let open = || {
            fs::create_dir_all(&state.runs)?;
            DirBuilder::new()
                .recursive(true)
                .mode(0o700)
                .create(&folder)?;
            let mut options = File::options();
            options.read(true).append(true).create(true);
            options.open(folder.join("lock"))
        };
        let lock = open().map_err(|error| cannot("write to", &folder, error))?;
        match flock(&lock, FlockOperation::NonBlockingLockExclusive).map_err(io::Error::from) {
            Ok(()) => Ok(Some(Self {
                state,
                folder,
                lock,
            })),
            Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(None),
            Err(error) => Err(cannot("lock a file in", &folder, error)),
        }
    }

    /// The default, if there is no such file yet.
    pub fn load<T: DeserializeOwned + Default>(&self, name: &str) -> Result<T, String> {
        let file = self.folder.join(name);
        match fs::read(&file) {
            Ok(bytes) => {
                serde_json::from_slice(&bytes).map_err(|error| cannot("read", &file, error.into()))
            }
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(T::default()),
            Err(error) => Err(cannot("read", &file, error)),
        }
    }

    /// The file is replaced whole or not at all.
    pub fn save(&self, name: &str, value: &impl Serialize) -> Result<PathBuf, String> {
        let file = self.folder.join(name);
        let write = || -> io::Result<()> {
            let mut draft = NamedTempFile::new_in(&self.folder)?;
            draft.write_all(&serde_json::to_vec(value)?)?;
            draft.as_file().sync_all()?;
            draft.persist(&file)?;
            Ok(())
        };
        write().map_err(|error| cannot("write", &file, error))?;
        Ok(file)
    }

    /// A command for [`Self::finish`], with a time limit.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new("timeout");
        command.args([
            "--foreground",
            "--kill-after=60",
            SECONDS_PER_PROGRAM,
            program,
        ]);
        command.current_dir(&self.folder);
        // A git hook sets these for its own repository.
        for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX"] {
            command.env_remove(name);
        }
        command
    }

    /// The lock is the program's input, so it stays held if the program outlives a killed pass.
    pub fn finish(&self, command: &mut Command) -> Result<Finished, String> {
        let mut run = || -> io::Result<Finished> {
            // A process that stays in the background would hold a pipe open.
            let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
            command.stdin(self.lock.try_clone()?);
            command
                .stdout(stdout.try_clone()?)
                .stderr(stderr.try_clone()?);
            let status = command.status()?;
            let mut stderr = text_of(stderr)?;
            if status.code() == Some(TIMED_OUT) {
                stderr += &format!("\nit was stopped after {SECONDS_PER_PROGRAM} s");
            }
            Ok(Finished {
                succeeded: status.success(),
                stdout: text_of(stdout)?,
                stderr,
            })
        };
        run().map_err(|error| format!("cannot run a program: {error}"))
    }
}

fn text_of(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).trim_end().to_owned())
}

pub fn cannot(verb: &str, path: &Path, error: io::Error) -> String {
    format!("cannot {verb} {}: {error}", path.display())
}
