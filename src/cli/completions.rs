//! `wf2slurm completions`

use std::process::ExitCode;

use clap::{Args, CommandFactory};
use clap_complete::Shell;

#[derive(Args)]
pub struct Options {
    shell: Shell,
}

pub fn run(options: &Options) -> ExitCode {
    let mut script = Vec::new();
    let mut command = super::Arguments::command();
    clap_complete::generate(options.shell, &mut command, "wf2slurm", &mut script);
    super::print(&String::from_utf8_lossy(&script))
}
