//! What GitHub is told of a run. The ledger keeps it, so it outlives `make clean`.

use serde::{Deserialize, Serialize};

use super::clip;
use super::statuses::Verdict;
use crate::cli::store::{Leg, Run, State, Step};

const TAIL_LINES: usize = 30;
const TAIL_LINE_LENGTH: usize = 200;
const MOST_TAILS: usize = 3;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Outcome {
    pub id: u64,
    /// 0 until the run has been read.
    pub attempt: u64,
    pub ending: Ending,
    pub legs: Vec<LegOutcome>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct LegOutcome {
    pub job: String,
    pub title: String,
    pub ending: Ending,
    /// The step that failed.
    pub step: Option<String>,
    /// The end of that step's log, as the job masked it.
    pub tail: Option<String>,
    /// Why it failed outside any step, was cancelled or was left out.
    #[serde(default)]
    pub reason: Option<String>,
}

/// From the best to the worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Ending {
    Skipped,
    /// GitHub would have run it, and Slurm does not.
    LeftOut,
    Passed,
    /// A failure that `continue-on-error` allows.
    Excused,
    Cancelled,
    Failed,
    #[default]
    Unfinished,
}

impl Ending {
    fn of(state: State) -> Self {
        match state {
            State::Success => Self::Passed,
            State::Failure => Self::Failed,
            State::Cancelled => Self::Cancelled,
            State::Skipped => Self::Skipped,
            State::Running | State::Pending => Self::Unfinished,
        }
    }

    pub fn verdict(self) -> Verdict {
        match self {
            Self::Skipped | Self::LeftOut | Self::Passed | Self::Excused => Verdict::Success,
            Self::Cancelled => Verdict::Error,
            Self::Failed => Verdict::Failure,
            Self::Unfinished => Verdict::Pending,
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Skipped => "skipped",
            Self::LeftOut => "left out",
            Self::Passed => "passed",
            Self::Excused => "failed, which the workflow allows",
            Self::Cancelled => "cancelled",
            Self::Failed => "failed",
            Self::Unfinished => "queued or running",
        }
    }
}

impl Outcome {
    pub fn of(run: &Run) -> Self {
        let attempt = run.latest();
        let ending = Ending::of(attempt.state());
        let mut legs: Vec<LegOutcome> = attempt.legs.iter().map(LegOutcome::of).collect();
        let with_tail = legs.iter_mut().filter(|leg| leg.tail.is_some());
        with_tail.skip(MOST_TAILS).for_each(|leg| leg.tail = None);
        // A leg that has no result when its run is over will never get one.
        for leg in legs
            .iter_mut()
            .filter(|leg| leg.ending == Ending::Unfinished)
        {
            leg.ending = match ending {
                Ending::Passed => Ending::Skipped,
                ending => ending,
            };
        }
        Self {
            id: run.id,
            attempt: attempt.number,
            ending,
            legs,
        }
    }

    /// For a run that can no longer be read.
    pub fn cut_short(&mut self) {
        self.ending = Ending::Cancelled;
        for leg in self
            .legs
            .iter_mut()
            .filter(|leg| leg.ending == Ending::Unfinished)
        {
            leg.ending = Ending::Cancelled;
        }
    }

    pub fn name(&self) -> String {
        match self.attempt {
            ..=1 => format!("run {}", self.id),
            attempt => format!("run {}, attempt {attempt}", self.id),
        }
    }
}

impl LegOutcome {
    fn of(leg: &Leg) -> Self {
        let result = leg.result.as_ref();
        let ending = match result.map(|it| (it.state, it.counts_as)) {
            Some((State::Failure, State::Success)) => Ending::Excused,
            Some((State::Skipped, State::Success)) => Ending::LeftOut,
            Some((_, counts_as)) => Ending::of(counts_as),
            None => Ending::Unfinished,
        };
        let step = failed_step(leg).filter(|_| ending == Ending::Failed);
        let needs_reason = matches!(ending, Ending::Failed | Ending::Cancelled | Ending::LeftOut);
        let reason = result
            .map(|it| it.reason.trim_start_matches("left out: ").to_owned())
            .filter(|reason| needs_reason && step.is_none() && !reason.is_empty());
        Self {
            job: leg.job.clone(),
            title: leg.title(),
            ending,
            step: step.map(|step| step.title.clone()),
            tail: step.map(tail),
            reason,
        }
    }
}

/// A step that may fail can come before or after the one that ended the job, which the reason names.
fn failed_step(leg: &Leg) -> Option<&Step> {
    let reason = &leg.result.as_ref()?.reason;
    let failed = || {
        leg.steps
            .iter()
            .filter(|it| matches!(it.state, State::Failure | State::Cancelled))
    };
    let named = failed().filter(|step| reason.contains(&step.title));
    named
        .max_by_key(|step| step.title.len())
        .or(failed().next_back())
}

fn tail(step: &Step) -> String {
    let text = match step.log.bytes_cut {
        0 => &step.log.head,
        _ => &step.log.tail,
    };
    let lines: Vec<&str> = text.trim_end().lines().collect();
    let last = &lines[lines.len().saturating_sub(TAIL_LINES)..];
    Vec::from_iter(last.iter().map(|line| clip(line, TAIL_LINE_LENGTH))).join("\n")
}
