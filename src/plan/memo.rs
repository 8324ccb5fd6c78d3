//! Remembers what legs and workflows would each work out again from the same text.

use std::collections::BTreeMap;

use super::mentioned_labels::labels_in;
use crate::expr::Template;
use crate::launch::Files;
use crate::shell::{Place, Script};
use crate::source::FileId;
use crate::workflow::Workflow;

#[derive(Default)]
pub struct Memo {
    labels: BTreeMap<FileId, Vec<String>>,
    scripts: BTreeMap<String, Reading>,
}

/// What the runtime must know of a step's script.
pub struct Reading {
    pub places: Vec<Place>,
    pub uses_conda: bool,
}

impl Memo {
    pub fn labels_in(&mut self, file: FileId, written: &Workflow) -> &[String] {
        let entry = self.labels.entry(file);
        entry.or_insert_with(|| labels_in(written))
    }

    pub fn read(&mut self, script: &Template, files: &Files) -> &Reading {
        let entry = self.scripts.entry(script.printed().into_owned());
        entry.or_insert_with_key(|text| {
            if !text.contains("${{") && !Script::could_use_conda(text) {
                return Reading {
                    places: Vec::new(),
                    uses_conda: false,
                };
            }
            let parsed = files.step(script);
            Reading {
                places: parsed.places(),
                uses_conda: parsed.uses_conda(),
            }
        })
    }
}
