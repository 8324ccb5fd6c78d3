//! Matrices, called workflows and actions, into flat jobs and legs.

pub mod matrix;
pub mod names;
