//! A generated file, as a value.

use std::fmt;
use std::rc::Rc;

#[derive(Clone, Debug)]
pub struct GeneratedFile {
    /// The path under the output folder, with `/` between its parts.
    pub path: String,
    pub text: FileText,
    pub executable: bool,
}

/// A file's text. Thousands of scripts can end in the same runtime, so they share it.
#[derive(Clone, Debug)]
pub struct FileText {
    own: String,
    shared: Rc<str>,
}

impl FileText {
    pub fn new(own: String, shared: Rc<str>) -> Self {
        Self { own, shared }
    }

    /// The text in the order in which it is written.
    pub fn parts(&self) -> [&str; 2] {
        [&self.own, &self.shared]
    }
}

impl From<String> for FileText {
    fn from(own: String) -> Self {
        Self::new(own, Rc::from(""))
    }
}

impl fmt::Display for FileText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.parts().iter().try_for_each(|part| f.write_str(part))
    }
}
