//! GitHub's expression language: parse it, fold what is known, and print what is left.
//!
//! What is left is evaluated at run time by `templates/runtime/expr`. The tests hold the two
//! evaluators to the same answers.

mod error;
mod fold;
mod function;
mod identity;
mod json;
mod lexer;
mod logic;
mod number;
mod object;
mod parser;
mod print;
mod template;
#[cfg(test)]
pub mod tests;
mod tree;
mod value;

pub use error::{EvalError, ParseError};
pub use fold::Known;
pub use function::Function;
pub use object::Object;
pub use template::{Part, Template};
pub use tree::Expr;
pub use value::Value;
