//! `docker` in a step. It stays as written, since a few sites have Podman under that name.

use super::findings::Findings;
use crate::diagnostic::{Code, Diagnostic};

pub fn inspect(findings: &mut Findings) {
    let message = "this step calls `docker`, which a cluster's nodes seldom have";
    let help = "run the commands in the job's `container:`, or keep the job on GitHub";
    findings.report(Diagnostic::new(Code::CallsDocker, message).help(help));
}
