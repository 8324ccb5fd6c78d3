//! Gathers what was found about the headers, and says each thing once, with the jobs that it bears on.

use indexmap::{IndexMap, IndexSet};

use super::headers::Header;
use super::limits::{Obstacle, TimeLimit, amount_of};
use super::request::{Request, Source};
use super::{Checkup, memory};
use crate::cli::cluster::{Cluster, partitions};
use crate::cli::words::{counted, some_of};
use crate::site::{heading, key_to_mend};

/// As `WORKFLOW/FOLDER`. There is at least one.
type Jobs = IndexSet<String>;

#[derive(Default)]
pub struct Findings<'a> {
    accepted: usize,
    /// By Slurm's answer, with the first header that got it.
    refusals: IndexMap<String, (&'a Header, Jobs)>,
    stops: IndexMap<Stop, Jobs>,
    fitted: IndexMap<TimeLimit, Jobs>,
    without_memory: IndexMap<String, Jobs>,
}

#[derive(PartialEq, Eq, Hash)]
struct Stop {
    obstacle: Obstacle,
    may_move: bool,
    /// Whether `SBATCH_FLAGS` asks for it, which no key of the config can change.
    is_by_flag: bool,
}

impl<'a> Findings<'a> {
    pub fn accepted(
        &mut self,
        request: &Request,
        cluster: &Cluster,
        fitted: Option<TimeLimit>,
        jobs: &[String],
    ) {
        self.accepted += jobs.len();
        if let Some(limit) = fitted {
            self.fitted.entry(limit).or_default().extend(jobs.to_vec());
        }
        if let Some(doubt) = memory::doubt(request, cluster) {
            let known = self.without_memory.entry(doubt).or_default();
            known.extend(jobs.to_vec());
        }
    }

    pub fn refused(&mut self, header: &'a Header, answer: String, jobs: &[String]) {
        let (_, known) = self.refusals.entry(answer).or_insert((header, Jobs::new()));
        known.extend(jobs.to_vec());
    }

    pub fn never_starts(
        &mut self,
        header: &Header,
        request: &Request,
        obstacles: Vec<Obstacle>,
        jobs: &[String],
    ) {
        for obstacle in obstacles {
            let flag = match obstacle.key {
                "cpus" => "cpus-per-task",
                "gpus" if request.get("gpus").is_none() => "gres",
                same => same,
            };
            let stop = Stop {
                is_by_flag: request.source(flag) == Some(Source::UsersFlags),
                may_move: header.may_move,
                obstacle,
            };
            self.stops.entry(stop).or_default().extend(jobs.to_vec());
        }
    }

    pub fn tell(&self, checkup: &mut Checkup) {
        if self.accepted > 0 {
            let scripts = counted(self.accepted, "script");
            checkup.ok(&format!("Slurm would accept {scripts}"));
        }
        for (answer, (header, jobs)) in &self.refusals {
            explain_refusal(answer, header, jobs, checkup);
        }
        for (stop, jobs) in &self.stops {
            explain_stop(stop, jobs, checkup);
        }
        for (limit, jobs) in &self.fitted {
            checkup.remark(&format!(
                "`make` gives {} {}, the {}; a plain `sbatch` needs `--time`, or the `time` key",
                named(jobs),
                amount_of("time", limit.minutes),
                limit.name
            ));
        }
        for (doubt, jobs) in &self.without_memory {
            let what = format!("no `mem` is set for {}, and {doubt}", named(jobs));
            let fix =
                "set `mem` under [defaults] and [defaults.gpu] in wf2slurm.toml, and build again";
            checkup.warning(&what, fix);
        }
    }
}

fn named(jobs: &Jobs) -> String {
    some_of(&Vec::from_iter(jobs.clone()), 3)
}

fn set_for_first(jobs: &Jobs, keys: &str) -> String {
    let table = heading("jobs", &jobs[0]);
    format!("set {keys} under {table} in wf2slurm.toml, and build again")
}

fn explain_refusal(answer: &str, header: &Header, jobs: &Jobs, checkup: &mut Checkup) {
    let what = format!(
        "Slurm would refuse {}:\n{answer}\n{} asks for {}",
        named(jobs),
        jobs[0],
        header.lines.join(" ")
    );

    let key = key_to_mend(answer);
    let mut fix = set_for_first(jobs, key);
    if key.contains("partition") {
        let names: Vec<String> = partitions(None).into_iter().map(|it| it.name).collect();
        if !names.is_empty() {
            fix += &format!("\nthe partitions here are {}", some_of(&names, 12));
        }
    }
    checkup.problem(&what, &fix);
}

fn explain_stop(stop: &Stop, jobs: &Jobs, checkup: &mut Checkup) {
    let Obstacle { key, other_key, .. } = stop.obstacle;
    let set = set_for_first(jobs, &format!("`{key}` or `{other_key}`"));
    let fix = match key {
        _ if stop.is_by_flag => "change it in SBATCH_FLAGS or SBATCH_GPU_FLAGS".to_owned(),
        "time" => format!("lower `timeout-minutes` if the job has it, or {set}"),
        _ => set,
    };
    let (names, reason) = (named(jobs), &stop.obstacle.what);
    if stop.may_move {
        let what = format!("{names} can never start, unless `make` settles it otherwise:");
        checkup.warning(&format!("{what}\n{} {reason}", jobs[0]), &fix);
    } else {
        let what = format!("{names} can never start:\n{} {reason}", jobs[0]);
        checkup.problem(&what, &fix);
    }
}
