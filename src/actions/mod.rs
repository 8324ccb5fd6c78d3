//! What we know about actions and workflows that live outside the repository.
//!
//! A built-in action is one file here, which declares its inputs and outputs, and one under
//! `templates/runtime/actions`, which does the work.

mod alls_green;
mod artifact;
mod built_in;
mod cache;
mod changed_files;
mod checkout;
mod checks;
mod cloud_runner;
pub mod groups;
mod left_out;
mod paths_filter;
mod pre_commit;
mod retry;
mod setup_conda;
mod setup_python;
mod site_tools;
mod ssh_agent;
mod test_infra;
#[cfg(test)]
mod tests;
mod version;
mod workflows;

pub use self::cloud_runner::Rental;
pub use built_in::{Argument, BuiltIn};
pub use checkout::reads_mirrors;
pub use checks::is_check;
pub use setup_conda::makes_conda_environments;
pub use version::version_of;
pub use workflows::workflow;

const BUILT_IN: &[&BuiltIn] = &[
    &alls_green::ALLS_GREEN,
    &artifact::DOWNLOAD,
    &artifact::UPLOAD,
    &cache::CACHE,
    &cache::RESTORE,
    &cache::SAVE,
    &changed_files::CHANGED_FILES,
    &checkout::CHECKOUT,
    &cloud_runner::EC2,
    &cloud_runner::GCE,
    &cloud_runner::VOLCENGINE,
    &paths_filter::PATHS_FILTER,
    &pre_commit::PRE_COMMIT,
    &retry::RETRY,
    &setup_conda::MICROMAMBA,
    &setup_conda::MINICONDA,
    &setup_python::PYTHON,
    &setup_python::UV,
    &site_tools::CCACHE,
    &site_tools::CMAKE,
    &site_tools::CMAKE_AND_NINJA,
    &site_tools::CUDA,
    &site_tools::GO,
    &site_tools::JAVA,
    &site_tools::MPI,
    &site_tools::NINJA,
    &site_tools::NODE,
    &site_tools::SCCACHE,
    &ssh_agent::SSH_AGENT,
    &test_infra::SETUP_LINUX,
    &test_infra::SETUP_MINICONDA,
    &test_infra::SETUP_NVIDIA,
    &test_infra::SETUP_UV,
];

#[derive(Clone, Copy, Debug)]
pub enum Known {
    BuiltIn(&'static BuiltIn),
    /// It has no part in a run on a cluster. The reason is a clause that starts with "it".
    LeftOut(&'static str),
    NeedsDocker,
}

/// Looks up the `uses` of a step or a job, with or without its `@ref`.
pub fn lookup(uses: &str) -> Option<Known> {
    let name = name_of(uses);
    BUILT_IN
        .iter()
        .find(|action| action.names.contains(&name.as_str()))
        .map(|action| Known::BuiltIn(action))
        .or_else(|| left_out::lookup(&name))
}

/// GitHub ignores the case of owners and repositories.
fn name_of(uses: &str) -> String {
    let name = uses.split_once('@').map_or(uses, |(name, _)| name);
    name.trim_end_matches('/').to_lowercase()
}
