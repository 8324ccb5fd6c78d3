//! Compiles GitHub Actions workflows to standalone Slurm scripts and Makefiles.

mod actions;
mod diagnostic;
mod expand;
mod expr;
mod emit;
mod shell;
mod site;
mod source;
#[cfg(test)]
mod testing;
mod yaml;
mod workflow;
mod launch;
mod plan;
