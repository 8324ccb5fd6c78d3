//! Asks Slurm about each distinct header, without submitting anything.

use std::env;

use indexmap::{IndexMap, IndexSet};

use super::Checkup;
use super::gpu_flags::gpu_flags;
use crate::cli::machine::{ask, find_program, partitions};
use crate::cli::words::{counted, some_of};
use crate::plan::Plan;
use crate::site::{heading, key_to_mend};

const UNREACHABLE: [&str; 4] = [
    "unable to contact",
    "gave no answer",
    "configuration source",
    "configuration file",
];

#[derive(PartialEq, Eq, Hash)]
struct Header {
    flags: Vec<String>,
    has_gpus: bool,
}

#[derive(Default)]
pub struct Headers {
    /// The job of each script, as `WORKFLOW/FOLDER`.
    users: IndexMap<Header, Vec<String>>,
    sized_later: IndexSet<String>,
}

impl Headers {
    pub fn add(&mut self, plan: &Plan) {
        for job in &plan.jobs {
            let name = format!("{}/{}", plan.id, job.folder);
            for leg in &job.legs {
                let Some(script) = &leg.script else { continue };
                let resources = &script.resources;
                let header = Header {
                    flags: resources.directives.iter().map(|it| it.quoted()).collect(),
                    has_gpus: resources.gpus > 0,
                };
                self.users.entry(header).or_default().push(name.clone());
                if script.has_late_label() || !resources.late.is_empty() {
                    self.sized_later.insert(name.clone());
                }
            }
        }
    }

    pub fn check(&self, checkup: &mut Checkup) {
        let mut commands = ["sbatch", "squeue", "scancel"].into_iter();
        if let Some(name) = commands.find(|name| find_program(name).is_none()) {
            let what = format!("`{name}` is not on PATH, so Slurm was not asked about the scripts");
            let fix =
                "run this on a login node, with Slurm's module loaded; `make local` needs no Slurm";
            return checkup.problem(&what, fix);
        }

        let mut accepted = 0;
        let mut refusals: IndexMap<String, Vec<(&Header, &String)>> = IndexMap::new();
        for (header, jobs) in &self.users {
            let Err(answer) = header.test() else {
                accepted += jobs.len();
                continue;
            };
            let lower = answer.to_lowercase();
            if UNREACHABLE.iter().any(|words| lower.contains(words)) {
                let fix = "try again once `sinfo` works here";
                return checkup.problem(&format!("Slurm cannot be reached:\n{answer}"), fix);
            }
            let refused = refusals.entry(answer).or_default();
            refused.extend(jobs.iter().map(|job| (header, job)));
        }

        if accepted > 0 {
            checkup.ok(&format!(
                "Slurm would accept {}",
                counted(accepted, "script")
            ));
        }
        for (answer, refused) in &refusals {
            explain(answer, refused, checkup);
        }
        if !self.sized_later.is_empty() {
            let jobs = some_of(&Vec::from_iter(self.sized_later.clone()), 3);
            let what = format!("`make` settles the allocation of {jobs}");
            checkup.note(&what, "Slurm was asked about the values in the header");
        }
    }
}

impl Header {
    fn test(&self) -> Result<String, String> {
        let variables = ["SBATCH_FLAGS", "SBATCH_GPU_FLAGS"];
        let mut added = Vec::new();
        for name in &variables[..=usize::from(self.has_gpus)] {
            let words = shlex::split(&env::var(name).unwrap_or_default());
            added.extend(words.ok_or(format!("a quote is not closed in {name}"))?);
        }
        added.extend(gpu_flags(&self.flags, &added)?);
        // Coming last, `--test-only` could be taken for the value of a flag before it.
        let mut command = vec!["sbatch", "--test-only"];
        command.extend(added.iter().map(String::as_str));
        let lines = self.flags.iter().map(|flag| format!("#SBATCH {flag}\n"));
        let lines: String = lines.collect();
        ask(&command, &format!("#!/bin/bash\n{lines}true\n"))
    }
}

fn explain(answer: &str, refused: &[(&Header, &String)], checkup: &mut Checkup) {
    let jobs: IndexSet<String> = refused.iter().map(|(_, job)| (*job).clone()).collect();
    let jobs = Vec::from_iter(jobs);
    let (header, job) = refused[0];
    let what = format!(
        "Slurm would refuse {}:\n{answer}\n{job} asks for {}",
        some_of(&jobs, 3),
        header.flags.join(" ")
    );

    let key = key_to_mend(answer);
    let table = heading("jobs", job);
    let mut fix = format!("set {key} under {table} in wf2slurm.toml, and build again");
    if key.contains("partition") {
        let names: Vec<String> = partitions().into_iter().map(|it| it.name).collect();
        if !names.is_empty() {
            fix += &format!("\nthe partitions here are {}", some_of(&names, 12));
        }
    }
    checkup.problem(&what, &fix);
}
