//! Reads and writes whole folders, byte for byte.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt, symlink};
use std::path::Path;

use crate::source::{Entry, Tree};

/// Follows no link. A folder that is missing holds nothing.
pub fn read(folder: &Path) -> io::Result<Tree> {
    let mut files = Tree::new();
    match folder.symlink_metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        Ok(about) if about.is_symlink() => return Err(io::Error::other("it is a link")),
        _ => read_into(&mut files, folder, "")?,
    }
    Ok(files)
}

fn read_into(files: &mut Tree, folder: &Path, prefix: &str) -> io::Result<()> {
    for found in fs::read_dir(folder)? {
        let found = found?;
        let (path, about) = (found.path(), found.metadata()?);
        let name = format!("{prefix}{}", found.file_name().to_string_lossy());
        if about.is_dir() {
            read_into(files, &path, &format!("{name}/"))?;
        } else if about.is_symlink() {
            let target = fs::read_link(path)?.to_string_lossy().into_owned();
            files.insert(name, Entry::Link(target));
        } else if about.is_file() {
            let bytes = fs::read(path)?;
            let is_executable = about.permissions().mode() & 0o100 != 0;
            files.insert(
                name,
                Entry::File {
                    bytes,
                    is_executable,
                },
            );
        }
    }
    Ok(())
}

/// Writes into a folder that has none of these files.
pub fn write(folder: &Path, files: &Tree) -> io::Result<()> {
    for (name, entry) in files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        match entry {
            Entry::Link(target) => symlink(target, path)?,
            Entry::File {
                bytes,
                is_executable,
            } => {
                let mut options = File::options();
                options.mode(if *is_executable { 0o777 } else { 0o666 });
                options
                    .write(true)
                    .create_new(true)
                    .open(path)?
                    .write_all(bytes)?;
            }
        }
    }
    Ok(())
}
