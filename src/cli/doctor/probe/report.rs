//! Says what a probe found.

use super::job::{Check, Probe};
use super::queue::{Ending, Outcome};
use crate::cli::doctor::Checkup;
use crate::cli::doctor::basics::MOVE_STATE;
use crate::cli::doctor::needs::Need;

/// As in `templates/doctor/node.sh`. The bits below this one are the checks that failed.
const STATUS_WITHOUT_REPORT: u8 = 64;
const FOLLOW: &str =
    "a run moves on only while `make` follows it, or when you call `make status` or `make wait`";

/// What a failed check said, which may be nothing.
type Answer = Result<(), String>;

pub struct Topic<'a> {
    pub place: &'a str,
    pub probe: &'a Probe,
    pub url: &'a str,
    pub run_setup: bool,
}

impl Topic<'_> {
    pub fn tell(&self, outcome: &Outcome, checkup: &mut Checkup) {
        let place = self.place;
        match outcome {
            Outcome::Refused(answer) => checkup.problem(
                &format!("Slurm refused the probe for {place}:\n{answer}"),
                "try again with SBATCH_FLAGS that let a job of one CPU start there",
            ),
            Outcome::Unfinished(state) => checkup.warning(
                &format!("the probe for {place} was cancelled, as it was still {state}"),
                "give it longer with `--probe-wait`",
            ),
            Outcome::Ended(ending) => self.tell_ending(ending, checkup),
        }
    }

    fn tell_ending(&self, ending: &Ending, checkup: &mut Checkup) {
        let node = format!("{} in {}", ending.node, self.place);
        let checks = self.probe.checks();
        let (is_shared, answers) = match from_report(&ending.report, checks.len()) {
            Some(answers) => (true, Some(answers)),
            None => (false, from_status(ending.status, checks.len())),
        };
        let Some(answers) = answers else {
            let what = format!(
                "the probe on {node} ended as {}, with no answer",
                ending.state
            );
            return checkup.problem(
                &what,
                "try again, and see that a plain `sbatch` works there",
            );
        };

        let mut passed = Vec::from_iter(is_shared.then(|| "shares the state folder".to_owned()));
        let results = || checks.iter().zip(&answers);
        let good = results().filter(|(_, answer)| answer.is_ok());
        passed.extend(good.map(|(check, _)| self.praise(*check)));
        if !passed.is_empty() {
            checkup.ok(&format!("{node}:\n{}", passed.join("\n")));
        }
        if !is_shared {
            let what = format!("{node} does not share the state folder, or cannot write to it");
            checkup.problem(&what, MOVE_STATE);
        }
        let lacks_commands =
            results().any(|(it, answer)| *it == Check::Commands && answer.is_err());
        for (check, answer) in results() {
            match answer {
                Err(_) if *check == Check::Submit && lacks_commands => {}
                Err(said) => self.complain(*check, &node, said, checkup),
                Ok(()) => {}
            }
        }
    }

    fn engine(&self) -> &'static str {
        self.probe.engine.as_ref().map_or("", |engine| engine.name)
    }

    fn praise(&self, check: Check) -> String {
        match check {
            Check::Commands => "has Slurm's commands".to_owned(),
            Check::Submit => "may submit jobs".to_owned(),
            Check::Internet => format!("reaches {}", self.url),
            Check::Log => "runs the log filter".to_owned(),
            Check::Gpu => "sees its GPU".to_owned(),
            Check::Engine if self.engine() == "pyxis" => "has Pyxis and enroot".to_owned(),
            Check::Engine => format!("starts a container with {}", self.engine()),
        }
    }

    fn complain(&self, check: Check, node: &str, said: &str, checkup: &mut Checkup) {
        let what = |complaint: &str| format!("{node} {complaint}\n{said}").trim().to_owned();
        match check {
            Check::Commands => checkup.note(&what("lacks some of Slurm's commands"), FOLLOW),
            Check::Submit => checkup.note(&what("may not submit jobs"), FOLLOW),
            Check::Internet => checkup.note(
                &what(&format!("does not reach {}", self.url)),
                "steps that download will fail; set `offline = true` in the config, and run `make pull`",
            ),
            Check::Log => checkup.problem(
                &what("cannot run the log filter"),
                "put a gawk or mawk, and GNU coreutils, first on PATH before you run `make`",
            ),
            Check::Gpu => checkup.problem(
                &what("does not see the GPU that it was given"),
                "tests may skip and pass there; tell the site, or set another `partition` in wf2slurm.toml",
            ),
            Check::Engine => {
                let what = what(&format!("cannot start a container with {}", self.engine()));
                let has_setup = self.probe.engine.as_ref().is_some_and(|it| it.has_setup());
                if has_setup && !self.run_setup {
                    let advice = "the config's `setup` may see to that; `--run-setup` runs it first";
                    return checkup.note(&what, advice);
                }
                checkup.problem(&what, Need::Runtime(self.engine()).fix());
            }
        }
    }
}

fn from_report(report: &str, checks: usize) -> Option<Vec<Answer>> {
    let answer = |line: &str| match line.strip_prefix("failed") {
        Some(said) => Err(said.trim().to_owned()),
        None => Ok(()),
    };
    let answers: Vec<Answer> = report.lines().map(answer).collect();
    (answers.len() == checks).then_some(answers)
}

fn from_status(status: Option<u8>, checks: usize) -> Option<Vec<Answer>> {
    let failed = status?.checked_sub(STATUS_WITHOUT_REPORT)?;
    let answer = |bit| match failed >> bit & 1 {
        0 => Ok(()),
        _ => Err(String::new()),
    };
    (failed >> checks == 0).then(|| (0..checks).map(answer).collect())
}
