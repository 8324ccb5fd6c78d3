mod commands;
mod places;
mod quoting;

use std::io::Write;
use std::process::{Command, Stdio};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::Script;
use crate::expr::Template;

/// `§` is short for an expression.
fn script(text: &str) -> Script {
    Script::parse(&Template::parse(&text.replace('§', "${{ env.X }}")).unwrap())
}

/// Checks a property on the same cases in every run.
fn for_all<S: Strategy>(cases: u32, values: S, check: impl Fn(S::Value)) {
    let config = Config {
        cases,
        failure_persistence: None,
        ..Config::default()
    };
    let random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let result = TestRunner::new_with_rng(config, random).run(&values, |value| {
        check(value);
        Ok(())
    });
    if let Err(failure) = result {
        panic!("{failure}");
    }
}

/// Text joined from up to `most` of the pieces.
fn joined(pieces: &'static [&'static str], most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(pieces), 0..=most).prop_map(|text| text.concat())
}

/// Runs a script in an empty folder. Returns what it printed, and whether it made the file `ran`.
fn bash(text: &str, value: &str) -> (String, bool) {
    let folder = tempfile::tempdir().unwrap();
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(text.as_bytes()).unwrap();
    let output = Command::new("bash")
        .arg(file.path())
        .current_dir(&folder)
        .env("VALUE", value)
        .stdin(Stdio::null())
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    (printed, folder.path().join("ran").exists())
}
