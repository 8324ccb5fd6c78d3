//! Legs that are for Windows or macOS, though no label that is known now says so.

use super::model::Job;
use super::runner::NOT_LINUX;
use crate::expr::{Part, Template};
use crate::site::{Os, known_label};

/// Whether a label that is completed only at submit time cannot be a Linux machine's.
pub fn is_for_other_system(label: &Template, job: &Job, earlier_jobs: &[Job]) -> bool {
    // The workflow's own jobs get an error instead: the config can skip those, but not one leg of a call.
    let is_called = !job.callers.is_empty();
    names_other_system(label) || (is_called && is_chosen_on_other_system(label, job, earlier_jobs))
}

/// As `windows-${{ matrix.year }}` does.
fn names_other_system(label: &Template) -> bool {
    // A letter stands for each expression, which may go on with the word beside it.
    let pieces = label.parts().iter().map(|part| match part {
        Part::Text(text) => text.as_str(),
        Part::Expr(_) => "x",
    });
    known_label(&pieces.collect::<String>()).is_some_and(|known| known.os != Os::Linux)
}

/// A job that builds on Windows may also name the machine that tests what it built.
fn is_chosen_on_other_system(label: &Template, job: &Job, earlier_jobs: &[Job]) -> bool {
    let is_elsewhere = |id: &str| {
        earlier_jobs.iter().any(|other| {
            other.left_out.as_deref() == Some(NOT_LINUX)
                && other.scope() == job.scope()
                && other.id.value.eq_ignore_ascii_case(id)
        })
    };
    let paths = label.as_expression().map(|expr| expr.paths());
    match paths.as_deref() {
        Some([path]) => matches!(path[..], ["needs", id, "outputs", ..] if is_elsewhere(id)),
        _ => false,
    }
}
