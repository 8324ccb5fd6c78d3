//! Holds this release against the config's `version`.

use crate::diagnostic::{Code, Diagnostic};
use crate::site::Site;

const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// The error for a config that asks for another release than this one.
pub fn other_release(site: &Site) -> Option<Diagnostic> {
    let pinned = site.version.as_ref().filter(|it| it.value != RELEASE)?;
    let wanted = &pinned.value;
    let message = format!("the config asks for wf2slurm {wanted}, and this is {RELEASE}");
    let help = format!(
        "install {wanted}; or, to move on, set `version = \"{RELEASE}\"` in wf2slurm.toml, \
         run `wf2slurm build`, and review the diff"
    );
    let error = Diagnostic::new(Code::OtherRelease, message);
    Some(error.at(pinned.span).help(help))
}
