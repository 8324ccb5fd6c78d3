//! The kinds of text in the config, and what each may hold.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Any number of lines.
    Text,
    Line,
    /// A line that GitHub compares without regard to case.
    Name,
    /// One word of an `#SBATCH` line.
    Word,
    Flag,
    Gres,
    Memory,
    Time,
    Variable,
    /// The name of a variable that GitHub compares without regard to case.
    ContextKey,
    Code,
    Job,
    Repository,
    /// A folder on the cluster.
    Folder,
    InRepository,
}

/// Flags that a run depends on, so a site cannot set them.
const RESERVED_FLAGS: &[&str] = &[
    "array",
    "chdir",
    "dependency",
    "error",
    "export",
    "help",
    "input",
    "job-name",
    "output",
    "parsable",
    "quiet",
    "requeue",
    "test-only",
    "usage",
    "version",
    "wait",
    "wrap",
];

impl Format {
    /// Says what is wanted instead, if `text` does not fit.
    pub fn check(self, text: &str) -> Result<(), &'static str> {
        if self == Self::Text {
            let fits = !text.contains(['\0', '\r']);
            return require(
                fits,
                "sbatch refuses a script with a NUL or a carriage return",
            );
        }
        require(!text.trim().is_empty(), "give it a value, or remove it")?;
        require(
            !text.contains(char::is_control),
            "write it on one line, with no control characters",
        )?;
        match self {
            Self::Text | Self::Line | Self::Name => Ok(()),
            Self::Word => require(
                is_word(text),
                "write one word, with no blanks, quotes, `\\`, `#` or `$`",
            ),
            Self::Flag => check_flag(text),
            Self::Gres => require(
                is_gres(text),
                "write a kind such as `npu` or `gpu:a100`; the count goes in `gpus`",
            ),
            Self::Memory => require(
                is_memory(text),
                "write a whole number and K, M, G or T, such as `64G`",
            ),
            Self::Time => require(
                minutes_of(text).is_some_and(|minutes| minutes > 0),
                "write minutes, `HOURS:MINUTES:SECONDS` or `DAYS-HOURS`, above zero",
            ),
            Self::Variable | Self::ContextKey => require(
                is_made_of(text, "_") && !text.starts_with(|c: char| c.is_ascii_digit()),
                "a variable's name has letters, digits and `_`, and does not start with a digit",
            ),
            Self::Code => require(
                is_made_of(text, "-"),
                "write the code that the warning shows, in lower case with dashes",
            ),
            Self::Job => require(
                is_pair(text),
                "name a job as its folder in the output is named, such as `[jobs.\"e2e/train\"]`",
            ),
            Self::Repository => require(is_pair(text), "write `OWNER/NAME`"),
            Self::Folder => require(
                text.starts_with(['/', '$']) || text.starts_with("~/"),
                "jobs start in different folders, so begin it with `/`, `~/` or a variable",
            ),
            Self::InRepository => require(
                !text.starts_with(['/', '~']) && text.split('/').all(|part| part != ".."),
                "write a path from the repository's root, without `..`",
            ),
        }
    }

    /// Whether two keys that differ only in case name the same thing.
    pub fn ignores_case(self) -> bool {
        matches!(
            self,
            Self::Name | Self::ContextKey | Self::Job | Self::Repository
        )
    }
}

/// A time limit in any of Slurm's six spellings, rounded up to minutes as Slurm does.
pub fn minutes_of(time: &str) -> Option<u32> {
    let (days, clock) = match time.split_once('-') {
        Some((days, clock)) => (Some(number(days)?), clock),
        None => (None, time),
    };
    let fields: Vec<u64> = clock.split(':').map(number).collect::<Option<_>>()?;
    let (hours, minutes, seconds) = match (days, fields.as_slice()) {
        (None, &[minutes]) => (0, minutes, 0),
        (None, &[minutes, seconds]) => (0, minutes, seconds),
        (Some(_), &[hours]) => (hours, 0, 0),
        (Some(_), &[hours, minutes]) => (hours, minutes, 0),
        (_, &[hours, minutes, seconds]) => (hours, minutes, seconds),
        _ => return None,
    };
    let total = (days.unwrap_or(0) * 24 + hours) * 60 + minutes + seconds.div_ceil(60);
    total.try_into().ok()
}

fn number(text: &str) -> Option<u64> {
    let is_digits = text.bytes().all(|byte| byte.is_ascii_digit());
    text.parse::<u32>()
        .ok()
        .filter(|_| is_digits)
        .map(u64::from)
}

fn require(holds: bool, advice: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(advice) }
}

fn is_made_of(text: &str, punctuation: &str) -> bool {
    let allowed = |c: char| c.is_ascii_alphanumeric() || punctuation.contains(c);
    !text.is_empty() && text.chars().all(allowed)
}

fn is_word(text: &str) -> bool {
    !text.starts_with('-') && !text.contains(|c: char| c.is_whitespace() || "\"'\\#$`".contains(c))
}

fn is_pair(text: &str) -> bool {
    let parts: Vec<&str> = text.split('/').collect();
    parts.len() == 2 && !parts.contains(&"")
}

fn is_memory(text: &str) -> bool {
    let amount = text.strip_suffix(['K', 'M', 'G', 'T', 'k', 'm', 'g', 't']);
    let upper = text.to_ascii_uppercase();
    let long_unit = ["KB", "MB", "GB", "TB"]
        .iter()
        .find_map(|unit| upper.strip_suffix(unit));
    number(amount.or(long_unit).unwrap_or(text)).is_some()
}

fn is_gres(text: &str) -> bool {
    let is_name = |part: &str| is_made_of(part, "_-.+") && number(part).is_none();
    text.split(':').count() <= 2 && text.split(':').all(is_name)
}

fn check_flag(flag: &str) -> Result<(), &'static str> {
    let name = flag.split_once('=').map_or(flag, |(name, _)| name);
    let name = name.strip_prefix("--").unwrap_or_default();
    require(
        is_made_of(name, "-") && !name.starts_with('-'),
        "write each flag in its long form, as `--name` or `--name=value`",
    )?;
    require(!flag.ends_with('='), "give it a value, or remove the `=`")?;
    require(
        !RESERVED_FLAGS.contains(&name),
        "a run depends on how this flag is set; remove it",
    )
}
