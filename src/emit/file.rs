//! A generated file, as a value.

use std::rc::Rc;
use std::{fmt, iter};

use super::seal::{is_sealed, seal};

#[derive(Clone, Debug)]
pub struct GeneratedFile {
    /// The path under the output folder, with `/` between its parts.
    pub path: String,
    pub text: FileText,
    pub executable: bool,
}

/// Pieces of the built-in templates, in order. Nothing is copied to join them.
pub type Runtime = Rc<[&'static str]>;

/// A file's text. Thousands of scripts can end in the same runtime, so they share it.
#[derive(Clone, Debug)]
pub struct FileText {
    own: String,
    shared: Runtime,
}

impl FileText {
    pub fn new(own: String, shared: Runtime) -> Self {
        Self { own, shared }
    }

    pub(super) fn own(&self) -> &str {
        &self.own
    }

    pub(super) fn runtime(&self) -> &[&'static str] {
        &self.shared
    }

    /// With the seal as its last piece.
    pub(super) fn sealed(self) -> Self {
        let seal: &str = seal(&self.to_string()).leak();
        let shared = self.shared.iter().copied().chain([seal]).collect();
        Self::new(self.own, shared)
    }

    /// Whether a shared runtime has all of this sealed one. It may serve other workflows as well.
    pub fn is_within(&self, wider: &str) -> bool {
        let above_seal = self.shared.iter().copied().rev().skip(1);
        let mut parts = self.own.lines().chain(above_seal);
        is_sealed(wider) && parts.all(|part| wider.contains(part))
    }

    /// The text in the order in which it is written.
    pub fn parts(&self) -> impl Iterator<Item = &str> {
        iter::once(self.own.as_str()).chain(self.shared.iter().copied())
    }
}

impl From<String> for FileText {
    fn from(own: String) -> Self {
        Self::new(own, Runtime::default())
    }
}

impl fmt::Display for FileText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.parts().try_for_each(|part| f.write_str(part))
    }
}
