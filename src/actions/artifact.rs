//! `actions/upload-artifact` and `actions/download-artifact`.

use super::built_in::Input::{Honoured, Irrelevant, Refused, Required};
use super::built_in::{BuiltIn, OlderVersions};

pub const UPLOAD: BuiltIn = BuiltIn {
    names: &["actions/upload-artifact"],
    runtime_name: "upload-artifact",
    feature: "runtime/actions/upload-artifact",
    inputs: &[
        (
            "archive",
            Refused {
                default: "true",
                reason: "an artifact is always a named folder",
            },
        ),
        ("compression-level", Irrelevant),
        ("if-no-files-found", Honoured),
        ("include-hidden-files", Honoured),
        ("name", Honoured),
        ("overwrite", Honoured),
        ("path", Required),
        ("retention-days", Honoured),
    ],
    outputs: Some(&["artifact-id", "artifact-url"]),
    older_versions: &[
        OlderVersions {
            until: 3,
            input: "append",
            value: "true",
        },
        OlderVersions {
            until: 2,
            input: "include-hidden-files",
            value: "true",
        },
    ],
};

pub const DOWNLOAD: BuiltIn = BuiltIn {
    names: &["actions/download-artifact"],
    runtime_name: "download-artifact",
    feature: "runtime/actions/download-artifact",
    inputs: &[
        ("artifact-ids", Honoured),
        ("digest-mismatch", Irrelevant),
        ("github-token", Irrelevant),
        ("merge-multiple", Honoured),
        ("name", Honoured),
        ("path", Honoured),
        ("pattern", Honoured),
        ("repository", Honoured),
        ("run-id", Honoured),
        (
            "skip-decompress",
            Refused {
                default: "false",
                reason: "artifacts are not kept as archives",
            },
        ),
    ],
    outputs: Some(&["download-path"]),
    older_versions: &[OlderVersions {
        until: 4,
        input: "folder-for-one",
        value: "true",
    }],
};
