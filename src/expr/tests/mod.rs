//! Tests of both evaluators, and what the matrix tests share with them.

pub mod awk;
mod conformance;
mod folding;
mod hash_files;
mod properties;
mod protocol;
mod syntax;

use proptest::test_runner::{Config, RngSeed};

use super::{Object, Value};

/// The same cases on every run. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` search further.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

fn object(json: &str) -> Object {
    match Value::from_json(json) {
        Some(Value::Object(object)) => object,
        _ => panic!("not an object: {json}"),
    }
}
