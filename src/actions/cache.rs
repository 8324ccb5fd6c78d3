//! `actions/cache`, and its halves `restore` and `save`.

use super::built_in::BuiltIn;
use super::built_in::Input::{Honoured, Irrelevant, Required};
use super::version::{FIRST, Older};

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
    older_versions: &[
        Older::Lacks {
            versions: FIRST..[3, 2, 4],
            input: "fail-on-cache-miss",
        },
        Older::Lacks {
            versions: FIRST..[3, 3, 0],
            input: "lookup-only",
        },
        Older::Implies {
            versions: [4, 1, 0]..[4, 1, 1],
            input: "hit-on-miss",
            value: "false",
            doubt: None,
        },
    ],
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
        // Without these, the step only warns.
        ("key", Honoured),
        ("path", Honoured),
        ("upload-chunk-size", Irrelevant),
    ],
    outputs: Some(&[]),
    older_versions: &[],
};
