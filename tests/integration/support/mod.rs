//! What the integration tests share.

mod gates;
mod header;
mod machine;
mod private_lab;
mod process;
mod repo;
mod site;
mod status;
mod steps;
mod sweep;

pub use header::Header;
pub use machine::{
    apptainer, conda, fixture, installers, lab, libraries, matchers, old_shell, other_users,
    program, shared_dir, torch,
};
pub use private_lab::PrivateLab;
pub use process::{Outcome, Running, wait_until};
pub use repo::{Repo, WF2SLURM, dedent};
pub use site::Turn;
pub use status::Row;
pub use sweep::CACHE_STEP;
