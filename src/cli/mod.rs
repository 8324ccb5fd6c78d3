//! The command line. Only this module touches files, the terminal or processes.

mod build;
mod cluster;
mod completions;
mod diagnostics;
mod doctor;
mod freshness;
mod init;
mod machine;
mod output;
mod plan;
mod poll;
mod project;
mod report;
mod runs;
mod schema;
mod sharing;
mod state;
mod store;
mod vendor;
mod version;
mod words;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use self::words::counted;

/// Compiles GitHub Actions workflows to standalone Slurm scripts and Makefiles.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Write the scripts and Makefiles, or check that they are up to date
    Build(build::Options),
    /// Show the jobs, what each asks Slurm for and why, and the GPU-hours at most
    Plan(plan::Options),
    /// Check that this cluster would accept the scripts and has what they need
    Doctor(doctor::Options),
    /// Turn a run into one HTML page, or into JUnit XML
    Report(report::Options),
    /// List this repository's runs, with their GPU-hours and their flaky legs
    Runs(runs::Options),
    /// Start what is new on GitHub and post the results there, in one pass
    Poll(poll::Options),
    /// Write a first wf2slurm.toml from the workflows and from sinfo
    Init,
    /// Fetch the actions and workflows of other repositories into .github/vendor
    Vendor(vendor::Options),
    /// Print the JSON Schema of wf2slurm.toml
    Schema,
    /// Print completions for a shell
    Completions(completions::Options),
    /// Tell whether the scripts are those that a commit gives, as `make` asks before a run
    #[command(hide = true)]
    CheckScripts(freshness::command::Options),
}

/// Does what the process's arguments ask. The status is 1 for errors and drift, and 2 for wrong usage.
pub fn run() -> ExitCode {
    match Arguments::parse().command {
        Command::Build(options) => build::run(&options),
        Command::Plan(options) => plan::run(&options),
        Command::Doctor(options) => doctor::run(&options),
        Command::Report(options) => report::run(&options),
        Command::Runs(options) => runs::run(&options),
        Command::Poll(options) => poll::run(&options),
        Command::Init => init::run(),
        Command::Vendor(options) => vendor::run(&options),
        Command::Schema => schema::run(),
        Command::Completions(options) => completions::run(&options),
        Command::CheckScripts(options) => freshness::command::run(&options),
    }
}

/// Prints a command's result. A reader that stops early, as `head` does, is not a failure.
fn print(text: &str) -> ExitCode {
    let mut stdout = io::stdout().lock();
    match stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush())
    {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            note(&format!("cannot write the output: {error}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// Tells the user something on stderr.
fn note(text: &str) {
    let _ = writeln!(io::stderr(), "{}", diagnostics::printable(text));
}
