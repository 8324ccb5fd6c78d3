//! Timing, and the rows of the table.

use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

use crate::support::Repo;

#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub seconds: f64,
    pub cpu_seconds: f64,
    pub megabytes: f64,
}

/// A linter that finds something, or a build that leaves a job out, may exit with 1.
pub fn cost_of(command: &mut Command, highest_status: i32) -> Cost {
    // Cargo sets this for its own programs, and the search slows the start of every other.
    command
        .env_remove("LD_LIBRARY_PATH")
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let start = Instant::now();
    let used = command
        .spawn()
        .and_then(|mut child| child.wait4())
        .expect("the program starts");
    let status = used.status.code();
    assert!(
        status.is_some_and(|code| code <= highest_status),
        "{command:?} gave {status:?}"
    );
    Cost {
        seconds: start.elapsed().as_secs_f64(),
        cpu_seconds: (used.rusage.utime + used.rusage.stime).as_secs_f64(),
        megabytes: used.rusage.maxrss as f64 / 1e6,
    }
}

pub fn shell(repo: &Repo, script: &str) -> Cost {
    cost_of(repo.command("bash").args(["-ec", script]), 0)
}

/// The contestants take turns, so that a busy moment falls on all of them.
pub fn medians<const N: usize>(rounds: usize, contestants: [&dyn Fn() -> Cost; N]) -> [Cost; N] {
    let rounds: Vec<[Cost; N]> = (0..rounds).map(|_| contestants.map(|it| it())).collect();
    std::array::from_fn(|index| {
        let median = |field: fn(&Cost) -> f64| {
            let mut values: Vec<f64> = rounds.iter().map(|round| field(&round[index])).collect();
            values.sort_by(f64::total_cmp);
            values[values.len() / 2]
        };
        Cost {
            seconds: median(|cost| cost.seconds),
            cpu_seconds: median(|cost| cost.cpu_seconds),
            megabytes: median(|cost| cost.megabytes),
        }
    })
}

pub fn row(work: &str, ours: f64, peer: &str, theirs: f64, unit: &str) {
    let show = |value: f64| format!("{value:.*} {unit}", if value < 10.0 { 3 } else { 1 });
    println!(
        "| {work} | {} | {peer} | {} | {:.2}× |",
        show(ours),
        show(theirs),
        ours / theirs
    );
}

pub fn fact(work: &str, value: &str) {
    println!("| {work} | {value} | | | |");
}
