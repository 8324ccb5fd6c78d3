//! Measures wf2slurm beside its peers, in the same run. `docs/performance.md` says how to start it.

mod compiler;
mod driver;
mod growth;
mod measure;
mod runtime;
#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
#[path = "../integration/support/mod.rs"]
mod support;

const BENCHMARKS: &[(&str, fn())] = &[
    ("check", compiler::check),
    ("scale", compiler::scale),
    ("size", compiler::size),
    ("steps", runtime::steps),
    ("log", runtime::log),
    ("checkout", runtime::checkout),
    ("growth", growth::growth),
    ("chain", driver::chain),
    ("submit", driver::submit),
    ("follow", driver::follow),
];

fn main() {
    let wanted: Vec<String> = std::env::args()
        .skip(1)
        .filter(|it| !it.starts_with('-'))
        .collect();
    println!("| Work | Ours | Beside | Theirs | Ratio |\n|---|---|---|---|---|");
    for (name, benchmark) in BENCHMARKS {
        if wanted.is_empty() || wanted.iter().any(|it| it == name) {
            benchmark();
        }
    }
}
