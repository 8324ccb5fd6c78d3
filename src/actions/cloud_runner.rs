//! Actions that rent a machine as a runner. Slurm finds the machine instead, so the label that they
//! give to later jobs is the type that was asked for, which sizes those jobs.

use super::built_in::BuiltIn;
use super::built_in::Input::{self, Honoured, Ignored, Irrelevant};

/// The inputs by which such an action describes its machine.
pub struct Rental {
    pub machine_type: &'static [&'static str],
    /// A container's image, in which the runner starts.
    pub image: &'static [&'static str],
}

impl Rental {
    pub fn of(action: &BuiltIn) -> Option<&'static Self> {
        (action.feature == EC2.feature).then_some(&Self {
            machine_type: &["ec2-instance-type", "machine_type"],
            image: &["mlp-image", "image"],
        })
    }
}

const DISK_IMAGE: Input =
    Ignored("no machine is started, so later jobs have the cluster's software");

pub const EC2: BuiltIn = BuiltIn {
    names: &["machulav/ec2-github-runner"],
    runtime_name: "ec2-runner",
    feature: "runtime/actions/cloud-runner",
    inputs: &[
        ("aws-resource-tags", Irrelevant),
        ("ec2-image-id", DISK_IMAGE),
        ("ec2-instance-id", Irrelevant),
        ("ec2-instance-type", Honoured),
        ("github-token", Irrelevant),
        ("iam-role-name", Ignored("a job has no role in the cloud")),
        ("label", Irrelevant),
        ("mode", Irrelevant),
        ("runner-home-dir", Irrelevant),
        ("security-group-id", Irrelevant),
        ("subnet-id", Irrelevant),
    ],
    outputs: Some(&["ec2-instance-id", "label"]),
    older_versions: &[],
};

pub const GCE: BuiltIn = BuiltIn {
    names: &["related-sciences/gce-github-runner"],
    runtime_name: "gce-runner",
    inputs: &[
        ("command", Irrelevant),
        ("disk_size", Irrelevant),
        ("machine_type", Honoured),
        ("machine_zone", Irrelevant),
        ("project_id", Irrelevant),
        ("runner_ver", Irrelevant),
        ("service_account_key", Irrelevant),
        ("shutdown_timeout", Irrelevant),
        ("token", Irrelevant),
    ],
    outputs: Some(&["label"]),
    ..EC2
};

/// The service behind `faas-url` chooses the machine, so there is no type to give as the label.
pub const VOLCENGINE: BuiltIn = BuiltIn {
    names: &["volcengine/vemlp-github-runner"],
    runtime_name: "untyped-runner",
    inputs: &[
        (
            "faas-url",
            Ignored(
                "no machine is rented and `runner-label` is empty; a job that runs on it \
                 needs a label after `||`, which gives its size",
            ),
        ),
        ("image", Honoured),
        ("mlp-image", Honoured),
        ("mlp-task-id", Irrelevant),
        ("mode", Irrelevant),
        ("task-id", Irrelevant),
    ],
    outputs: Some(&["mlp-task-id", "runner-label", "task-id"]),
    ..EC2
};
