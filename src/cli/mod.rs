//! The command line. Only this module touches files, the terminal or processes.

mod build;
mod completions;
mod init;
mod machine;
mod output;
mod project;
mod report;
mod schema;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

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
    /// Write a first wf2slurm.toml from the workflows and from sinfo
    Init,
    /// Print the JSON Schema of wf2slurm.toml
    Schema,
    /// Print completions for a shell
    Completions(completions::Options),
}

/// Does what the process's arguments ask. The status is 1 for errors and drift, and 2 for wrong usage.
pub fn run() -> ExitCode {
    match Arguments::parse().command {
        Command::Build(options) => build::run(&options),
        Command::Init => init::run(),
        Command::Schema => schema::run(),
        Command::Completions(options) => completions::run(&options),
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
    let _ = writeln!(io::stderr(), "{}", report::printable(text));
}

/// `1 file` or `2 files`.
fn counted(count: usize, noun: &str) -> String {
    let plural = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{plural}")
}
