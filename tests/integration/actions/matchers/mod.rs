//! Holds the runtime's matchers to the libraries that the real actions use, on seeded patterns.

mod files;
mod paths;

use std::fs;
use std::path::Path;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::support::{Repo, matchers, old_shell};

/// The same values in every run. `MATCHER_SAMPLES` asks for more of them.
fn samples(strategy: impl Strategy<Value = String>, usual_count: usize) -> Vec<String> {
    let asked = std::env::var("MATCHER_SAMPLES").ok();
    let count = asked.map_or(usual_count, |it| it.parse().expect("it is a number"));
    let mut runner = TestRunner::deterministic();
    let mut sample = || strategy.new_tree(&mut runner).expect("nothing is filtered");
    (0..count).map(|_| sample().current()).collect()
}

/// Each side gets the cases as arguments, and prints one line for each.
struct Comparison<'a> {
    /// Files under `templates/runtime`.
    runtime: &'a [&'a str],
    bash: &'a str,
    javascript: &'a str,
}

impl Comparison<'_> {
    #[track_caller]
    fn agrees(&self, repo: &mut Repo, cases: &[String]) {
        let Some(prefix) = matchers() else { return };
        repo.set_env("NODE_PATH", prefix.join("node_modules"));
        let answers = |program: &Path, start: &[&str]| {
            let cases = cases.iter().map(String::as_str);
            let arguments: Vec<_> = start.iter().copied().chain(cases).collect();
            let outcome = repo.run(program, &arguments).succeeds();
            assert_eq!(outcome.stderr, "");
            assert_eq!(
                outcome.stdout.lines().count(),
                arguments.len() - start.len()
            );
            outcome.stdout
        };
        let real = answers(&prefix.join("bin/node"), &["-e", self.javascript, "--"]);
        let old_bash = old_shell().map(|prefix| prefix.join("bin/bash"));
        for bash in old_bash.into_iter().chain(["bash".into()]) {
            let ours = answers(&bash, &["-c", &self.script(), "bash"]);
            let rows = cases.iter().zip(real.lines().zip(ours.lines()));
            let differences: Vec<_> = rows
                .filter(|(_, (real, ours))| real != ours)
                .map(|(case, (real, ours))| format!("{case:?}\n  real: {real}\n  ours: {ours}"))
                .collect();
            assert!(
                differences.is_empty(),
                "{bash:?}\n{}",
                differences.join("\n")
            );
        }
        let is_match = |line: &&str| !line.is_empty() && !line.ends_with(':');
        let matched = real.lines().filter(is_match).count();
        assert!(matched * 4 > cases.len(), "only {matched} cases match");
    }

    fn script(&self) -> String {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("templates/runtime");
        let read = |file| fs::read_to_string(folder.join(file)).expect("the template exists");
        let runtime: String = self.runtime.iter().map(read).collect();
        format!(
            "set -eu -o pipefail\nwf_warn() {{ :; }}\n{runtime}\n{}",
            self.bash
        )
    }
}
