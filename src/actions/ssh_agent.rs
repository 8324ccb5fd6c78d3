//! `webfactory/ssh-agent`.

use super::built_in::BuiltIn;
use super::built_in::Input::{Irrelevant, Required};

pub const SSH_AGENT: BuiltIn = BuiltIn {
    names: &["webfactory/ssh-agent"],
    runtime_name: "ssh-agent",
    feature: "runtime/actions/ssh-agent",
    inputs: &[
        ("log-public-key", Irrelevant),
        ("ssh-private-key", Required),
    ],
    outputs: Some(&[]),
    older_versions: &[],
};
