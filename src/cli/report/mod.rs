//! `wf2slurm report`

mod failure;
mod html;
mod junit;
mod markdown;
mod render;
mod timeline;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, ValueEnum, ValueHint};

use super::{note, print, store};

#[derive(Args)]
pub struct Options {
    /// A run's id or folder [default: the latest run of this repository]
    #[arg(value_hint = ValueHint::DirPath)]
    run: Option<PathBuf>,

    /// The file to write, or - for stdout [default: run-ID.html or run-ID.xml]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    out: Option<PathBuf>,

    /// What to write
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// The config that names the state folder [default: wf2slurm.toml, if there is one]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    config: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    /// One self-contained page
    #[default]
    Html,
    /// A test case for each leg, for CI dashboards
    Junit,
}

pub fn run(options: &Options) -> ExitCode {
    write_report(options).unwrap_or_else(|cause| {
        note(&format!("error: {cause}"));
        ExitCode::FAILURE
    })
}

fn write_report(options: &Options) -> Result<ExitCode, String> {
    let folder = store::run_folder(options.run.as_deref(), options.config.clone())?;
    let run = store::read_run(&folder)?;
    let (text, extension) = match options.format {
        Format::Html => (html::render(&run, &store::artifacts(&folder)), "html"),
        Format::Junit => (junit::render(&run), "xml"),
    };

    let default = PathBuf::from(format!("run-{}.{extension}", run.id));
    let out = options.out.as_ref().unwrap_or(&default);
    if out == Path::new("-") {
        return Ok(print(&text));
    }
    let name = out.display();
    fs::write(out, text).map_err(|error| format!("cannot write `{name}`: {error}"))?;
    let (id, workflow, state) = (run.id, &run.workflow, run.result_of(run.latest()));
    note(&format!(
        "Wrote `{name}` for run {id} of {workflow} ({state})."
    ));
    Ok(ExitCode::SUCCESS)
}
