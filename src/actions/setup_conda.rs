//! `conda-incubator/setup-miniconda` and `mamba-org/setup-micromamba`.

use super::built_in::BuiltIn;
use super::built_in::Input::{self, Honoured, Ignored, Irrelevant};

const NOT_INSTALLED: Input = Ignored("the cluster's own conda, mamba or micromamba is used");

pub const MINICONDA: BuiltIn = BuiltIn {
    names: &["conda-incubator/setup-miniconda"],
    runtime_name: "setup-miniconda",
    feature: "runtime/actions/setup/miniconda",
    inputs: &[
        ("activate-environment", Honoured),
        ("add-anaconda-token", Irrelevant),
        ("add-pip-as-python-dependency", Honoured),
        ("allow-softlinks", Honoured),
        ("architecture", Honoured),
        ("auto-activate", Honoured),
        ("auto-activate-base", Honoured),
        ("auto-update-conda", Irrelevant),
        ("channel-alias", Honoured),
        ("channel-priority", Honoured),
        ("channels", Honoured),
        ("clean-patched-environment-file", Irrelevant),
        ("conda-build-version", Honoured),
        (
            "conda-remove-defaults",
            Ignored("the cluster's own channels stay"),
        ),
        ("conda-solver", Irrelevant),
        ("conda-version", NOT_INSTALLED),
        ("condarc-file", Honoured),
        ("environment-file", Honoured),
        ("installation-dir", NOT_INSTALLED),
        ("installer-url", NOT_INSTALLED),
        // `mamba` is there in any case, and which installer brought conda makes no difference.
        ("mamba-version", Irrelevant),
        ("miniconda-version", Irrelevant),
        ("miniforge-variant", Honoured),
        ("miniforge-version", Honoured),
        ("pkgs-dirs", Honoured),
        ("python-version", Honoured),
        ("remove-profiles", Irrelevant),
        ("run-init", Irrelevant),
        ("run-post", Irrelevant),
        ("show-channel-urls", Irrelevant),
        ("use-mamba", Irrelevant),
        // Workflows set it for the sake of GitHub's cache.
        ("use-only-tar-bz2", Irrelevant),
    ],
    outputs: Some(&[
        "environment-file",
        "environment-file-content",
        "environment-file-was-patched",
    ]),
    older_versions: &[],
};

pub const MICROMAMBA: BuiltIn = BuiltIn {
    names: &["mamba-org/setup-micromamba"],
    runtime_name: "setup-micromamba",
    feature: "runtime/actions/setup/micromamba",
    inputs: &[
        // The package cache is on the user's disk, and lasts.
        ("cache-downloads", Irrelevant),
        ("cache-downloads-key", Irrelevant),
        ("cache-environment", Irrelevant),
        ("cache-environment-key", Irrelevant),
        ("condarc", Honoured),
        ("condarc-file", Honoured),
        ("create-args", Honoured),
        ("download-micromamba", Irrelevant),
        ("environment-file", Honoured),
        ("environment-name", Honoured),
        ("generate-run-shell", Irrelevant),
        ("init-shell", Honoured),
        ("log-level", Irrelevant),
        ("micromamba-binary-path", NOT_INSTALLED),
        ("micromamba-root-path", NOT_INSTALLED),
        ("micromamba-url", NOT_INSTALLED),
        ("micromamba-version", NOT_INSTALLED),
        ("post-cleanup", Irrelevant),
    ],
    outputs: Some(&["environment-path"]),
    older_versions: &[],
};

/// Whether later steps may activate environments that this action made.
pub fn makes_conda_environments(action: &BuiltIn) -> bool {
    [MINICONDA.names, MICROMAMBA.names].contains(&action.names)
}
