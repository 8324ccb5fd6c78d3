//! How many lines the output has, and how many it would have in the shared form.

use std::collections::HashMap;
use std::path::Path;

use super::{Emitter, GeneratedFile, Output};
use crate::site::CONFIG_NAME;

impl Output {
    pub fn lines(&self) -> usize {
        lines_in(&self.files)
    }

    /// Asked of the standalone form. The scripts' own lines are the same in both.
    pub fn lines_if_shared(&self) -> usize {
        let mut emitter = Emitter::new(CONFIG_NAME, Some(Path::new("slurm")));
        let loaders = self.feature_sets.iter();
        let loaders = loaders.filter_map(|features| emitter.loader(features));
        let loader = loaders.map(|text| lines(&text)).max().unwrap_or(0);

        let of_workflows = self.files.iter().filter(|file| file.path.contains('/'));
        let own_lines = |file: &GeneratedFile| {
            let is_script = file.path.ends_with(".sbatch");
            lines(file.text.own()) + if is_script { loader } else { 0 }
        };
        emitter.finish().lines() + of_workflows.map(own_lines).sum::<usize>()
    }
}

/// Thousands of scripts can end in one runtime, which is counted once.
fn lines_in(files: &[GeneratedFile]) -> usize {
    let mut counted = HashMap::new();
    let of_file = |file: &GeneratedFile| {
        let runtime = file.text.runtime();
        let count = || runtime.iter().copied().map(lines).sum::<usize>();
        lines(file.text.own()) + *counted.entry(runtime.as_ptr()).or_insert_with(count)
    };
    files.iter().map(of_file).sum()
}

fn lines(text: &str) -> usize {
    text.matches('\n').count()
}
