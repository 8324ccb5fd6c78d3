//! The shell functions that a plan calls. No other Rust spells their names.

use super::features::CORE;

/// Where a function is defined for those who call it.
#[derive(Clone, Copy)]
enum Home {
    /// In this feature of a script.
    Script(&'static str),
    /// In that feature and also in the driver, which reads the call without starting the script.
    Both(&'static str),
    Driver,
}

macro_rules! functions {
    ($($function:ident = $name:literal in $home:expr,)*) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub enum Function {
            /// Bash's `:`, as a body cannot be empty.
            #[default]
            Nothing,
            $($function,)*
        }

        /// In the order of [`Function`].
        const FUNCTIONS: &[(&str, Home)] = {
            use Home::*;
            &[(":", Driver), $(($name, $home),)*]
        };
    };
}

functions! {
    // The rows of `jobs.sh`.
    FormatRow = "format" in Driver,
    WorkflowRow = "workflow" in Driver,
    ConfigRow = "config" in Driver,
    StateRow = "state" in Driver,
    ShareRow = "share_with" in Driver,
    VarRow = "var" in Driver,
    EventRow = "event" in Driver,
    ScheduleRow = "schedule" in Driver,
    InputRow = "input" in Driver,
    ConcurrencyRow = "concurrency" in Driver,
    JobRow = "job" in Driver,
    LegRow = "leg" in Driver,

    // A leg's `about`.
    Workflow = "wf_workflow" in Both(CORE),
    State = "wf_state" in Both(CORE),
    NeedsARun = "wf_needs_a_run" in Both(CORE),
    Var = "wf_var" in Both("runtime/vars"),
    Input = "wf_input" in Both("runtime/inputs"),
    Job = "wf_job" in Both(CORE),
    Needs = "wf_needs" in Both(CORE),
    With = "wf_with" in Both("runtime/call"),
    Secret = "wf_secret" in Both("runtime/call"),
    Call = "wf_call" in Both("runtime/call"),
    If = "wf_if" in Both("runtime/terms"),
    IfSees = "wf_if_sees" in Both("runtime/terms"),
    Matrix = "wf_matrix" in Both("runtime/terms"),
    FailFast = "wf_fail_fast" in Both("runtime/terms"),
    MaxParallel = "wf_max_parallel" in Both("runtime/terms"),
    Concurrency = "wf_concurrency" in Both("runtime/terms"),
    RunsOn = "wf_runs_on" in Both("runtime/terms"),
    Label = "wf_label" in Both("runtime/terms"),
    OtherLabel = "wf_other_label" in Both("runtime/terms"),
    LeftOutLabel = "wf_left_out_label" in Both("runtime/terms"),
    Sbatch = "wf_sbatch" in Both("runtime/terms"),

    // What a leg's `job` does before its steps.
    PassSecrets = "wf_pass_secrets" in Script("runtime/call"),
    DefinedIn = "wf_defined_in" in Script("runtime/job-context"),
    Timeout = "wf_timeout" in Script(CORE),
    ContinueOnError = "wf_continue_on_error" in Script(CORE),
    Modules = "wf_modules" in Script("runtime/modules"),
    PrivateHome = "wf_private_home" in Script("runtime/account/home"),
    CheckPython = "wf_check_python_is_read_only" in Script("runtime/account/home"),
    SiteEnv = "wf_site_env" in Script(CORE),
    Setup = "wf_setup" in Script(CORE),
    Conda = "wf_conda" in Script("runtime/conda"),
    Offline = "wf_offline" in Script("runtime/offline/main"),
    Srun = "wf_srun" in Script("runtime/launch/srun"),
    EachNode = "wf_each_node" in Script("runtime/launch/each-node"),
    Sudo = "wf_sudo" in Script("runtime/launch/sudo"),
    Mirror = "wf_mirror" in Script("runtime/actions/checkout/mirrors"),
    Env = "wf_env" in Script(CORE),
    ContainerRuntime = "wf_container_runtime" in Script("runtime/container/config"),
    ContainerRoot = "wf_container_root" in Script("runtime/container/config"),
    ContainerScratch = "wf_container_scratch" in Script("runtime/container/config"),
    ImageCache = "wf_image_cache" in Script("runtime/container/config"),
    ImageSource = "wf_image_source" in Script("runtime/container/config"),
    MountSource = "wf_mount_source" in Script("runtime/container/config"),
    Container = "wf_container" in Script("runtime/container/job"),
    OwnGitSettings = "wf_own_git_settings" in Script("runtime/account/git"),
    OwnPipSettings = "wf_own_pip_settings" in Script("runtime/account/pip"),

    // Its steps and outputs.
    Step = "wf_step" in Script(CORE),
    Uses = "wf_uses" in Script("runtime/uses"),
    Composite = "wf_composite" in Script("runtime/composite"),
    EndComposite = "wf_end_composite" in Script("runtime/composite"),
    Node = "wf_node" in Script("runtime/node"),
    LeftOut = "wf_left_out" in Script(CORE),
    WhenPulling = "wf_when_pulling" in Script("runtime/offline/pull/main"),
    Output = "wf_output" in Script(CORE),
    CallOutput = "wf_call_output" in Driver,
}

impl Function {
    pub fn name(self) -> &'static str {
        FUNCTIONS[self as usize].0
    }

    /// The feature that a script needs to call it.
    pub fn feature(self) -> Option<&'static str> {
        match FUNCTIONS[self as usize].1 {
            Home::Script(feature) | Home::Both(feature) => Some(feature),
            Home::Driver => None,
        }
    }
}

#[test]
fn each_function_is_defined_where_it_is_said_to_be() {
    use crate::emit::{DRIVER, shell_of};

    for (name, home) in &FUNCTIONS[1..] {
        let features = match *home {
            Home::Script(feature) => vec![feature],
            Home::Both(feature) => vec![feature, DRIVER],
            Home::Driver => vec![DRIVER],
        };
        for feature in features {
            let is_defined = shell_of(&[feature]).contains(&format!("\n{name}() "));
            assert!(is_defined, "{feature} does not define {name}");
        }
    }
}
