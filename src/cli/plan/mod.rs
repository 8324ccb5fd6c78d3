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
    if project.diagnostics.has_errors() {
        diagnostics::show_errors(&project);
        note("There is no plan until the errors are mended.");
        return ExitCode::FAILURE;
    }

    let overview = Overview::of(workflows);
    print(&match options.format {
        Format::Text => text::render(&overview),
        Format::Json => format!("{:#}\n", serde_json::json!(overview)),
        Format::Mermaid => mermaid::render(&overview),
    })
}
