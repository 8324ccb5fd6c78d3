//! Compiles GitHub Actions workflows to standalone Slurm scripts and Makefiles.

mod actions;
mod cli;
mod compile;
mod diagnostic;
mod emit;
mod expand;
mod expr;
mod launch;
mod plan;
mod shell;
mod site;
mod source;
#[cfg(test)]
mod testing;
mod vendor;
mod workflow;
mod yaml;

pub use cli::run;
