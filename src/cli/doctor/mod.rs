//! `wf2slurm doctor`

mod activated;
mod allocations;
mod basics;
mod checkup;
mod gpu_flags;
mod headers;
mod limits;
mod memory;
mod needs;
mod probe;
mod request;
mod surroundings;
mod token;
mod tools;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, ValueHint};

use self::checkup::Checkup;
use self::headers::Headers;
use self::probe::Interrupted;
use self::surroundings::Surroundings;
use super::output::Changes;
use super::project::{Project, Selection};
use super::version::other_release;
use super::{counted, diagnostics, note};
use crate::compile::Compilation;
use crate::emit::Emitter;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    selection: Selection,

    /// The folder that holds the scripts [default: slurm]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    out: Option<PathBuf>,

    /// Run the config's `setup` on this machine first, as a job would on its node
    #[arg(long)]
    run_setup: bool,

    #[command(flatten)]
    probe: probe::Options,
}

pub fn run(options: &Options) -> ExitCode {
    let mut project = Project::open(&options.selection);
    let site = project.site.clone();
    let out = options.out.clone().unwrap_or_else(|| project.default_out());
    let from_top = project.repository.path_from_top(&out);
    let mut emitter = Emitter::new(site.name(), site.shared_runtime.then_some(&from_top));
    let mut headers = Headers::default();
    let mut surroundings = Surroundings::default();
    let workflows = project.plan_each(|plan| {
        emitter.workflow(&plan);
        headers.add(&plan, &site);
        surroundings.add(&plan, &site);
    });
    let compilation = Compilation {
        output: emitter.finish(),
        workflows,
    };
    diagnostics::show_errors(&project);

    let mut checkup = Checkup::new(site.name());
    basics::check_programs(&mut checkup);
    let state = basics::check_state(&project, &mut checkup);
    check_scripts(&project, &compilation, &out, &mut checkup);
    // Half a config would raise false alarms.
    if project.config_is_whole {
        token::check(&site, &mut checkup);
        let probes = headers.check(&mut checkup);
        let folder = state.clone().unwrap_or_default();
        let root = project.repository.locate(".");
        surroundings.check(&folder, &root, options.run_setup, &mut checkup);
        if let Some(state) = state.filter(|_| options.probe.probe)
            && let Err(Interrupted(status)) =
                probes.run(&options.probe, &state, options.run_setup, &mut checkup)
        {
            note("The probes are cancelled.");
            return ExitCode::from(status);
        }
    }
    checkup.finish()
}

fn check_scripts(project: &Project, compilation: &Compilation, out: &Path, checkup: &mut Checkup) {
    if project.diagnostics.has_errors() {
        let what = "the workflows do not compile, so not every job is checked";
        return checkup.problem(what, "mend the errors above");
    }
    if let Some(mismatch) = other_release(&project.site) {
        return checkup.problem(&mismatch.message, &mismatch.help.unwrap_or_default());
    }
    let folder = out.display();
    let changes = Changes::find(out, compilation, |source| project.has_lost(source));
    match changes.map(Changes::without_wider_runtime) {
        Ok(changes) if changes.is_empty() => checkup.ok(&format!("`{folder}` is up to date")),
        Ok(_) if !out.exists() => checkup.problem(
            &format!("there are no scripts in `{folder}` yet"),
            "run `wf2slurm build`",
        ),
        Ok(changes) => {
            let files = counted(changes.writes.len() + changes.stale.len(), "file");
            let what = format!("`{folder}` is out of date: {files} would change");
            checkup.problem(&what, "run `wf2slurm build`, and commit the result");
        }
        Err(obstacles) => {
            for obstacle in obstacles {
                let fix = obstacle.help.as_deref();
                checkup.problem(&obstacle.message, fix.unwrap_or("check its permissions"));
            }
        }
    }
}
