//! Cuts a log into its steps, in bounded memory however long it is.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::Path;

use super::model::{Excerpt, State, Step};

/// The runtime prints this before each step's title.
const HEADING: &str = "==> ";
const ENDING: &[u8] = b"wf2slurm: job ended: ";
const LONGEST_LINE: u64 = 64 << 10;
/// A step that failed keeps this many times more than one that did not.
const FAILURE_WEIGHT: u64 = 4;

/// Gives each step its part of about `bytes`, and returns what comes before and after the steps.
pub fn share_out(path: &Path, steps: &mut [Step], bytes: u64) -> (Excerpt, Excerpt) {
    let mut ending = Excerpt::default();
    let preamble = with_file(path, |file| {
        let parts = parts(file, steps)?;
        let weights = steps.iter().map(|step| match step.state {
            State::Success | State::Skipped => 1,
            _ => FAILURE_WEIGHT,
        });
        let weights: Vec<u64> = [1].into_iter().chain(weights).chain([1]).collect();
        let limits = limits(&parts, &weights, bytes);
        let targets = steps
            .iter_mut()
            .map(|step| &mut step.log)
            .chain([&mut ending]);
        for (index, target) in (1..parts.len()).zip(targets) {
            *target = excerpt(file, parts[index].clone(), limits[index])?;
        }
        excerpt(file, parts[0].clone(), limits[0])
    });
    (preamble, ending)
}

pub fn whole(path: &Path, bytes: u64) -> Excerpt {
    with_file(path, |file| excerpt(file, 0..file.metadata()?.len(), bytes))
}

fn with_file(path: &Path, read: impl FnOnce(&File) -> io::Result<Excerpt>) -> Excerpt {
    match File::open(path).and_then(|file| read(&file)) {
        Ok(excerpt) => excerpt,
        Err(error) if error.kind() == ErrorKind::NotFound => Excerpt::default(),
        Err(error) => Excerpt {
            head: format!("wf2slurm: cannot read {}: {error}", path.display()),
            ..Excerpt::default()
        },
    }
}

/// The bytes before the first step, those of each step whose heading is there, and the ending.
fn parts(file: &File, steps: &[Step]) -> io::Result<Vec<Range<u64>>> {
    let length = file.metadata()?.len();
    let mut reader = BufReader::new(file.take(length));
    let (mut parts, mut start, mut position) = (Vec::new(), 0, 0);
    let mut line = Vec::new();
    while parts.len() <= steps.len() {
        line.clear();
        let mut limited = (&mut reader).take(LONGEST_LINE);
        let size = limited.read_until(b'\n', &mut line)? as u64;
        if size == 0 {
            break;
        }
        let heading = match steps.get(parts.len()) {
            Some(step) => heading_in(&line, step),
            None => (!steps.is_empty() && line.starts_with(ENDING)).then_some(0..0),
        };
        if let Some(heading) = heading {
            parts.push(start..position + heading.start as u64);
            start = position + heading.end as u64;
        }
        position += size;
    }
    parts.push(start..length);
    Ok(parts)
}

/// A heading follows on the same line if the step before printed no last newline.
fn heading_in(line: &[u8], step: &Step) -> Option<Range<usize>> {
    if !line.contains(&b'>') {
        return None;
    }
    let title = format!("{HEADING}{}", step.title);
    let ending = match step.state {
        State::Skipped => " (skipped",
        _ => "\n",
    };
    let is_heading = |at: &usize| {
        line[*at..].starts_with(HEADING.as_bytes())
            && plain(&String::from_utf8_lossy(&line[*at..])).starts_with(&(title.clone() + ending))
    };
    let start = (0..line.len()).find(is_heading)?;
    // What follows a skipped step's title says why.
    Some(start..line.len().min(start + title.len() + 1))
}

/// What short parts do not need goes to the long ones.
fn limits(parts: &[Range<u64>], weights: &[u64], mut bytes: u64) -> Vec<u64> {
    let length = |index: usize| parts[index].end - parts[index].start;
    let mut order: Vec<usize> = (0..parts.len()).collect();
    order.sort_by_key(|index| length(*index) / weights[*index]);
    let mut weight_left: u64 = weights[..parts.len()].iter().sum();
    let mut limits = vec![0; parts.len()];
    for index in order {
        limits[index] = length(index).min(bytes * weights[index] / weight_left);
        bytes -= limits[index];
        weight_left -= weights[index];
    }
    limits
}

/// Errors are at the end, so most of what is kept is.
fn excerpt(file: &File, range: Range<u64>, limit: u64) -> io::Result<Excerpt> {
    let read = |start: u64, count: u64| {
        let mut bytes = vec![0; count as usize];
        file.read_exact_at(&mut bytes, start).map(|()| bytes)
    };
    let length = range.end - range.start;
    let (mut head, mut tail) = (read(range.start, length.min(limit))?, Vec::new());
    if length > limit {
        head.truncate(head.len() / 4);
        tail = read(range.end - limit * 3 / 4, limit * 3 / 4)?;
        // Whole lines read better, unless they are so long that little would be left.
        let is_newline = |byte: &u8| *byte == b'\n';
        if let Some(at) = head
            .iter()
            .rposition(is_newline)
            .filter(|at| *at > head.len() / 2)
        {
            head.truncate(at + 1);
        }
        if let Some(at) = tail
            .iter()
            .position(is_newline)
            .filter(|at| *at < tail.len() / 2)
        {
            tail.drain(..=at);
        }
    }
    Ok(Excerpt {
        bytes_cut: length - (head.len() + tail.len()) as u64,
        head: plain(&String::from_utf8_lossy(&head)),
        tail: plain(&String::from_utf8_lossy(&tail)),
    })
}

/// Drops a terminal's colours and movements, and replaces what XML cannot hold.
pub fn plain(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '\x1b' if characters.next_if_eq(&'[').is_some() => {
                while characters.next_if(|it| (' '..='?').contains(it)).is_some() {}
                characters.next_if(|it| ('@'..='~').contains(it));
            }
            '\r' => {}
            '\n' | '\t' => shown.push(character),
            '\u{FFFE}' | '\u{FFFF}' => shown.push('\u{FFFD}'),
            _ if character.is_control() => shown.push('\u{FFFD}'),
            _ => shown.push(character),
        }
    }
    shown
}
