//! The legs of a run, from its table of jobs and from the matrices expanded since.

use std::path::Path;

use super::files::{first_line, required};
use crate::expand::ANY_LEG;

/// How a run writes [`ANY_LEG`].
pub const ANY_LEG_IN_RUN: &str = "%";

#[derive(Default)]
pub struct Table {
    pub jobs: Vec<Job>,
}

pub struct Job {
    /// Its path in the table, after a slash.
    pub spec: String,
    pub folder: String,
    pub is_call: bool,
    pub legs: Vec<Leg>,
}

pub struct Leg {
    pub name: String,
    pub nodes: u64,
    pub gpus: u64,
}

/// A leg that has steps, with the size in its script's header.
pub struct Row {
    pub place: String,
    pub job: String,
    pub name: String,
    pub nodes: u64,
    pub gpus: u64,
}

/// One workflow of a run: the run's own, or a called one.
#[derive(Default)]
struct Scope {
    spec: String,
    /// The place of the calling leg with a slash, or nothing.
    path: String,
    /// The calling legs that came about during the run, which names in the table lack.
    name_prefix: String,
}

impl Table {
    pub fn read(private: &Path) -> Result<Self, String> {
        let file = private.join("jobs");
        let mut table = Self::default();
        for line in required(&file)?.lines() {
            let damaged = || format!("cannot read {}: {line}", file.display());
            table.add(line).ok_or_else(damaged)?;
        }
        Ok(table)
    }

    fn add(&mut self, line: &str) -> Option<()> {
        match line.split('\t').collect::<Vec<_>>()[..] {
            ["job", spec, folder, kind, ..] => self.jobs.push(Job {
                spec: spec.to_owned(),
                folder: folder.to_owned(),
                is_call: kind == "call",
                legs: Vec::new(),
            }),
            ["leg", spec, _, nodes, gpus, ..] => self.jobs.last_mut()?.legs.push(Leg {
                name: spec.rsplit_once('/')?.1.to_owned(),
                nodes: nodes.parse().ok()?,
                gpus: gpus.parse().ok()?,
            }),
            _ => return None,
        }
        Some(())
    }

    /// `jobs` is that folder of an attempt.
    pub fn rows(&self, jobs: &Path) -> Vec<Row> {
        let mut rows = Vec::new();
        self.add_rows(jobs, &Scope::default(), &mut rows);
        rows
    }

    fn add_rows(&self, jobs: &Path, scope: &Scope, rows: &mut Vec<Row>) {
        for job in &self.jobs {
            let Some((_, id)) = job.spec.rsplit_once('/').filter(|it| it.0 == scope.spec) else {
                continue;
            };
            let path = format!("{}{id}", scope.path);
            for (name, leg) in job.legs_in(jobs, &path) {
                let place = format!("{path}/{name}");
                let name = scope.name_prefix.clone() + &name.replace(ANY_LEG_IN_RUN, ANY_LEG);
                if job.is_call {
                    let inner = Scope {
                        spec: format!("{}/{}", job.spec, leg.name),
                        path: format!("{place}/"),
                        name_prefix: match leg.name == ANY_LEG_IN_RUN {
                            true => format!("{name}-"),
                            false => scope.name_prefix.clone(),
                        },
                    };
                    self.add_rows(jobs, &inner, rows);
                } else {
                    rows.push(Row {
                        place,
                        job: job.folder.clone(),
                        name,
                        nodes: leg.nodes,
                        gpus: leg.gpus,
                    });
                }
            }
        }
    }
}

impl Job {
    /// Each leg's folder name, with its entry in the table.
    fn legs_in(&self, jobs: &Path, path: &str) -> Vec<(String, &Leg)> {
        match &self.legs[..] {
            [leg] if leg.name == ANY_LEG_IN_RUN => {
                let names = first_line(&jobs.join(format!("{path}.legs")));
                let names = names.as_deref().unwrap_or(ANY_LEG_IN_RUN);
                let names = names.split_whitespace();
                names.map(|name| (name.to_owned(), leg)).collect()
            }
            legs => legs.iter().map(|leg| (leg.name.clone(), leg)).collect(),
        }
    }
}
