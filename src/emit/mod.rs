//! Lays a plan out as files. Nothing is decided here.

mod features;
mod file;

pub use file::{FileText, GeneratedFile};
