//! `re-actors/alls-green`.

use super::built_in::BuiltIn;
use super::built_in::Input::{Honoured, Required};

pub const ALLS_GREEN: BuiltIn = BuiltIn {
    names: &["re-actors/alls-green"],
    runtime_name: "alls-green",
    feature: "runtime/actions/alls-green",
    inputs: &[
        ("allowed-failures", Honoured),
        ("allowed-skips", Honoured),
        ("jobs", Required),
    ],
    outputs: Some(&["failure", "result", "success"]),
    older_versions: &[],
};
