//! A run, as far as its files tell. Times are seconds since 1970.

use serde::Serialize;

pub struct Run {
    pub id: u64,
    pub workflow: String,
    pub is_local: bool,
    pub repository: String,
    pub ref_name: String,
    /// A pull request's own branch.
    pub head_ref: String,
    pub commit: String,
    /// With `DIRTY=1`, the commit on top of which the working tree was tested.
    pub snapshot_of: String,
    /// What was asked for, in words, if that was not the whole workflow.
    pub only: String,
    pub event: String,
    pub actor: String,
    /// When the files were read, which is the end of all that has not ended.
    pub now: u64,
    /// From the first. There is at least one.
    pub attempts: Vec<Attempt>,
}

pub struct Attempt {
    pub number: u64,
    pub started: u64,
    pub result: Option<Verdict>,
    pub legs: Vec<Leg>,
}

/// A leg as its last try has it.
pub struct Leg {
    /// Its folder in the attempt.
    pub place: String,
    /// The job's folder in the output.
    pub job: String,
    pub name: String,
    pub try_number: u64,
    /// From the first. These have none of their own.
    pub earlier_tries: Vec<Leg>,
    pub slurm_id: Option<String>,
    pub nodes: u64,
    pub gpus_per_node: u64,
    /// A rerun took its result from an earlier attempt, which has its log and summary.
    pub is_kept: bool,
    pub submitted: Option<u64>,
    /// When the jobs that it needs had ended.
    pub released: Option<u64>,
    pub started: Option<u64>,
    pub result: Option<Verdict>,
    pub steps: Vec<Step>,
    pub summary: Excerpt,
    pub log_path: String,
    /// What was logged before the first step, and after the last.
    pub preamble: Excerpt,
    pub ending: Excerpt,
}

pub struct Verdict {
    pub state: State,
    /// A failure that `continue-on-error` allows counts as a success.
    pub counts_as: State,
    pub time: u64,
    /// Such a leg is cancelled, as on GitHub.
    pub is_timeout: bool,
    pub reason: String,
}

pub struct Step {
    pub title: String,
    pub state: State,
    /// How many composite actions are open around it.
    pub depth: usize,
    pub started: u64,
    pub ended: Option<u64>,
    pub log: Excerpt,
}

/// A text, or its start and its end.
#[derive(Default, Serialize)]
pub struct Excerpt {
    pub head: String,
    pub bytes_cut: u64,
    pub tail: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Success,
    Failure,
    Cancelled,
    Skipped,
    Running,
    Pending,
}

impl State {
    pub const ALL: [Self; 6] = [
        Self::Success,
        Self::Failure,
        Self::Cancelled,
        Self::Skipped,
        Self::Running,
        Self::Pending,
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|state| state.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Success => "success",
            Self::Failure => "failure",
            Self::Cancelled => "cancelled",
            Self::Skipped => "skipped",
            Self::Running => "running",
            Self::Pending => "pending",
        }
    }
}

impl Run {
    pub fn latest(&self) -> &Attempt {
        self.attempts.last().expect("a run has an attempt")
    }

    pub fn branch(&self) -> &str {
        match self.head_ref.as_str() {
            "" => &self.ref_name,
            head => head,
        }
    }

    /// An attempt's state in words. A success of some legs says nothing of the others.
    pub fn result_of(&self, attempt: &Attempt) -> &'static str {
        match attempt.state() {
            State::Success if !self.only.is_empty() => "partial success",
            state => state.name(),
        }
    }

    /// The repository, the commit and the like, with their names.
    pub fn facts(&self) -> Vec<(&'static str, &str)> {
        let facts = [
            ("Repository", &self.repository),
            ("Ref", &self.ref_name),
            ("Commit", &self.commit),
            ("Uncommitted changes on", &self.snapshot_of),
            ("Only", &self.only),
            ("Event", &self.event),
            ("Started by", &self.actor),
        ];
        let known = facts.into_iter().filter(|(_, value)| !value.is_empty());
        known.map(|(name, value)| (name, value.as_str())).collect()
    }

    /// The attempt in which a leg of `attempt` really ran, with its record there.
    pub fn origin<'a>(&'a self, attempt: &'a Attempt, leg: &'a Leg) -> (&'a Attempt, &'a Leg) {
        let earlier = self
            .attempts
            .iter()
            .filter(|it| it.number <= attempt.number);
        let own_record = |attempt: &'a Attempt| {
            let mut legs = attempt.legs.iter();
            Some((
                attempt,
                legs.find(|it| it.place == leg.place && !it.is_kept)?,
            ))
        };
        let found = leg.is_kept.then(|| earlier.rev().find_map(own_record));
        found.flatten().unwrap_or((attempt, leg))
    }

    /// Of all tries in all attempts.
    pub fn gpu_hours(&self) -> f64 {
        let legs = self.attempts.iter().flat_map(|attempt| &attempt.legs);
        let tries = legs.flat_map(Leg::tries);
        tries.map(|it| self.gpu_hours_of(it)).sum()
    }

    /// What Slurm held for one try. A kept leg is counted where it ran.
    pub fn gpu_hours_of(&self, leg: &Leg) -> f64 {
        if self.is_local || leg.is_kept {
            return 0.0;
        }
        let gpus = leg.nodes as f64 * leg.gpus_per_node as f64;
        gpus * leg.seconds_run(self.now).unwrap_or(0) as f64 / 3600.0
    }
}

impl Attempt {
    pub fn state(&self) -> State {
        match &self.result {
            Some(result) => result.state,
            None if self.legs.iter().any(|leg| leg.started.is_some()) => State::Running,
            None => State::Pending,
        }
    }

    pub fn end(&self, now: u64) -> u64 {
        self.result.as_ref().map_or(now, |result| result.time)
    }
}

impl Leg {
    pub fn title(&self) -> String {
        match self.name == self.job {
            true => self.job.clone(),
            false => format!("{} ({})", self.job, self.name),
        }
    }

    /// From the first to this one.
    pub fn tries(&self) -> impl Iterator<Item = &Self> {
        self.earlier_tries.iter().chain([self])
    }

    pub fn state(&self) -> State {
        match (&self.result, self.started) {
            (Some(result), _) => result.state,
            (None, Some(_)) => State::Running,
            (None, None) => State::Pending,
        }
    }

    pub fn end(&self, now: u64) -> u64 {
        self.result.as_ref().map_or(now, |result| result.time)
    }

    pub fn seconds_run(&self, now: u64) -> Option<u64> {
        Some(self.end(now).saturating_sub(self.started?))
    }

    /// From and until when it could have run, had Slurm started it.
    pub fn queueing(&self, now: u64) -> Option<(u64, u64)> {
        let until = self.started.unwrap_or(self.end(now));
        Some((self.submitted?.max(self.released?).min(until), until))
    }
}
