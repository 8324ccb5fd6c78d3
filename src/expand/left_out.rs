//! Why a job, a leg or a step has no part in a run.

use std::fmt;

/// It is shown as a clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LeftOut {
    ByConfig,
    LabelByConfig,
    StepByConfig,
    NotLinux,
    /// What it uses is of no use on a cluster, for this reason from `actions`.
    Action(&'static str),
    /// The same, but on GitHub it can fail the job.
    Check,
    Broken,
}

impl fmt::Display for LeftOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::ByConfig => "the config skips it",
            Self::LabelByConfig => "the config skips its label",
            Self::StepByConfig => "the config's `skip-steps` names it",
            Self::NotLinux => "it runs on Windows or macOS",
            Self::Action(reason) => reason,
            Self::Check => "it is a check that needs GitHub, so nothing was checked",
            Self::Broken => "it, or a job that it needs, did not compile",
        })
    }
}
