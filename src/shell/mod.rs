//! Reads step scripts, and quotes text for the scripts that we write.

mod command;
#[cfg(test)]
mod names;
mod parse;
mod places;
mod quote;
mod script;
#[cfg(test)]
mod tests;

pub use command::{Assignment, Command, Part, Word};
#[cfg(test)]
pub use names::Names;
pub use parse::ParseError;
pub use places::Place;
pub use quote::quote;
pub use script::{Edit, Script};
