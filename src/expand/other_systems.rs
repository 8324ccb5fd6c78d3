//! Legs that are for Windows or macOS, though no label that is known now says so.

use super::LeftOut;
use super::model::Job;
use crate::expr::{Expr, Part, Template};
use crate::site::{Os, Site, known_label};

/// Whether a label that is completed only at submit time cannot be a Linux machine's.
pub fn is_for_other_system(label: &Template, job: &Job, earlier_jobs: &[Job], site: &Site) -> bool {
    // The workflow's own jobs get an error instead: the config can skip those, but not one leg of a call.
    let is_called = !job.callers.is_empty();
    (names_other_system(label) && !may_be_in_config(label, site))
        || (is_called && is_chosen_on_other_system(label, job, earlier_jobs))
}

/// As `windows-${{ matrix.year }}` does.
fn names_other_system(label: &Template) -> bool {
    // A letter stands for each expression, which may go on with the word beside it. No system has a `q`.
    known_label(&label.text_around("q")).is_some_and(|known| known.os != Os::Linux)
}

/// A label of the config is the cluster's, whatever its name.
fn may_be_in_config(label: &Template, site: &Site) -> bool {
    let fits = |name: &String| {
        label.parts().iter().all(|part| match part {
            Part::Text(text) => name.to_lowercase().contains(&text.to_lowercase()),
            Part::Expr(_) => true,
        })
    };
    site.labels.keys().any(fits)
}

/// A job that builds on Windows may also name the machine that tests what it built.
fn is_chosen_on_other_system(label: &Template, job: &Job, earlier_jobs: &[Job]) -> bool {
    let is_elsewhere = |id: &str| {
        earlier_jobs.iter().any(|other| {
            other.left_out == Some(LeftOut::NotLinux)
                && other.scope() == job.scope()
                && other.id.value.eq_ignore_ascii_case(id)
        })
    };
    let path = label.as_expression().and_then(Expr::as_path);
    matches!(path.as_deref(), Some(["needs", id, "outputs", ..]) if is_elsewhere(id))
}
