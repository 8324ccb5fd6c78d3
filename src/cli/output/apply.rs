//! Writes the changes so that no file is ever seen half written.

use std::fs::{self, Permissions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use tempfile::TempPath;

use super::{Changes, failed};
use crate::diagnostic::Diagnostic;
use crate::emit::GeneratedFile;

/// Starts the name of a file until it is moved into place.
pub const UNFINISHED_PREFIX: &str = ".wf2slurm-unfinished-";

pub struct Failure {
    pub diagnostic: Diagnostic,
    /// Whether some files had been replaced or removed by then.
    pub is_partial: bool,
}

impl Changes<'_> {
    pub fn apply(&self) -> Result<(), Failure> {
        // Everything is written before anything is replaced, so that a full disk changes nothing.
        let mut staged = Vec::new();
        for file in &self.writes {
            let target = self.out.join(&file.path);
            let unfinished = stage(file, &target).map_err(|error| Failure {
                diagnostic: failed("write", &target, &error),
                is_partial: false,
            })?;
            staged.push((unfinished, target));
        }

        let partial = |verb, path: &Path, error| Failure {
            diagnostic: failed(verb, path, &error),
            is_partial: true,
        };
        // Where letter case is ignored, a stale file can be the very one that is about to be written.
        for path in &self.stale {
            self.remove(path)
                .map_err(|error| partial("remove", path, error))?;
        }
        for (unfinished, target) in staged {
            unfinished
                .persist(&target)
                .map_err(|failure| partial("write", &target, failure.error))?;
        }
        Ok(())
    }

    /// Removes a file, and the folders that this leaves empty.
    fn remove(&self, path: &Path) -> io::Result<()> {
        match fs::remove_file(path) {
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
            _ => {}
        }
        for folder in path
            .ancestors()
            .skip(1)
            .take_while(|folder| *folder != self.out)
        {
            if fs::remove_dir(folder).is_err() {
                break;
            }
        }
        Ok(())
    }
}

fn stage(file: &GeneratedFile, target: &Path) -> io::Result<TempPath> {
    let folder = target
        .parent()
        .expect("a generated file lies in the output folder");
    fs::create_dir_all(folder)?;
    // The umask narrows these.
    let mode = if file.executable { 0o777 } else { 0o666 };
    let mut unfinished = tempfile::Builder::new()
        .prefix(UNFINISHED_PREFIX)
        .permissions(Permissions::from_mode(mode))
        .tempfile_in(folder)?;
    let mut writer = BufWriter::with_capacity(super::BLOCK, unfinished.as_file_mut());
    write!(writer, "{}", file.text)?;
    writer.into_inner()?;
    Ok(unfinished.into_temp_path())
}
