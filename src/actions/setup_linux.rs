//! pytorch/test-infra's `setup-linux`, which the built-in workflows use too.

use super::built_in::BuiltIn;
use super::built_in::Input::Honoured;

pub const SETUP_LINUX: BuiltIn = BuiltIn {
    names: &["pytorch/test-infra/.github/actions/setup-linux"],
    runtime_name: "setup-linux",
    feature: "runtime/actions/setup-linux",
    inputs: &[("secrets", Honoured)],
    outputs: Some(&[]),
    older_versions: &[],
};
