//! Actions that download a tool. The site provides it instead, and the step checks its version.

use super::built_in::BuiltIn;
use super::built_in::Input::{self, Honoured, Ignored, Irrelevant};

const VERSION_FILE: Input = Ignored("the job uses the site's version, whatever the file says");
const REGISTRY: Input = Ignored("nothing is set up for publishing packages");

pub const NODE: BuiltIn = BuiltIn {
    names: &["actions/setup-node"],
    runtime_name: "setup-node",
    feature: "runtime/actions/site-tool",
    inputs: &[
        ("architecture", Irrelevant),
        ("cache", Irrelevant),
        ("cache-dependency-path", Irrelevant),
        ("check-latest", Irrelevant),
        ("node-version", Honoured),
        ("node-version-file", VERSION_FILE),
        ("package-manager-cache", Irrelevant),
        ("registry-url", REGISTRY),
        ("token", Irrelevant),
    ],
    outputs: Some(&["node-version"]),
    older_versions: &[],
};

pub const GO: BuiltIn = BuiltIn {
    names: &["actions/setup-go"],
    runtime_name: "setup-go",
    inputs: &[
        ("architecture", Irrelevant),
        ("cache", Irrelevant),
        ("cache-dependency-path", Irrelevant),
        ("check-latest", Irrelevant),
        ("go-version", Honoured),
        ("go-version-file", VERSION_FILE),
        ("token", Irrelevant),
    ],
    outputs: Some(&["go-version"]),
    ..NODE
};

pub const JAVA: BuiltIn = BuiltIn {
    names: &["actions/setup-java"],
    runtime_name: "setup-java",
    inputs: &[
        ("architecture", Irrelevant),
        ("cache", Irrelevant),
        ("check-latest", Irrelevant),
        ("distribution", Irrelevant),
        ("java-version", Honoured),
        ("java-version-file", VERSION_FILE),
        ("server-id", REGISTRY),
    ],
    outputs: Some(&[]),
    ..NODE
};

pub const CMAKE: BuiltIn = BuiltIn {
    names: &["jwlawson/actions-setup-cmake"],
    runtime_name: "setup-cmake",
    inputs: &[
        ("cmake-version", Honoured),
        ("github-api-token", Irrelevant),
    ],
    outputs: Some(&[]),
    ..NODE
};

pub const NINJA: BuiltIn = BuiltIn {
    names: &["seanmiddleditch/gha-setup-ninja"],
    runtime_name: "setup-ninja",
    inputs: &[("version", Honoured)],
    outputs: Some(&[]),
    ..NODE
};

pub const CMAKE_AND_NINJA: BuiltIn = BuiltIn {
    names: &["lukka/get-cmake"],
    runtime_name: "get-cmake",
    inputs: &[
        ("cmakeVersion", Honoured),
        ("ninjaVersion", Honoured),
        ("useCloudCache", Irrelevant),
        ("useLocalCache", Irrelevant),
    ],
    outputs: Some(&[]),
    ..NODE
};

pub const MPI: BuiltIn = BuiltIn {
    names: &["mpi4py/setup-mpi"],
    runtime_name: "setup-mpi",
    inputs: &[("mpi", Honoured)],
    outputs: Some(&["mpi"]),
    ..NODE
};

pub const SCCACHE: BuiltIn = BuiltIn {
    names: &["mozilla-actions/sccache-action"],
    runtime_name: "sccache",
    inputs: &[
        ("disable_annotations", Irrelevant),
        ("token", Irrelevant),
        ("version", Honoured),
    ],
    outputs: Some(&[]),
    ..NODE
};

pub const CCACHE: BuiltIn = BuiltIn {
    names: &["hendrikmuhs/ccache-action"],
    runtime_name: "ccache",
    // The cache is the user's own, and lasts.
    inputs: &[
        ("append-timestamp", Irrelevant),
        ("key", Irrelevant),
        ("max-size", Irrelevant),
        ("restore", Irrelevant),
        ("restore-keys", Irrelevant),
        ("save", Irrelevant),
        ("variant", Honoured),
        ("verbose", Irrelevant),
    ],
    outputs: Some(&[]),
    ..NODE
};

pub const CUDA: BuiltIn = BuiltIn {
    names: &["jimver/cuda-toolkit"],
    runtime_name: "cuda-toolkit",
    inputs: &[
        ("cuda", Honoured),
        ("linux-local-args", Irrelevant),
        ("log-file-suffix", Irrelevant),
        ("method", Irrelevant),
        ("non-cuda-sub-packages", Irrelevant),
        ("sub-packages", Irrelevant),
        ("use-github-cache", Irrelevant),
        ("use-local-cache", Irrelevant),
    ],
    outputs: Some(&["CUDA_PATH", "cuda"]),
    ..NODE
};
