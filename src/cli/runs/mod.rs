//! `wf2slurm runs`

mod filter;
mod listing;
mod text;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, ValueEnum, ValueHint};

use self::filter::Filter;
use self::listing::{Listing, Unread};
use super::{note, print, store};

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    filter: Filter,

    /// How to print them
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// The config that names the state folder [default: wf2slurm.toml, if there is one]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    config: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    /// A table
    #[default]
    Text,
    /// One object
    Json,
}

pub fn run(options: &Options) -> ExitCode {
    match (list(options), options.format) {
        (Ok(listing), Format::Text) => print(&text::render(&listing)),
        (Ok(listing), Format::Json) => {
            let json = serde_json::to_string_pretty(&listing).expect("it has only plain data");
            print(&(json + "\n"))
        }
        (Err(cause), _) => {
            note(&format!("error: {cause}"));
            ExitCode::FAILURE
        }
    }
}

/// One run that is closed or damaged must not hide the others.
fn list(options: &Options) -> Result<Listing, String> {
    let (mut runs, mut unread) = (Vec::new(), Vec::new());
    for folder in store::run_folders(&store::runs_of_repository(options.config.clone())?)? {
        match store::read_results(&folder) {
            Ok(run) if options.filter.admits(&run) => runs.push(run),
            Ok(_) => {}
            Err(reason) => unread.push(Unread {
                closed_by: store::closed_by(&folder),
                folder: folder.display().to_string(),
                reason,
            }),
        }
    }
    Ok(Listing::of(&runs, unread))
}
