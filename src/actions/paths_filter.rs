//! `dorny/paths-filter`.

use super::built_in::BuiltIn;
use super::built_in::Input::{Honoured, Irrelevant, Required};

pub const PATHS_FILTER: BuiltIn = BuiltIn {
    names: &["dorny/paths-filter", "step-security/paths-filter"],
    runtime_name: "paths-filter",
    feature: "runtime/actions/paths-filter",
    inputs: &[
        ("base", Honoured),
        ("filters", Required),
        ("initial-fetch-depth", Irrelevant),
        ("list-files", Honoured),
        ("predicate-quantifier", Honoured),
        ("ref", Honoured),
        ("token", Honoured),
        ("working-directory", Honoured),
    ],
    outputs: None,
    older_versions: &[],
};
