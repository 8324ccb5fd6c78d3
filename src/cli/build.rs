//! `wf2slurm build`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, ValueHint};

use super::diagnostics::{self, Detail, Format};
use super::output::{Changes, outdated_workflows};
use super::project::{CONFIG_NAME, Project, Selection};
use super::sharing::{include_sharers, suggest_sharing};
use super::version::other_release;
use super::{counted, note, print};
use crate::compile::Compilation;
use crate::diagnostic::{Code, Diagnostic};

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    selection: Selection,

    /// The folder to write to [default: slurm]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    out: Option<PathBuf>,

    /// Write nothing; print a diff and fail if the folder is out of date
    #[arg(long)]
    check: bool,

    /// Write the jobs that compile even if others do not
    #[arg(long)]
    keep_going: bool,

    /// How to print errors and warnings
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Print every warning in full, also where they fill more than a screen
    #[arg(long)]
    all_warnings: bool,
}

impl Options {
    fn detail(&self) -> Detail {
        if self.all_warnings {
            Detail::All
        } else {
            Detail::Screen
        }
    }
}

pub fn run(options: &Options) -> ExitCode {
    let mut project = Project::open(&options.selection);
    let out = options.out.clone().unwrap_or_else(|| project.default_out());
    // All workflows share the driver that this build writes, and it runs only its own format.
    for workflow in outdated_workflows(&out) {
        if project.include(&workflow) {
            note(&format!(
                "Also building `{workflow}`, as an earlier wf2slurm wrote its scripts."
            ));
        }
    }
    let refusal = other_release(&project.site);
    if let Some(refusal) = refusal.or_else(|| include_sharers(&mut project, &out).err()) {
        project.diagnostics.push(refusal);
        diagnostics::show(&project, options.format, options.detail());
        return ExitCode::FAILURE;
    }
    let compilation = project.compile(&out);
    // A script made from half a config would ask for the wrong resources.
    let may_go_on =
        !project.diagnostics.has_errors() || (options.keep_going && project.config_is_whole);
    let summary = may_go_on
        .then(|| update(options, &out, &compilation, &mut project))
        .flatten();

    diagnostics::show(&project, options.format, options.detail());
    if summary.is_some() && !options.check && !project.site.shared_runtime {
        suggest_sharing(&compilation.output);
    }
    match summary {
        Some(summary) => note(&summary),
        None if options.check => {}
        None if suggests_init(&project) => note(
            "Nothing was written. `wf2slurm init` drafts a config that leaves out the jobs with errors.",
        ),
        None => note("Nothing was written."),
    }
    ExitCode::from(u8::from(project.diagnostics.has_errors()))
}

fn suggests_init(project: &Project) -> bool {
    let mut found = project.diagnostics.with_jobs();
    project.site.other_name.is_none()
        && !project.repository.locate(CONFIG_NAME).exists()
        && found.any(|(found, jobs)| found.is_error() && !jobs.is_empty())
}

/// Checks or writes the output folder, and sums up what was done, if anything.
fn update(
    options: &Options,
    out: &Path,
    compilation: &Compilation,
    project: &mut Project,
) -> Option<String> {
    let is_deleted = |source: &str| project.has_lost(source);
    let changes = match Changes::find(out, compilation, is_deleted) {
        Ok(changes) => changes,
        Err(obstacles) => {
            obstacles
                .into_iter()
                .for_each(|obstacle| project.diagnostics.push(obstacle));
            return None;
        }
    };

    let folder = out.display();
    let is_script = |path: &&str| path.ends_with(".sbatch");
    let scripts = compilation
        .output
        .files
        .iter()
        .map(|file| file.path.as_str())
        .filter(is_script);
    let scripts = counted(scripts.count(), "script");
    if options.check && !changes.is_empty() {
        report_drift(&changes, options.format, project);
        return None;
    }
    if !options.check
        && let Err(failure) = changes.apply()
    {
        project.diagnostics.push(failure.diagnostic);
        return failure
            .is_partial
            .then(|| format!("`{folder}` was updated only in part."));
    }
    if changes.is_empty() {
        return Some(format!("`{folder}` is up to date, with {scripts}."));
    }
    let written = counted(changes.writes.len(), "file");
    let removed = match changes.stale.len() {
        0 => String::new(),
        count => format!(" and removed {count}"),
    };
    Some(format!(
        "Built {scripts} in `{folder}`: wrote {written}{removed}."
    ))
}

fn report_drift(changes: &Changes, format: Format, project: &mut Project) {
    let diff = diagnostics::printable(&changes.diff());
    match format {
        Format::Json => note(diff.trim_end()),
        Format::Text | Format::Github => _ = print(&diff),
    }
    let files = counted(changes.writes.len() + changes.stale.len(), "file");
    let message = format!(
        "`{}` is out of date: {files} would change",
        changes.out.display()
    );
    let drift = Diagnostic::new(Code::OutOfDate, message)
        .help("run `wf2slurm build` without `--check`, and commit the result");
    project.diagnostics.push(drift);
}
