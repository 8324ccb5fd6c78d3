//! Small files that a job may be writing at this moment.

use std::fs;
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

pub fn required(file: &Path) -> Result<String, String> {
    let bytes =
        fs::read(file).map_err(|error| format!("cannot read {}: {error}", file.display()))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

pub fn text(file: &Path) -> Option<String> {
    required(file).ok()
}

/// A line counts once its newline is written.
pub fn first_line(file: &Path) -> Option<String> {
    Some(text(file)?.split_once('\n')?.0.to_owned())
}

pub fn modified(file: &Path) -> Option<u64> {
    Some(epoch(file.metadata().ok()?.modified().ok()?))
}

pub fn epoch(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |it| it.as_secs())
}

/// The numbers in the names that are `prefix` and a number, from the lowest.
pub fn numbered_entries(folder: &Path, prefix: &str) -> Vec<u64> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let number = |entry: fs::DirEntry| {
        let name = entry.file_name();
        name.to_str()?.strip_prefix(prefix)?.parse().ok()
    };
    let mut numbers: Vec<u64> = entries.filter_map(number).collect();
    numbers.sort_unstable();
    numbers
}
