//! Everything that is decided about the jobs, before any file is written.

pub mod resources;
