//! `wf2slurm plan`

mod mermaid;
mod overview;
mod text;

use std::process::ExitCode;

use clap::{Args, ValueEnum};

use self::overview::{Overview, Workflow};
use super::project::{Project, Selection};
use super::{diagnostics, note, print};

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    selection: Selection,

    /// Show the jobs that compile even if others do not
    #[arg(long)]
    keep_going: bool,

    /// How to print the plan
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    /// For reading
    #[default]
    Text,
    /// One object, for programs
    Json,
    /// A flowchart, which GitHub draws inside a `mermaid` code block
    Mermaid,
}

pub fn run(options: &Options) -> ExitCode {
    let mut project = Project::open(&options.selection);
    let mut workflows = Vec::new();
    project.plan_each(|plan| workflows.push(Workflow::of(&plan)));
    diagnostics::show_errors(&project);
    let has_errors = project.diagnostics.has_errors();
    if has_errors && !(options.keep_going && project.config_is_whole) {
        note("There is no plan until the errors are mended.");
        if project.config_is_whole {
            note("`--keep-going` shows the jobs that compile.");
        }
        return ExitCode::FAILURE;
    }

    let overview = Overview::of(workflows);
    let printed = print(&match options.format {
        Format::Text => text::render(&overview),
        Format::Json => format!("{:#}\n", serde_json::json!(overview)),
        Format::Mermaid => mermaid::render(&overview),
    });
    if has_errors {
        ExitCode::FAILURE
    } else {
        printed
    }
}
