//! Every key of the config. Checking and the JSON Schema both read this table.

use super::format::Format;

pub struct Key {
    pub name: &'static str,
    pub shape: Shape,
    pub about: &'static str,
}

pub enum Shape {
    Bool,
    Count {
        min: u32,
    },
    Text(Format),
    Choice(&'static [&'static str]),
    List(&'static Shape),
    /// Known keys, in groups so that tables can share some.
    Table(&'static [&'static [Key]]),
    /// Keys of the user's choosing.
    Map(Format, &'static Shape),
    /// The first of these that has the value's TOML type.
    Either(&'static [Shape]),
}

const fn key(name: &'static str, shape: Shape, about: &'static str) -> Key {
    Key { name, shape, about }
}

pub const CONFIG: Shape = Shape::Table(&[&[
    key(
        "workflows",
        Shape::List(&Shape::Text(Format::Line)),
        "The workflows to build: file names in .github/workflows, or paths.",
    ),
    key(
        "version",
        Shape::Text(Format::Word),
        "The only release of wf2slurm that may write the output, such as 0.1.0.",
    ),
    key(
        "state",
        Shape::Text(Format::Folder),
        "The folder that holds runs. All nodes must share it.",
    ),
    key(
        "share-with",
        Shape::Text(Format::Line),
        "A Unix group whose members may read the results and logs of each other's runs.",
    ),
    key(
        "keep-sudo",
        Shape::Bool,
        "Call the real sudo, instead of running its command unprivileged.",
    ),
    key(
        "keep-wrappers",
        Shape::Bool,
        "Keep a site's submit wrapper, instead of starting its command on each node.",
    ),
    key(
        "gpu-flag",
        Shape::Choice(&["gres", "gpus-per-node"]),
        "The sbatch flag by which headers ask for GPUs.",
    ),
    key(
        "shared-runtime",
        Shape::Bool,
        "Write the runtime once, instead of into every script.",
    ),
    key(
        "accept",
        Shape::List(&Shape::Text(Format::Code)),
        "Codes of warnings that should no longer be shown.",
    ),
    key(
        "defaults",
        Shape::Table(&[SETTINGS, &[GPU_DEFAULTS]]),
        "Settings for every job.",
    ),
    key(
        "labels",
        Shape::Map(Format::Name, &Shape::Table(&[SETTINGS, &[SKIP]])),
        "Settings for the jobs with a runs-on label.",
    ),
    key(
        "jobs",
        Shape::Map(
            Format::Job,
            &Shape::Table(&[SETTINGS, &[EACH_NODE, SKIP, SKIP_LEGS, SKIP_STEPS]]),
        ),
        "Settings for one job, named WORKFLOW/JOB.",
    ),
    key(
        "vars",
        Shape::Map(Format::ContextKey, &Shape::Text(Format::Text)),
        "The `vars` context. A value that is given to make wins.",
    ),
    key(
        "container",
        Shape::Table(&[CONTAINER]),
        "How jobs with a container run.",
    ),
    key(
        "github",
        Shape::Table(&[GITHUB]),
        "How `wf2slurm poll` reaches GitHub, and what it may start.",
    ),
    key(
        "images",
        Shape::Map(Format::Line, &Shape::Text(Format::Line)),
        "For an image as a workflow names it, a file on the cluster or another source.",
    ),
    key(
        "repositories",
        Shape::Map(Format::Repository, &Shape::Text(Format::Line)),
        "For OWNER/NAME, a mirror that the nodes can reach.",
    ),
    key(
        "actions",
        Shape::Map(Format::Name, &ACTION),
        "What stands in for an action or a workflow of another repository.",
    ),
]]);

const GITHUB: &[Key] = &[
    key(
        "api",
        Shape::Text(Format::Word),
        "The address of the REST API. By default it follows from the remote origin.",
    ),
    key(
        "repository",
        Shape::Text(Format::Repository),
        "OWNER/NAME. By default it follows from the remote origin.",
    ),
    key(
        "token-file",
        Shape::Text(Format::Folder),
        "A file that holds the token. Without it, GITHUB_TOKEN does.",
    ),
    key(
        "secrets",
        Shape::Text(Format::Folder),
        "A SECRETS file for the runs. Forks do not get it.",
    ),
    key(
        "forks",
        Shape::Bool,
        "Run a fork's pull request if its author may write, or once such a person approves it.",
    ),
    key(
        "schedules",
        Shape::Bool,
        "Also start the default branch's schedules as they fall due.",
    ),
    key(
        "comment",
        Shape::Bool,
        "Keep one comment on each pull request, with its legs and the end of a failed step's log.",
    ),
];

const SETTINGS: &[Key] = &[
    key(
        "partition",
        Shape::Text(Format::Word),
        "The Slurm partition.",
    ),
    key(
        "account",
        Shape::Text(Format::Word),
        "The account to charge.",
    ),
    key("qos", Shape::Text(Format::Word), "The quality of service."),
    key(
        "constraint",
        Shape::Text(Format::Word),
        "Features that the nodes must have.",
    ),
    key("nodes", Shape::Count { min: 1 }, "The number of nodes."),
    key("gpus", Shape::Count { min: 0 }, "GPUs per node."),
    key("cpus", Shape::Count { min: 1 }, "CPUs per node."),
    key(
        "gres",
        Shape::Text(Format::Gres),
        "What --gres asks for, without the count, such as gpu:a100 or npu.",
    ),
    key(
        "mem",
        Shape::Text(Format::Memory),
        "Memory per node, such as 64G.",
    ),
    key(
        "time",
        Shape::Either(&[Shape::Count { min: 1 }, Shape::Text(Format::Time)]),
        "Slurm's time limit: minutes, or text such as 1:30:00.",
    ),
    key(
        "retries",
        Shape::Count { min: 0 },
        "How often a leg starts again after it was preempted or lost a node.",
    ),
    key(
        "sbatch",
        Shape::List(&Shape::Text(Format::Flag)),
        "More flags for the header, each --name or --name=value.",
    ),
    key(
        "modules",
        Shape::List(&Shape::Text(Format::Word)),
        "Environment modules to load before the first step.",
    ),
    key(
        "conda",
        Shape::Text(Format::Line),
        "A conda environment to activate, by name or by prefix.",
    ),
    key(
        "home",
        Shape::Choice(&["user", "private"]),
        "Whether steps get your home, or a lasting one of their own in the state folder.",
    ),
    key(
        "env",
        Shape::Map(Format::Variable, &Shape::Text(Format::Text)),
        "Variables for every step. The workflow's own win.",
    ),
    key(
        "setup",
        Shape::Text(Format::Text),
        "Bash to run before the first step.",
    ),
    key(
        "offline",
        Shape::Bool,
        "Install only what `make pull` has fetched, for nodes without internet.",
    ),
    key(
        "pull",
        Shape::Text(Format::Text),
        "Bash that `make pull` runs on the login node, for models and data.",
    ),
];

const GPU_DEFAULTS: Key = key(
    "gpu",
    Shape::Table(&[SETTINGS]),
    "Settings for the jobs that end up with GPUs.",
);

const SKIP: Key = key(
    "skip",
    Shape::Bool,
    "Leave the job out. The jobs that need it still run.",
);

const SKIP_LEGS: Key = key(
    "skip-legs",
    Shape::List(&Shape::Text(Format::Line)),
    "Legs to leave out, named as their scripts are, without .sbatch.",
);

const SKIP_STEPS: Key = key(
    "skip-steps",
    Shape::List(&Shape::Text(Format::Line)),
    "Names or ids of steps to leave out. The steps after them still run.",
);

const EACH_NODE: Key = key(
    "each-node",
    Shape::List(&Shape::Text(Format::Line)),
    "Names of steps to run once on each node.",
);

const CONTAINER: &[Key] = &[
    key(
        "runtime",
        Shape::Choice(&["apptainer", "singularity", "pyxis"]),
        "The program that starts containers.",
    ),
    key(
        "root",
        Shape::Choice(&["sandbox", "overlay", "read-only"]),
        "How the image's files become writable.",
    ),
    key(
        "cache",
        Shape::Text(Format::Folder),
        "Where pulled images are kept.",
    ),
    key(
        "scratch",
        Shape::Text(Format::Folder),
        "Where a leg's writable root is made.",
    ),
    key(
        "mounts",
        Shape::Map(Format::Line, &Shape::Text(Format::Folder)),
        "For a volume's source as a workflow names it, the folder on the cluster.",
    ),
];

const ACTION: Shape = Shape::Either(&[
    Shape::Choice(&["skip"]),
    Shape::Table(&[&[
        key(
            "run",
            Shape::Text(Format::Text),
            "Bash to run in its place.",
        ),
        key(
            "path",
            Shape::Text(Format::InRepository),
            "A copy of it in this repository.",
        ),
    ]]),
]);
