//! Every kind of diagnostic. `docs/diagnostics.md` explains each one.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    /// The build goes on, and the config's `accept` can hide it.
    Warning,
    Error,
}

/// What a code asks of the user. `build` shows the first two in full, and may only count the third.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Error,
    /// Until the user decides, a job may pass wrongly, get the wrong allocation or do harm.
    Decision,
    /// The job still does its work, or fails where its log says why.
    Remark,
}

macro_rules! codes {
    ($($kind:ident { $($code:ident = $name:literal,)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[expect(clippy::enum_variant_names, reason = "each variant spells its code")]
        pub enum Code {
            $($($code,)*)*
        }

        /// In the order of [`Code`]. It names no variant, so that rustc finds one that nothing reports.
        const CODES: &[(&str, Kind)] = &[$($(($name, Kind::$kind),)*)*];
    };
}

codes! {
    Decision {
        AcceleratorNotGiven = "accelerator-not-given",
        CallsDocker = "calls-docker",
        CallsSsh = "calls-ssh",
        CheckLeftOut = "check-left-out",
        DeletesInHome = "deletes-in-home",
        DeviceNotAllocated = "device-not-allocated",
        FixedPort = "fixed-port",
        GhWithoutToken = "gh-without-token",
        InstallsOnHost = "installs-on-host",
        KillsByName = "kills-by-name",
        LateLabelSetup = "late-label-setup",
        LauncherInScript = "launcher-in-script",
        ScriptNotRead = "script-not-read",
        SrunNotPlanned = "srun-not-planned",
        SrunQueues = "srun-queues",
        UnknownActionVersion = "unknown-action-version",
        UnknownCode = "unknown-code",
        UnknownGpuCount = "unknown-gpu-count",
        UnknownLabel = "unknown-label",
        UnknownNodeCount = "unknown-node-count",
        UnknownSrunValue = "unknown-srun-value",
        WorkspaceNotKept = "workspace-not-kept",
        WrapperReplaced = "wrapper-replaced",
    }
    Remark {
        ActionLeftOut = "action-left-out",
        ConditionAlwaysTrue = "condition-always-true",
        ConflictingFilters = "conflicting-filters",
        ContainerOption = "container-option",
        ContainerPorts = "container-ports",
        EmptyWorkflow = "empty-workflow",
        EnvironmentLeftOut = "environment-left-out",
        IgnoredActionInput = "ignored-action-input",
        IndirectNeeds = "indirect-needs",
        InvalidPatterns = "invalid-patterns",
        KeyLeftOut = "key-left-out",
        LateListItem = "late-list-item",
        NotLinux = "not-linux",
        OtherProcessor = "other-processor",
        OwnAction = "own-action",
        PermissionsLeftOut = "permissions-left-out",
        StandaloneOnSeveralNodes = "standalone-on-several-nodes",
        Sudo = "sudo",
        SystemPackages = "system-packages",
        TokenByDefault = "token-by-default",
        UnknownActionInput = "unknown-action-input",
        UnknownActionOutput = "unknown-action-output",
        UnknownProperty = "unknown-property",
        UnknownSrunFlag = "unknown-srun-flag",
        YamlTag = "yaml-tag",
    }
    Error {
        ActionCycle = "action-cycle",
        CallCycle = "call-cycle",
        ConfigSyntax = "config-syntax",
        ConfigUnknownKey = "config-unknown-key",
        ConfigUnreadable = "config-unreadable",
        ConfigValue = "config-value",
        ContextNotAllowed = "context-not-allowed",
        CopyDiffers = "copy-differs",
        DuplicateId = "duplicate-id",
        DuplicateKey = "duplicate-key",
        EachNodeOnOneNode = "each-node-on-one-node",
        EmptyRunsOn = "empty-runs-on",
        ExpressionNotAllowed = "expression-not-allowed",
        FetchFailed = "fetch-failed",
        FileTooLarge = "file-too-large",
        InvalidContainer = "invalid-container",
        InvalidCron = "invalid-cron",
        InvalidExpression = "invalid-expression",
        InvalidId = "invalid-id",
        InvalidLock = "invalid-lock",
        InvalidMatrix = "invalid-matrix",
        InvalidUses = "invalid-uses",
        InvalidYaml = "invalid-yaml",
        LateKey = "late-key",
        LauncherNeedsSsh = "launcher-needs-ssh",
        LauncherOutOfReach = "launcher-out-of-reach",
        LeftOutOutput = "left-out-output",
        MergeKey = "merge-key",
        MissingActionInput = "missing-action-input",
        MissingInput = "missing-input",
        MissingKey = "missing-key",
        MissingSecret = "missing-secret",
        MixedConfigs = "mixed-configs",
        NeedsCycle = "needs-cycle",
        NeedsDocker = "needs-docker",
        NoWorkflows = "no-workflows",
        NotCallable = "not-callable",
        NulCharacter = "nul-character",
        OtherRelease = "other-release",
        OutOfDate = "out-of-date",
        OutputFailed = "output-failed",
        OutputInTheWay = "output-in-the-way",
        TooDeep = "too-deep",
        TooLarge = "too-large",
        TooManyErrors = "too-many-errors",
        TooManyJobs = "too-many-jobs",
        UnknownAction = "unknown-action",
        UnknownContext = "unknown-context",
        UnknownInput = "unknown-input",
        UnknownJob = "unknown-job",
        UnknownJobEntry = "unknown-job-entry",
        UnknownKey = "unknown-key",
        UnknownSecret = "unknown-secret",
        UnknownLeg = "unknown-leg",
        UnknownStep = "unknown-step",
        UnknownValue = "unknown-value",
        UnknownWorkflow = "unknown-workflow",
        UnreadableFile = "unreadable-file",
        UnsupportedActionInput = "unsupported-action-input",
        UnsupportedKey = "unsupported-key",
        UnsupportedServices = "unsupported-services",
        UnsupportedShell = "unsupported-shell",
        WorkflowNameTaken = "workflow-name-taken",
        WrongType = "wrong-type",
        YamlTooDeep = "yaml-too-deep",
        YamlTooLarge = "yaml-too-large",
    }
}

impl Kind {
    fn severity(self) -> Severity {
        match self {
            Self::Error => Severity::Error,
            Self::Decision | Self::Remark => Severity::Warning,
        }
    }
}

impl Code {
    /// Users list it in their configs, so it never changes.
    pub fn name(self) -> &'static str {
        CODES[self as usize].0
    }

    pub fn severity(self) -> Severity {
        CODES[self as usize].1.severity()
    }

    pub fn needs_decision(self) -> bool {
        CODES[self as usize].1 != Kind::Remark
    }

    pub fn names(severity: Severity) -> impl Iterator<Item = &'static str> {
        let codes = CODES
            .iter()
            .filter(move |(_, its)| its.severity() == severity);
        codes.map(|(name, _)| *name)
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[test]
fn the_manual_lists_each_code_once_and_no_other() {
    let page = include_str!("../../docs/diagnostics.md");
    let (warnings, errors) = page.split_once("\n## Errors").unwrap();
    for (severity, part) in [(Severity::Warning, warnings), (Severity::Error, errors)] {
        let rows = part.lines().filter_map(|line| line.strip_prefix("| `"));
        let listed: Vec<_> = rows.filter_map(|row| row.split('`').next()).collect();
        let names: Vec<_> = Code::names(severity).collect();

        let missing = Vec::from_iter(names.iter().filter(|name| !listed.contains(name)));
        let unknown = Vec::from_iter(listed.iter().filter(|name| !names.contains(name)));
        assert!(
            missing.is_empty() && unknown.is_empty(),
            "{severity:?}s in docs/diagnostics.md: add {missing:?}, remove {unknown:?}"
        );
        assert_eq!(listed.len(), names.len(), "a code is listed twice");
    }
}
