//! `actions/cache`, and its halves `restore` and `save`.

use super::built_in::BuiltIn;
use super::built_in::Input::{Honoured, Irrelevant, Required};

pub const CACHE: BuiltIn = BuiltIn {
    names: &["actions/cache"],
    runtime_name: "cache",
    feature: "runtime/actions/cache/main",
    inputs: &[
        ("enableCrossOsArchive", Irrelevant),
        ("fail-on-cache-miss", Honoured),
        ("key", Required),
        ("lookup-only", Honoured),
        ("path", Required),
        ("restore-keys", Honoured),
        // It has no effect on GitHub either.
        ("save-always", Irrelevant),
        ("upload-chunk-size", Irrelevant),
    ],
    outputs: Some(&["cache-hit"]),
    older_versions: &[],
};

pub const RESTORE: BuiltIn = BuiltIn {
    names: &["actions/cache/restore"],
    runtime_name: "cache-restore",
    feature: "runtime/actions/cache/restore",
    outputs: Some(&["cache-hit", "cache-matched-key", "cache-primary-key"]),
    ..CACHE
};

pub const SAVE: BuiltIn = BuiltIn {
    names: &["actions/cache/save"],
    runtime_name: "cache-save",
    feature: "runtime/actions/cache/save",
    inputs: &[
        ("enableCrossOsArchive", Irrelevant),
        ("key", Required),
        ("path", Required),
        ("upload-chunk-size", Irrelevant),
    ],
    outputs: Some(&[]),
    ..CACHE
};
