//! How the commands write counts, times and lists.

use std::env;
use std::io::{self, IsTerminal};
use std::time::{Duration, UNIX_EPOCH};

use super::diagnostics::printable;

/// The last second of the year 9999, after which there is no way to write a date.
const LAST_TIME: u64 = 253_402_300_799;

/// `1 file` or `2 files`.
pub fn counted(count: usize, noun: &str) -> String {
    let plural = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{plural}")
}

/// `45s`, `2m05s` or `6h05m`, as the Makefiles print a time.
pub fn duration(seconds: u64) -> String {
    match (seconds / 3600, seconds % 3600 / 60, seconds % 60) {
        (0, 0, seconds) => format!("{seconds}s"),
        (0, minutes, 0) => format!("{minutes}m"),
        (0, minutes, seconds) => format!("{minutes}m{seconds:02}s"),
        (hours, minutes, _) => format!("{hours}h{minutes:02}m"),
    }
}

/// `2026-01-31T09:05:00`
pub fn utc(time: u64) -> String {
    let time = UNIX_EPOCH + Duration::from_secs(time.min(LAST_TIME));
    let written = humantime::format_rfc3339_seconds(time).to_string();
    written.trim_end_matches('Z').to_owned()
}

/// `64G` or `1500M`, as Slurm takes an amount of memory.
pub fn memory_size(megabytes: u64) -> String {
    match megabytes % 1024 {
        0 => format!("{}G", megabytes / 1024),
        _ => format!("{megabytes}M"),
    }
}

/// Keeps a small amount from looking like none.
pub fn hours(amount: f64) -> String {
    match amount {
        ..=0.0 => "0".to_owned(),
        ..0.01 => "<0.01".to_owned(),
        ..1.0 => format!("{amount:.2}"),
        _ => format!("{amount:.1}"),
    }
}

/// The first few of some names, and how many are left.
pub fn some_of(names: &[String], most: usize) -> String {
    match names.split_at_checked(most) {
        Some((first, rest)) if rest.len() > 1 => {
            format!("{} and {} more", first.join(", "), rest.len())
        }
        _ => names.join(", "),
    }
}

/// Makes text safe for stdout, and styles it there on a terminal. `style` is an ANSI code.
pub fn styled(style: &str, text: &str) -> String {
    let text = printable(text);
    let is_plain = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
        || env::var_os("TERM").is_none_or(|name| name == "dumb")
        || !io::stdout().is_terminal();
    if is_plain {
        return text;
    }
    format!("\x1b[{style}m{text}\x1b[0m")
}
