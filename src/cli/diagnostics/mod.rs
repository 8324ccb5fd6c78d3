//! Prints diagnostics for people, for programs, or for GitHub's runner.

mod accepted;
mod brief;
mod machine;
mod place;
mod text;

use std::io::{self, IsTerminal, Write};

use clap::ValueEnum;

pub use self::accepted::check_accepted;
use self::place::{Place, Places};
use super::project::Project;
use crate::diagnostic::{Code, Diagnostic, Jobs};
use crate::site::advice_for;

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Format {
    /// With the lines that they are about, on stderr
    #[default]
    Text,
    /// One object, on stdout
    Json,
    /// Annotations for a GitHub runner, on stdout
    Github,
}

/// How much text may say of warnings. The other formats always list them all.
#[derive(Clone, Copy)]
pub enum Detail {
    Screen,
    All,
}

/// A diagnostic with its span worked out.
struct Finding<'a> {
    diagnostic: &'a Diagnostic,
    place: Option<Place<'a>>,
    jobs: &'a Jobs,
}

/// Prints all errors, and the warnings that the config does not accept.
pub fn show(project: &Project, format: Format, detail: Detail) {
    show_unless(project, format, detail, |code| project.site.accepts(code));
}

/// For the commands that leave warnings to `build`.
pub fn show_errors(project: &Project) {
    show_unless(project, Format::Text, Detail::All, |_| true);
}

fn show_unless(
    project: &Project,
    format: Format,
    detail: Detail,
    hides_warning: impl Fn(Code) -> bool,
) {
    let config = project.site.name();
    let mut places = Places::new(project);
    let is_accepted =
        |diagnostic: &Diagnostic| !diagnostic.is_error() && hides_warning(diagnostic.code);
    let mut shown: Vec<_> = project
        .diagnostics
        .with_jobs()
        .filter(|(found, _)| !is_accepted(found))
        .map(|(found, jobs)| {
            let mut found = found.clone();
            found.help = found.help.map(|help| advice_for(config, &help));
            (found, jobs)
        })
        .collect();
    // Errors come last, where they are still on the screen.
    shown.sort_by_key(|(found, _)| (found.is_error(), found.span.is_none(), found.span));
    let findings: Vec<Finding> = shown
        .iter()
        .map(|(diagnostic, jobs)| Finding {
            diagnostic,
            jobs,
            place: diagnostic.span.map(|span| places.of(span)),
        })
        .collect();

    match format {
        Format::Text => {
            let mut stderr = io::stderr();
            let text = text::render(&findings, config, detail, stderr.is_terminal());
            let _ = stderr.write_all(text.as_bytes());
        }
        Format::Json => _ = super::print(&machine::json(&findings)),
        Format::Github => _ = super::print(&machine::annotations(&findings)),
    }
}

/// Replaces control characters, so that a workflow's text cannot steer the terminal.
pub fn printable(text: &str) -> String {
    text.replace(
        |c: char| c.is_control() && !matches!(c, '\n' | '\t'),
        "\u{FFFD}",
    )
}
