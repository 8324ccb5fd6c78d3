//! Submits the probes, waits for them, and takes them out of the queue again whatever happens.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use tempfile::NamedTempFile;

use super::job::Job;
use crate::cli::doctor::request::size_variables;
use crate::cli::machine::{ask, ask_cluster};
use crate::cli::note;

const TICK: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);
const ENDS: &str =
    "BOOT_FAIL CANCELLED COMPLETED DEADLINE FAILED NODE_FAIL OUT_OF_MEMORY PREEMPTED TIMEOUT";

pub enum Outcome {
    Refused(String),
    /// With what Slurm last said of it.
    Unfinished(String),
    Ended(Ending),
}

pub struct Ending {
    pub node: String,
    pub state: String,
    pub status: Option<u8>,
    /// Empty if the node could not write it.
    pub report: String,
}

/// With the exit status that a shell gives for the signal.
pub struct Interrupted(pub u8);

/// Once caught, a signal that would end the process is only noted, so that it can clean up.
pub struct Signals {
    last: Arc<AtomicUsize>,
}

impl Signals {
    pub fn catch() -> io::Result<Self> {
        let last = Arc::default();
        for signal in [SIGINT, SIGTERM, SIGHUP] {
            signal_hook::flag::register_usize(signal, Arc::clone(&last), signal as usize)?;
        }
        Ok(Self { last })
    }

    fn check(&self) -> Result<(), Interrupted> {
        match self.last.load(Ordering::SeqCst) {
            0 => Ok(()),
            signal => Err(Interrupted(128 + signal as u8)),
        }
    }

    fn sleep(&self, time: Duration) -> Result<(), Interrupted> {
        let start = Instant::now();
        while start.elapsed() < time {
            self.check()?;
            thread::sleep(TICK);
        }
        self.check()
    }
}

/// The reports are written to `folder`, whose name is also that of the jobs.
pub fn run(
    jobs: &[Job],
    folder: &Path,
    patience: Duration,
    signals: &Signals,
) -> io::Result<Result<Vec<Outcome>, Interrupted>> {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let mut queued = Vec::new();
    for (index, job) in jobs.iter().enumerate() {
        let report = folder.join(index.to_string());
        // NFS would go on taking a name for missing after a node has made it.
        fs::write(&report, "")?;
        let script = NamedTempFile::new()?;
        fs::write(&script, &job.script)?;
        queued.push(Queued {
            job,
            script,
            report,
            id: None,
            outcome: Outcome::Unfinished(String::new()),
        });
    }

    let waited = submit_and_wait(&mut queued, &name, patience, signals);
    for entry in &queued {
        entry.cancel(&name);
    }
    Ok(waited.map(|()| queued.into_iter().map(|entry| entry.outcome).collect()))
}

fn submit_and_wait(
    queued: &mut [Queued],
    name: &str,
    patience: Duration,
    signals: &Signals,
) -> Result<(), Interrupted> {
    let seconds = patience.as_secs();
    note(&format!(
        "Waiting up to {seconds} s for the probes. Ctrl-C cancels them."
    ));
    for entry in queued.iter_mut() {
        signals.check()?;
        entry.submit(name);
    }
    let start = Instant::now();
    loop {
        queued.iter_mut().for_each(Queued::look);
        let left = patience.saturating_sub(start.elapsed());
        if left.is_zero() || !queued.iter().any(Queued::is_unfinished) {
            return signals.check();
        }
        let pause = (start.elapsed() / 4).clamp(TICK * 3, LONGEST_PAUSE);
        signals.sleep(pause.min(left))?;
    }
}

struct Queued<'a> {
    job: &'a Job<'a>,
    /// sbatch takes arguments only for a script that is a file.
    script: NamedTempFile,
    report: PathBuf,
    id: Option<String>,
    outcome: Outcome,
}

impl Queued<'_> {
    fn is_unfinished(&self) -> bool {
        matches!(self.outcome, Outcome::Unfinished(_))
    }

    /// The job starts in `/` and has no log, so that it runs where nothing is shared.
    fn submit(&mut self, name: &str) {
        let name = format!("--job-name={name}");
        let files = [self.script.path(), &self.report].map(Path::to_string_lossy);
        let mut command = vec!["env"];
        command.extend(size_variables().flat_map(|variable| ["-u", variable]));
        command.extend([
            "sbatch",
            "--parsable",
            &name,
            "--export=ALL",
            "--no-requeue",
        ]);
        command.extend(["--chdir=/", "--output=/dev/null", "--error=/dev/null"]);
        command.extend(self.job.flags.iter().map(String::as_str));
        command.extend(files.iter().map(AsRef::<str>::as_ref));
        match ask(&command, "").and_then(read_id) {
            Ok(id) => self.id = Some(id),
            Err(answer) => self.outcome = Outcome::Refused(answer),
        }
    }

    fn look(&mut self) {
        let (Some(id), Outcome::Unfinished(before)) = (&self.id, &self.outcome) else {
            return;
        };
        let question = ["--oneliner", "show", "job", id];
        let now = match ask_cluster("scontrol", self.job.cluster, &question) {
            Ok(answer) => read_job(&answer),
            // Slurm may forget a job within seconds of its end.
            Err(answer) if answer.contains("Invalid job id") => read_job("JobState=COMPLETED"),
            Err(answer) => Outcome::Unfinished(answer),
        };
        if let Outcome::Unfinished(state) = &now
            && state != before
        {
            note(&format!("  job {id} in {}: {state}", self.job.place));
        }
        self.outcome = now;
        if let Outcome::Ended(ending) = &mut self.outcome {
            let bytes = fs::read(&self.report).unwrap_or_default();
            ending.report = String::from_utf8_lossy(&bytes).into_owned();
        }
    }

    /// By name, since a request that seemed to fail may have arrived.
    fn cancel(&self, name: &str) {
        if matches!(self.outcome, Outcome::Ended(_)) {
            return;
        }
        let by_name = format!("--name={name}");
        if let Err(answer) = ask_cluster("scancel", self.job.cluster, &[&by_name]) {
            note(&format!(
                "A probe may still be queued; run `scancel {by_name}`. Slurm said: {answer}"
            ));
        }
    }
}

/// A site's wrapper may print more than the id.
fn read_id(answer: String) -> Result<String, String> {
    let mut ids = answer.lines().filter_map(|line| line.split(';').next());
    let id = ids.rfind(|id| id.parse::<u64>().is_ok()).map(str::to_owned);
    id.ok_or(format!("sbatch printed no job id: {answer}"))
}

fn read_job(answer: &str) -> Outcome {
    let field = |name: &str| {
        let mut words = answer.split_whitespace();
        words.find_map(|word| word.strip_prefix(name)?.strip_prefix('='))
    };
    let state = field("JobState").unwrap_or_default();
    if !ENDS.split(' ').any(|end| end == state) {
        let state = state.to_lowercase();
        return Outcome::Unfinished(match field("Reason") {
            None | Some("None") => state,
            Some(reason) => format!("{state} ({reason})"),
        });
    }
    Outcome::Ended(Ending {
        node: field("BatchHost").unwrap_or("a node").to_owned(),
        state: state.to_owned(),
        status: field("ExitCode").and_then(|code| code.split(':').next()?.parse().ok()),
        report: String::new(),
    })
}
