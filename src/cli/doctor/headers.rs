//! Asks Slurm about each distinct header, without submitting anything.

use std::env;

use indexmap::{IndexMap, IndexSet};

use super::Checkup;
use super::allocations::Findings;
use super::gpu_flags::gpu_flags;
use super::limits::{self, Verdict};
use super::probe::{Engine, Probes};
use super::request::Request;
use crate::cli::cluster::Cluster;
use crate::cli::machine::{ask, find_program};
use crate::cli::words::some_of;
use crate::plan::{Plan, Script};
use crate::site::Site;

const UNREACHABLE: [&str; 4] = [
    "unable to contact",
    "gave no answer",
    "configuration source",
    "configuration file",
];
const DECIDE_THE_LIMITS: [&str; 3] = ["--partition=", "--qos=", "--account="];

#[derive(PartialEq, Eq, Hash)]
pub struct Header {
    flags: Vec<String>,
    /// The same, as they follow `#SBATCH`.
    pub lines: Vec<String>,
    has_gpus: bool,
    spare_minutes: Option<u64>,
    /// Whether `make` may send the job where other limits hold.
    pub may_move: bool,
}

#[derive(Default)]
struct Users {
    /// The job of each script, as `WORKFLOW/FOLDER`.
    jobs: Vec<String>,
    engine: Option<Engine>,
}

#[derive(Default)]
pub struct Headers {
    users: IndexMap<Header, Users>,
    sized_later: IndexSet<String>,
}

impl Headers {
    pub fn add(&mut self, plan: &Plan, site: &Site) {
        for job in &plan.jobs {
            let name = format!("{}/{}", plan.id, job.folder);
            for leg in &job.legs {
                let Some(script) = &leg.script else { continue };
                let users = self.users.entry(Header::of(script)).or_default();
                users.jobs.push(name.clone());
                if users.engine.is_none() {
                    users.engine = Engine::of(script, site);
                }
                if script.has_late_label() || !script.resources.late.is_empty() {
                    self.sized_later.insert(name.clone());
                }
            }
        }
    }

    /// Returns the probes for the jobs that can start.
    pub fn check(&self, checkup: &mut Checkup) -> Probes {
        let mut probes = Probes::default();
        let mut commands = ["sbatch", "squeue", "scancel"].into_iter();
        if let Some(name) = commands.find(|name| find_program(name).is_none()) {
            let what = format!("`{name}` is not on PATH, so Slurm was not asked about the scripts");
            let fix =
                "run this on a login node, with Slurm's module loaded; `make local` needs no Slurm";
            checkup.problem(&what, fix);
            return probes;
        }

        let mut clusters: IndexMap<Option<String>, Cluster> = IndexMap::new();
        let mut findings = Findings::default();
        for (header, Users { jobs, engine }) in &self.users {
            let added = match header.users_flags() {
                Ok(added) => added,
                Err(what) => {
                    checkup.problem(&what, "mend it in your shell");
                    return probes;
                }
            };
            let variable = |name: &str| env::var(name).ok();
            let request = Request::new(&header.flags, header.spare_minutes, &added, variable);
            let name = request.get("clusters");
            let cluster = clusters.entry(name.map(str::to_owned));
            let cluster = &*cluster.or_insert_with(|| Cluster::ask(name));

            let fitted = match limits::judge(&request, cluster) {
                Verdict::Never(obstacles) => {
                    findings.never_starts(header, &request, obstacles, jobs);
                    continue;
                }
                Verdict::FitsIn(limit) => Some(limit),
                Verdict::Fits => None,
            };
            let minutes = fitted.as_ref().map(|limit| limit.minutes);
            match header.test(&request, &added, minutes) {
                Ok(_) => {
                    findings.accepted(&request, cluster, fitted, jobs);
                    probes.add(&request, cluster, minutes, engine.as_ref());
                }
                Err(answer) if is_unreachable(&answer) => {
                    let fix = "try again once `sinfo` works here";
                    checkup.problem(&format!("Slurm cannot be reached:\n{answer}"), fix);
                    return Probes::default();
                }
                Err(answer) => findings.refused(header, answer, jobs),
            }
        }

        findings.tell(checkup);
        for gap in clusters.values().filter_map(|it| it.gap.as_ref()) {
            let what = format!("not all of the site's limits are known: {gap}");
            checkup.note(&what, "a job that exceeds one may wait for ever");
        }
        if !self.sized_later.is_empty() {
            let jobs = some_of(&Vec::from_iter(self.sized_later.clone()), 3);
            let what = format!("`make` settles the allocation of {jobs}");
            checkup.note(&what, "Slurm was asked about the values in the header");
        }
        probes
    }
}

fn is_unreachable(answer: &str) -> bool {
    let lower = answer.to_lowercase();
    UNREACHABLE.iter().any(|words| lower.contains(words))
}

impl Header {
    fn of(script: &Script) -> Self {
        let resources = &script.resources;
        let decides = |flag: String| DECIDE_THE_LIMITS.iter().any(|it| flag.starts_with(it));
        let mut late = resources.late.iter().map(ToString::to_string);
        let directives = resources.directives.iter();
        Self {
            flags: directives.clone().map(|it| it.flag.clone()).collect(),
            lines: directives.map(|it| it.quoted()).collect(),
            has_gpus: resources.gpus > 0,
            spare_minutes: resources.spare_minutes,
            may_move: script.has_late_label() || late.any(decides),
        }
    }

    fn users_flags(&self) -> Result<Vec<String>, String> {
        let variables = ["SBATCH_FLAGS", "SBATCH_GPU_FLAGS"];
        let mut added = Vec::new();
        for name in &variables[..=usize::from(self.has_gpus)] {
            let words = shlex::split(&env::var(name).unwrap_or_default());
            added.extend(words.ok_or(format!("a quote is not closed in {name}"))?);
        }
        Ok(added)
    }

    fn test(
        &self,
        request: &Request,
        added: &[String],
        fitted_minutes: Option<u64>,
    ) -> Result<String, String> {
        let time = fitted_minutes.map(|minutes| format!("--time={minutes}"));
        let mut command = vec!["env"];
        command.extend(request.overruled.iter().flat_map(|name| ["-u", name]));
        // Coming last, `--test-only` could be taken for the value of a flag before it.
        command.extend(["sbatch", "--test-only"]);
        let for_gpus = gpu_flags(&self.flags, added)?;
        let flags = time.iter().chain(added).chain(&for_gpus);
        command.extend(flags.map(String::as_str));
        let lines = self.lines.iter().map(|flag| format!("#SBATCH {flag}\n"));
        let lines: String = lines.collect();
        ask(&command, &format!("#!/bin/bash\n{lines}true\n"))
    }
}
