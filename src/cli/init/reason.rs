//! Why the draft leaves out a workflow or a job.

use std::fmt;

use indexmap::IndexMap;

use crate::diagnostic::{Code, Diagnostic};

/// It is shown as a clause on one line.
#[derive(Clone)]
pub enum Reason {
    NoClusterJob,
    OnlyComments,
    Error(Diagnostic),
    /// It needs this job, which is left out.
    Needs(String),
}

impl Reason {
    /// Without the job that builds an image, those after it could test an older one.
    pub fn may_hold_back_image(&self, skipped: &IndexMap<String, Self>) -> bool {
        match self {
            Self::Error(error) => error.code == Code::NeedsDocker,
            Self::Needs(job) => skipped
                .get(job)
                .is_some_and(|it| it.may_hold_back_image(skipped)),
            Self::NoClusterJob | Self::OnlyComments => false,
        }
    }

    pub fn wants_copy(&self) -> bool {
        matches!(self, Self::Error(error) if error.wants_copy)
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoClusterJob => f.write_str("it has no job for a cluster"),
            Self::OnlyComments => f.write_str("it has only comments"),
            Self::Error(error) => f.write_str(&error.message.replace('\n', " ")),
            Self::Needs(job) => write!(f, "it needs `{job}`, which is left out"),
        }
    }
}
