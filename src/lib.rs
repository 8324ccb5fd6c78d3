//! Compiles GitHub Actions workflows to standalone Slurm scripts and Makefiles.

mod diagnostic;
mod source;
#[cfg(test)]
mod testing;
