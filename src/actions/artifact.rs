//! `actions/upload-artifact` and `actions/download-artifact`.

use super::built_in::Input::{Honoured, Irrelevant, Refused, Required};
use super::built_in::{BuiltIn, sets};
use super::version::{Doubt, FIRST, Older};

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
        Older::Implies {
            versions: FIRST..[4, 0, 0],
            input: "append",
            value: "true",
            doubt: None,
        },
        Older::Lacks {
            versions: FIRST..[4, 2, 0],
            input: "overwrite",
        },
        // Hidden files were left out from 3.2 and from 4.4, which came out together.
        Older::Lacks {
            versions: FIRST..[3, 2, 0],
            input: "include-hidden-files",
        },
        Older::Lacks {
            versions: [4, 0, 0]..[4, 4, 0],
            input: "include-hidden-files",
        },
        Older::Implies {
            versions: FIRST..[3, 2, 0],
            input: "include-hidden-files",
            value: "true",
            doubt: None,
        },
        Older::Implies {
            versions: [4, 0, 0]..[4, 4, 0],
            input: "include-hidden-files",
            value: "true",
            doubt: Some(Doubt {
                matters: |_| true,
                difference: "before v4.4, it uploads hidden files too",
            }),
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
    older_versions: &[
        Older::Lacks {
            versions: FIRST..[4, 1, 0],
            input: "merge-multiple",
        },
        Older::Lacks {
            versions: FIRST..[4, 1, 0],
            input: "pattern",
        },
        Older::Lacks {
            versions: FIRST..[4, 3, 0],
            input: "artifact-ids",
        },
        Older::Implies {
            versions: FIRST..[5, 0, 0],
            input: "folder-for-one",
            value: "true",
            doubt: Some(Doubt {
                matters: |with| !sets(with, "name") && !sets(with, "merge-multiple"),
                difference: "before v5, a lone artifact gets a folder of its own",
            }),
        },
    ],
};
