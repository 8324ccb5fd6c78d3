//! A wide matrix, and how much a change to it gives a reviewer to read.

use super::Repo;

pub const CACHE_STEP: &str =
    r#"- { uses: actions/cache@v4, with: { path: data, key: "${{ hashFiles('lock') }}" } }"#;

impl Repo {
    /// The workflow `main`, with one job of so many legs that has this extra step.
    pub fn sweep(&self, legs: usize, step: &str) {
        let seeds = Vec::from_iter(0..legs);
        let workflow = format!(
            "
            on: push
            jobs:
              sweep:
                runs-on: 1gpu
                strategy: {{ matrix: {{ seed: {seeds:?} }} }}
                steps:
                  - uses: actions/checkout@v4
                  {step}
                  - run: python train.py --seed ${{{{ matrix.seed }}}}
            "
        );
        self.workflow("main", &workflow);
    }

    /// Builds and commits, and counts the lines of the output that this adds or removes.
    pub fn lines_to_review(&self) -> usize {
        self.build(&[]).succeeds();
        self.commit();
        let rows = self.git(&[
            "show",
            "--numstat",
            "--no-renames",
            "--format=",
            "--",
            "slurm",
        ]);
        let counts = rows.lines().flat_map(|row| row.split('\t').take(2));
        counts
            .map(|count| count.parse::<usize>().expect("no file is binary"))
            .sum()
    }
}
