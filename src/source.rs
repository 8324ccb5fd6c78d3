//! The files that a build has read, and positions in them.

use std::collections::BTreeMap;

/// Names one file of a [`SourceMap`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(usize);

/// A range of bytes in one file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: FileId,
    pub start: usize,
    pub end: usize,
}

/// A value and where it was written.
#[derive(Clone, Debug, PartialEq)]
pub struct Spanned<T> {
    pub value: T,
    pub span: Span,
}

impl<T> Spanned<T> {
    pub fn new(value: T, span: Span) -> Self {
        Self { value, span }
    }
}

#[derive(Debug)]
pub struct SourceFile {
    /// The path as the user knows it, with `/` between its parts.
    pub path: String,
    pub text: String,
}

/// Keeps every file's text so that diagnostics can quote it.
#[derive(Debug, Default)]
pub struct SourceMap {
    files: Vec<SourceFile>,
}

impl SourceMap {
    pub fn add(&mut self, path: impl Into<String>, text: impl Into<String>) -> FileId {
        self.files.push(SourceFile {
            path: path.into(),
            text: text.into(),
        });
        FileId(self.files.len() - 1)
    }

    pub fn get(&self, file: FileId) -> &SourceFile {
        &self.files[file.0]
    }

    pub fn text_of(&self, span: Span) -> &str {
        let text = &self.get(span.file).text;
        text.get(span.start..span.end).unwrap_or_default()
    }
}

/// The files under a folder, by their paths from it.
pub type Tree = BTreeMap<String, Entry>;

#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    File {
        bytes: Vec<u8>,
        is_executable: bool,
    },
    /// A symbolic link, with its target.
    Link(String),
}

impl Entry {
    pub fn is_executable(&self) -> bool {
        matches!(self, Self::File { is_executable, .. } if *is_executable)
    }
}

/// The compiler's only way to read a repository.
pub trait Sources {
    /// Reads a file by its path from the repository's root. `Ok(None)` means that there is none.
    ///
    /// The text is decoded and has no byte order mark. An error is a sentence that names the cause.
    fn read(&self, path: &str) -> Result<Option<String>, String>;

    /// Reads all that is under a folder, byte for byte. A folder that is missing holds nothing.
    fn tree(&self, folder: &str) -> Result<Tree, String>;

    /// Whether `OWNER/NAME` is a name of this repository.
    fn is_named(&self, _repository: &str) -> bool {
        false
    }
}
