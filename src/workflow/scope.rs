//! Which contexts and functions an expression may use, by where it stands.

/// A set of names from [`NAMES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scope(u16);

const GITHUB: u16 = 1;
const INPUTS: u16 = 1 << 1;
const VARS: u16 = 1 << 2;
const NEEDS: u16 = 1 << 3;
const MATRIX: u16 = 1 << 4;
const SECRETS: u16 = 1 << 5;
const ENV: u16 = 1 << 6;
const STEPS: u16 = 1 << 7;
const RUNNER: u16 = 1 << 8;
const JOBS: u16 = 1 << 9;
const STATUS: u16 = 1 << 10;
const FILES: u16 = 1 << 11;

/// Every context, and the functions that are not available everywhere.
const NAMES: &[(&str, u16)] = &[
    ("github", GITHUB),
    ("inputs", INPUTS),
    ("vars", VARS),
    ("needs", NEEDS),
    ("matrix", MATRIX),
    ("strategy", MATRIX),
    ("secrets", SECRETS),
    ("env", ENV),
    ("steps", STEPS),
    ("job", RUNNER),
    ("runner", RUNNER),
    ("jobs", JOBS),
    ("always()", STATUS),
    ("success()", STATUS),
    ("failure()", STATUS),
    ("cancelled()", STATUS),
    ("hashFiles()", FILES),
];

impl Scope {
    /// No expression is allowed at all.
    pub const NOTHING: Self = Self(0);
    /// What is known when a run begins.
    pub const RUN: Self = Self(GITHUB | INPUTS | VARS);
    pub const WORKFLOW_ENV: Self = Self(Self::RUN.0 | SECRETS);
    pub const CALL_OUTPUT: Self = Self(Self::RUN.0 | JOBS);

    pub const STRATEGY: Self = Self(Self::RUN.0 | NEEDS);
    pub const JOB_IF: Self = Self(Self::STRATEGY.0 | STATUS);
    /// What is known of one leg before it has a runner.
    pub const LEG: Self = Self(Self::STRATEGY.0 | MATRIX);
    pub const LEG_WITH_SECRETS: Self = Self(Self::LEG.0 | SECRETS);
    pub const JOB_DEFAULTS: Self = Self(Self::LEG.0 | ENV);
    pub const CREDENTIALS: Self = Self(Self::LEG.0 | ENV | SECRETS);
    pub const ENVIRONMENT_URL: Self = Self(Self::LEG.0 | ENV | STEPS | RUNNER);
    pub const ON_RUNNER: Self = Self(Self::ENVIRONMENT_URL.0 | SECRETS);

    pub const STEP: Self = Self(Self::ON_RUNNER.0 | FILES);
    pub const STEP_IF: Self = Self(Self::STEP.0 & !SECRETS | STATUS);

    pub const ACTION_DEFAULT: Self = Self(GITHUB | MATRIX | RUNNER | FILES);
    pub const ACTION_OUTPUT: Self = Self(GITHUB | INPUTS | MATRIX | ENV | STEPS | RUNNER);
    pub const ACTION_STEP: Self = Self(Self::ACTION_OUTPUT.0 | FILES);
    pub const ACTION_IF: Self = Self(Self::ACTION_STEP.0 | STATUS);

    pub const EVERYTHING: Self = Self(u16::MAX);

    /// A function's name ends in `()`.
    pub fn allows(self, name: &str) -> bool {
        self.names().any(|known| known.eq_ignore_ascii_case(name))
    }

    pub fn names(self) -> impl Iterator<Item = &'static str> {
        NAMES
            .iter()
            .filter(move |(_, bit)| self.0 & bit != 0)
            .map(|(name, _)| *name)
    }
}
