//! Every command that a step may run, for analyses that are not about launchers.

use std::rc::Rc;

use super::Value;
use crate::source::Span;

/// One reading of one command. `sudo pip install` gives two, the second without `sudo`, and so do
/// `env`, `bash -c`, `conda run` and the like.
#[derive(Clone, Debug)]
pub struct Seen {
    /// The program and its arguments, with variables followed as far as they can be.
    pub words: Vec<Value>,
    /// The repository's script or Makefile that holds it, unless the step does.
    pub file: Option<Rc<str>>,
    /// The step's line that holds it, or that leads to its file.
    pub span: Span,
}
