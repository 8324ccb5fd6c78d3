//! The actions of pytorch/test-infra. The built-in workflows use `setup-linux` too.

use super::built_in::BuiltIn;
use super::built_in::Input::{Honoured, Ignored, Irrelevant};
use super::setup_python::UV;

pub const SETUP_LINUX: BuiltIn = BuiltIn {
    names: &["pytorch/test-infra/.github/actions/setup-linux"],
    runtime_name: "setup-linux",
    feature: "runtime/actions/setup-linux",
    inputs: &[("secrets", Honoured)],
    outputs: Some(&[]),
    older_versions: &[],
};

pub const SETUP_MINICONDA: BuiltIn = BuiltIn {
    names: &["pytorch/test-infra/.github/actions/setup-miniconda"],
    runtime_name: "setup-conda-run",
    feature: "runtime/actions/setup/conda-run",
    inputs: &[
        ("default-packages", Honoured),
        ("environment-file", Honoured),
        ("miniconda-version", Irrelevant),
        ("pip-requirements-file", Honoured),
        ("python-version", Honoured),
    ],
    ..SETUP_LINUX
};

pub const SETUP_NVIDIA: BuiltIn = BuiltIn {
    names: &["pytorch/test-infra/.github/actions/setup-nvidia"],
    runtime_name: "setup-nvidia",
    feature: "runtime/actions/setup-nvidia",
    inputs: &[("driver-version", Ignored("the node's own driver is used"))],
    outputs: Some(&["has-nvidia"]),
    ..SETUP_LINUX
};

pub const SETUP_UV: BuiltIn = BuiltIn {
    names: &["pytorch/test-infra/.github/actions/setup-uv"],
    older_versions: &[],
    ..UV
};
