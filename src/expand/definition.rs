//! Which file defines a job, for `job.workflow_ref` and its kin.

use super::Expander;
use super::job::Frame;
use super::model::{Definition, OtherRepository};
use crate::vendor::Remote;

impl Expander<'_, '_> {
    pub(super) fn definition(&self, frame: &Frame) -> Definition {
        let origin = frame.origin.as_deref();
        let Some((uses, remote)) = origin.and_then(|it| Some((it, Remote::parse(it)?))) else {
            return Definition {
                path: frame.paths.last().cloned().unwrap_or_default(),
                repository: None,
            };
        };
        let name: Vec<&str> = uses.split('/').take(2).collect();
        let commit = self.library.vendored.commit_of(&remote);
        let repository = OtherRepository {
            name: name.join("/"),
            commit: commit.unwrap_or(&remote.version.git_ref).to_owned(),
            git_ref: remote.version.git_ref,
        };
        Definition {
            path: remote.path,
            repository: Some(repository),
        }
    }
}
