//! The shared form: one file holds the runtime, and each script loads its own parts from there.
//!
//! A script names its parts by a fingerprint of their text. So it does not change when another job
//! adds a part to the file, and it notices a file in which one of its own differs.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::Hasher;
use std::path::{Path, PathBuf};

use fnv::FnvHasher;
use minijinja::{Value, context};

use super::DRIVER;
use super::features::{self, FILES, Part};
use super::file::Runtime;
use crate::shell::quote;

/// The file's name in the output folder.
pub const SHARED_RUNTIME: &str = "runtime.sh";

/// Makes bash plain, so it comes before any other code, and everyone loads it.
const FIRST_PART: &str = "runtime/core/settings";

const NAMES_PER_LINE: usize = 4;

pub struct SharedRuntime {
    /// From the top of the repository, or absolute if it lies outside.
    path: PathBuf,
    /// Every part there is, in an order that no workflow changes, and the hash of each used one.
    parts: Vec<(Part<'static>, OnceCell<u64>)>,
    fingerprints: HashMap<Vec<&'static str>, String>,
    /// For each fingerprint, its indices in `parts`.
    selections: BTreeMap<String, Vec<usize>>,
}

impl SharedRuntime {
    pub fn new(out: &Path) -> Self {
        let features = FILES.iter().filter_map(|it| it.0.strip_suffix(".sh"));
        let features = [FIRST_PART].into_iter().chain(features.filter(is_runtime));
        let unhashed = |part| (part, OnceCell::new());
        Self {
            path: out.join(SHARED_RUNTIME),
            parts: parts_of(features).into_iter().map(unhashed).collect(),
            fingerprints: HashMap::new(),
            selections: BTreeMap::new(),
        }
    }

    /// Takes these features in, and returns the values of the lines that load them.
    pub fn loader(&mut self, features: &[&'static str]) -> Value {
        if !self.fingerprints.contains_key(features) {
            let fingerprint = self.select(features);
            self.fingerprints.insert(features.to_vec(), fingerprint);
        }
        context! {
            fingerprint => &self.fingerprints[features],
            runtime => SHARED_RUNTIME,
            path => quote(&self.path.to_string_lossy()).to_string(),
            in_repository => self.path.is_relative(),
        }
    }

    /// The loader of the driver, and the text that only the driver has.
    pub fn driver(&mut self) -> (Value, Vec<&'static str>) {
        let parts = parts_of([DRIVER]);
        let names = parts.iter().map(|part| part.feature);
        let features: Vec<&str> = names.filter(is_runtime).collect();
        let loaded = names_of(&features);
        let own = parts.into_iter().filter(|it| !loaded.contains(it.feature));
        let own = own.flat_map(|part| part.pieces()).collect();
        (self.loader(&features), own)
    }

    /// The values of the file's top.
    pub fn table(&self, generated_by: &str) -> Value {
        let line = |indices: &[usize]| {
            let names = indices.iter().map(|index| label(&self.parts[*index].0));
            names.collect::<Vec<_>>().join(" ")
        };
        let selections = self.selections.iter().map(|(fingerprint, indices)| {
            let lines: Vec<String> = indices.chunks(NAMES_PER_LINE).map(line).collect();
            Value::from(vec![Value::from(fingerprint), Value::from(lines)])
        });
        context! {
            generated_by,
            first_part => self.parts[0].0.pieces().concat(),
            selections => selections.collect::<Vec<_>>(),
        }
    }

    /// What follows the top, down to the seal.
    pub fn body(&self) -> Runtime {
        let used: HashSet<&usize> = self.selections.values().flatten().collect();
        let mut pieces = Vec::new();
        for (index, (part, _)) in self.parts.iter().enumerate() {
            if used.contains(&index) {
                pieces.extend(["\nif wf_wants ", label(part), "; then"]);
                pieces.extend(part.pieces());
                pieces.push("fi\n");
            }
        }
        pieces.push("\n# An edit or a merge leaves other text than the fingerprints stand for.\n");
        pieces.into()
    }

    fn select(&mut self, features: &[&'static str]) -> String {
        let wanted = names_of(features);
        let is_wanted = |index: &usize| wanted.contains(self.parts[*index].0.feature);
        let indices: Vec<usize> = (1..self.parts.len()).filter(is_wanted).collect();
        let hashes = [&0].into_iter().chain(&indices);
        let hashes = hashes.map(|index| self.hash_of(*index).to_le_bytes());
        let fingerprint = format!("{:016x}", hash(hashes));
        self.selections.insert(fingerprint.clone(), indices);
        fingerprint
    }

    fn hash_of(&self, index: usize) -> u64 {
        let (part, known) = &self.parts[index];
        *known.get_or_init(|| hash(part.pieces().into_iter()))
    }
}

fn is_runtime(feature: &&str) -> bool {
    feature.starts_with("runtime/")
}

fn label(part: &Part<'static>) -> &'static str {
    part.feature.trim_start_matches("runtime/")
}

/// Leaves out a feature that only requires others, as bash allows no empty `if`.
fn parts_of(features: impl IntoIterator<Item = &'static str>) -> Vec<Part<'static>> {
    let mut parts = features::parts(features).expect("every feature is listed");
    parts.retain(|part| !part.top.is_empty() || !part.code.trim().is_empty());
    parts
}

fn names_of(features: &[&'static str]) -> HashSet<&'static str> {
    let parts = parts_of(features.iter().copied());
    parts.iter().map(|part| part.feature).collect()
}

/// The same on every machine and with every release of Rust, which std's hasher is not.
fn hash(pieces: impl Iterator<Item = impl AsRef<[u8]>>) -> u64 {
    let mut hasher = FnvHasher::default();
    pieces.for_each(|piece| hasher.write(piece.as_ref()));
    hasher.finish()
}
