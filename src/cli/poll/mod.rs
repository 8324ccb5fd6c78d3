//! `wf2slurm poll`: one pass, which starts what is new on GitHub and posts what became of it.
//!
//! `decide` holds the rules and touches nothing. `pass` applies them, and notes each step in the
//! `ledger` before it takes the next, so that a pass may be killed anywhere.

mod clone;
mod decide;
mod driver;
mod github;
mod home;
mod ledger;
mod pass;
mod settings;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, ValueHint};

pub use self::github::{GitHub, Memory};
use self::home::Home;
use self::pass::Pass;
pub use self::settings::Settings;
use super::project::{Project, Selection};
use super::state::{State, top_of_repository};
use super::{diagnostics, note};

#[derive(Args)]
pub struct Options {
    /// Say what a pass would start and post, and do neither
    #[arg(long)]
    dry_run: bool,

    /// The folder in which commits have their scripts [default: slurm]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    out: Option<PathBuf>,

    /// The config with the `[github]` table [default: wf2slurm.toml, if there is one]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    config: Option<PathBuf>,
}

pub fn run(options: &Options) -> ExitCode {
    let problems = make_pass(options).unwrap_or_else(|cause| vec![cause]);
    for problem in &problems {
        note(&format!("error: {problem}"));
    }
    ExitCode::from(u8::from(!problems.is_empty()))
}

/// Returns the problems that did not stop the pass.
fn make_pass(options: &Options) -> Result<Vec<String>, String> {
    let top = top_of_repository(Path::new("."))
        .map_err(|_| "this is not a git repository; go to a clone of the one to test")?;
    let (paths, config) = (Vec::new(), options.config.clone());
    let project = Project::open(&Selection { paths, config });
    if !project.config_is_whole {
        diagnostics::show_errors(&project);
        return Err("the config says whom to trust, so mend it first".into());
    }
    let settings = Settings::find(&project.site.github.clone().unwrap_or_default(), &top)?;
    let out = options.out.clone().unwrap_or_else(|| project.default_out());
    let out = path_from(&top, &out)?;

    let state = State::find(project.site.state.as_deref(), &top)?;
    let Some(home) = Home::enter(state)? else {
        note("Another pass is at work, so this one does nothing.");
        return Ok(Vec::new());
    };
    Ok(Pass::prepare(&settings, &home, &top, out, options.dry_run)?.make())
}

/// A mistaken folder would otherwise make every commit look as if it had nothing to run.
fn path_from(top: &Path, out: &Path) -> Result<PathBuf, String> {
    let name = out.display();
    let whole = out.canonicalize().map_err(|_| {
        format!(
            "this checkout has no `{name}`; run `wf2slurm build`, or name the folder with --out"
        )
    })?;
    let inner = whole.strip_prefix(top).map(Path::to_owned);
    inner.map_err(|_| format!("`{name}` is outside the repository, so no commit has it"))
}

/// Seconds since 1970.
fn now() -> u64 {
    std::time::UNIX_EPOCH.elapsed().map_or(0, |it| it.as_secs())
}
