//! `wf2slurm schema`

use std::process::ExitCode;

use crate::site::json_schema;

pub fn run() -> ExitCode {
    super::print(&format!("{:#}\n", json_schema()))
}
