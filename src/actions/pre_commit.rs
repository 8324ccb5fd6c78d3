//! `pre-commit/action`.

use super::built_in::BuiltIn;
use super::built_in::Input::{Honoured, Irrelevant};

pub const PRE_COMMIT: BuiltIn = BuiltIn {
    names: &["pre-commit/action"],
    runtime_name: "pre-commit",
    feature: "runtime/actions/pre-commit",
    inputs: &[("extra_args", Honoured), ("token", Irrelevant)],
    outputs: Some(&[]),
    older_versions: &[],
};
