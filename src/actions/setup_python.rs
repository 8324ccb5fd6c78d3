//! `actions/setup-python` and `astral-sh/setup-uv`.
//!
//! Their caches need no saving: pip's and uv's own are on the user's disk, and last.

use super::built_in::Input::{Honoured, Ignored, Irrelevant, Refused};
use super::built_in::{BuiltIn, sets};
use super::version::{Doubt, FIRST, Older};

pub const PYTHON: BuiltIn = BuiltIn {
    names: &["actions/setup-python"],
    runtime_name: "setup-python",
    feature: "runtime/actions/setup/python",
    inputs: &[
        ("allow-prereleases", Irrelevant),
        ("architecture", Honoured),
        ("cache", Honoured),
        ("cache-dependency-path", Irrelevant),
        (
            "check-latest",
            Ignored("the newest matching Python that the cluster has is used"),
        ),
        (
            "freethreaded",
            Refused {
                default: "false",
                reason: "a free-threaded Python is asked for by its version, such as `3.13t`",
            },
        ),
        ("pip-install", Honoured),
        ("pip-version", Honoured),
        ("python-version", Honoured),
        ("python-version-file", Honoured),
        ("token", Irrelevant),
        ("update-environment", Honoured),
    ],
    outputs: Some(&["cache-hit", "python-path", "python-version"]),
    older_versions: &[],
};

pub const UV: BuiltIn = BuiltIn {
    names: &["astral-sh/setup-uv"],
    runtime_name: "setup-uv",
    feature: "runtime/actions/setup/uv",
    inputs: &[
        ("activate-environment", Honoured),
        ("add-problem-matchers", Irrelevant),
        ("cache-dependency-glob", Irrelevant),
        ("cache-local-path", Honoured),
        ("cache-python", Irrelevant),
        ("cache-suffix", Irrelevant),
        ("checksum", Ignored("uv does not come from its releases")),
        ("download-from-astral-mirror", Irrelevant),
        ("enable-cache", Irrelevant),
        ("github-token", Irrelevant),
        ("ignore-empty-workdir", Irrelevant),
        ("ignore-nothing-to-cache", Irrelevant),
        (
            "manifest-file",
            Ignored("uv does not come from its releases"),
        ),
        ("no-project", Honoured),
        ("prune-cache", Irrelevant),
        ("python-arch", Honoured),
        ("python-version", Honoured),
        ("quiet", Irrelevant),
        (
            "resolution-strategy",
            Ignored("any uv in the range is used"),
        ),
        ("restore-cache", Irrelevant),
        ("save-cache", Irrelevant),
        ("tool-bin-dir", Honoured),
        ("tool-dir", Honoured),
        ("venv-path", Honoured),
        ("version", Honoured),
        ("version-file", Honoured),
        ("working-directory", Honoured),
    ],
    outputs: Some(&[
        "cache-hit",
        "python-cache-hit",
        "python-version",
        "uv-path",
        "uv-version",
        "uvx-path",
        "venv",
    ]),
    older_versions: &[
        Older::Lacks {
            versions: FIRST..[6, 0, 0],
            input: "activate-environment",
        },
        Older::Implies {
            versions: [5, 0, 0]..[6, 0, 0],
            input: "activate-for-python",
            value: "true",
            doubt: Some(Doubt {
                matters: |with| sets(with, "python-version") && !sets(with, "activate-environment"),
                difference: "in v5, `python-version` also activates a virtual environment",
            }),
        },
    ],
};
