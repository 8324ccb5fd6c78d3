//! `actions/checkout`.

use super::built_in::BuiltIn;
use super::built_in::Input::{Feature, Honoured, Irrelevant};
use super::version::{FIRST, Older};

/// Without these features, a checkout reads only the repository that the run was started in.
const REF: &str = "runtime/actions/checkout/ref";
const REMOTE: &str = "runtime/actions/checkout/remote";
const SUBMODULES: &str = "runtime/actions/checkout/submodules";

pub const CHECKOUT: BuiltIn = BuiltIn {
    names: &["actions/checkout"],
    runtime_name: "checkout",
    feature: "runtime/actions/checkout/main",
    inputs: &[
        // The built-in refuses no pull request.
        ("allow-unsafe-pr-checkout", Irrelevant),
        ("clean", Honoured),
        ("fetch-depth", Honoured),
        ("fetch-tags", Honoured),
        // A partial clone only saves time: it fetches what is missing on demand.
        ("filter", Irrelevant),
        ("github-server-url", Feature(REMOTE)),
        ("lfs", Feature("runtime/actions/checkout/lfs")),
        ("path", Honoured),
        ("persist-credentials", Honoured),
        ("ref", Feature(REF)),
        ("repository", Feature(REMOTE)),
        // The files belong to the user who runs the steps.
        ("set-safe-directory", Irrelevant),
        ("show-progress", Irrelevant),
        (
            "sparse-checkout",
            Feature("runtime/actions/checkout/sparse"),
        ),
        ("sparse-checkout-cone-mode", Honoured),
        ("ssh-key", Feature(REMOTE)),
        ("ssh-known-hosts", Honoured),
        ("ssh-strict", Honoured),
        ("ssh-user", Honoured),
        ("submodules", Feature(SUBMODULES)),
        ("token", Honoured),
    ],
    outputs: Some(&["commit", "ref"]),
    older_versions: &[
        Older::Implies {
            versions: FIRST..[2, 0, 0],
            input: "fetch-depth",
            value: "0",
            doubt: None,
        },
        Older::Lacks {
            versions: FIRST..[3, 5, 3],
            input: "sparse-checkout",
        },
        Older::Lacks {
            versions: FIRST..[3, 6, 0],
            input: "fetch-tags",
        },
    ],
};

/// Whether a step with these features may read another repository, and so the config's mirrors.
pub fn reads_mirrors(features: &[&str]) -> bool {
    features.contains(&REMOTE) || features.contains(&SUBMODULES)
}
