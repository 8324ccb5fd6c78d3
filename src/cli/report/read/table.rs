//! The legs of a run, from its copy of `jobs.sh` and from the matrices expanded since.

use std::path::Path;

use super::{first_line, required};
use crate::expand::ANY_LEG;
use crate::expr::Template;
use crate::shell::{Command, Script};

/// How a run's folders write [`ANY_LEG`].
const ANY_LEG_FOLDER: &str = "%";

pub struct Table {
    /// Those that the run includes.
    jobs: Vec<Job>,
    /// make's `LEG`, or nothing.
    asked_leg: String,
}

struct Job {
    /// The path of the leg that calls it, with a slash, or nothing.
    scope: String,
    id: String,
    folder: String,
    is_call: bool,
    legs: Vec<Leg>,
}

struct Leg {
    name: String,
    nodes: u64,
    gpus: u64,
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
    in_table: String,
    in_run: String,
    /// The calling legs that came about during the run, which names in the table lack.
    name_prefix: String,
}

impl Table {
    pub fn read(private: &Path, workflow: &str, asked_leg: String) -> Result<Self, String> {
        let file = private.join("scripts").join(workflow).join("jobs.sh");
        let script = Script::parse(&Template::literal(required(&file)?));
        if let Some(error) = script.error() {
            return Err(format!("cannot read {}: {error}", file.display()));
        }
        let mut jobs = Vec::new();
        for command in script.commands() {
            add(command, &mut jobs);
        }

        let includes = required(&private.join("includes"))?;
        let folders = includes.lines().filter_map(|line| line.split_once('/'));
        let folders: Vec<&str> = folders.map(|(_, folder)| folder).collect();
        jobs.retain(|job| folders.contains(&job.folder.as_str()));
        Ok(Self { jobs, asked_leg })
    }

    /// `attempt` is the attempt's `jobs` folder.
    pub fn rows(&self, attempt: &Path, is_over: bool) -> Vec<Row> {
        let mut rows = Vec::new();
        self.add_rows(attempt, &Scope::default(), &mut rows);
        // A leg that has no folder by the end was never part of the run.
        rows.retain(|row| !is_over || attempt.join(&row.place).exists());
        rows
    }

    fn add_rows(&self, attempt: &Path, scope: &Scope, rows: &mut Vec<Row>) {
        for job in self.jobs.iter().filter(|job| job.scope == scope.in_table) {
            let folder = format!("{}{}", scope.in_run, job.id);
            let legs = job.legs_in(attempt, &folder);
            let has_asked_leg = legs.iter().any(|(name, _)| *name == self.asked_leg);
            for (name, leg) in legs {
                let place = format!("{folder}/{name}");
                if has_asked_leg && name != self.asked_leg && !attempt.join(&place).exists() {
                    continue;
                }
                let name = scope.name_prefix.clone() + &name.replace(ANY_LEG_FOLDER, ANY_LEG);
                if job.is_call {
                    let inner = Scope {
                        in_table: format!("{}{}/{}/", job.scope, job.id, leg.name),
                        in_run: format!("{place}/"),
                        name_prefix: match leg.name == ANY_LEG {
                            true => format!("{name}-"),
                            false => scope.name_prefix.clone(),
                        },
                    };
                    self.add_rows(attempt, &inner, rows);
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
    fn legs_in(&self, attempt: &Path, folder: &str) -> Vec<(String, &Leg)> {
        match &self.legs[..] {
            [leg] if leg.name == ANY_LEG => {
                let names = first_line(&attempt.join(format!("{folder}.legs")));
                let names = names
                    .as_deref()
                    .unwrap_or(ANY_LEG_FOLDER)
                    .split_whitespace();
                names.map(|name| (name.to_owned(), leg)).collect()
            }
            legs => legs.iter().map(|leg| (leg.name.clone(), leg)).collect(),
        }
    }
}

/// Follows one line of the table, as `templates/driver/table.sh` does.
fn add(command: &Command, jobs: &mut Vec<Job>) {
    let words: Vec<&str> = command.words.iter().filter_map(|it| it.literal()).collect();
    let count = |flag: &str| {
        let pair = words.windows(2).find(|pair| pair[0] == flag)?;
        pair[1].parse().ok()
    };
    let leg = |name: &str| Leg {
        name: name.to_owned(),
        nodes: count("--nodes").unwrap_or(1),
        gpus: count("--gpus").unwrap_or(0),
    };
    match (&words[..], jobs.last_mut()) {
        (["leg", name, ..], Some(job)) => job.legs.push(leg(name)),
        (["job", path, folder, flags @ ..], _) => {
            let (scope, id) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
            jobs.push(Job {
                scope: scope.to_owned(),
                id: id.to_owned(),
                folder: (*folder).to_owned(),
                is_call: flags.contains(&"--call"),
                legs: Vec::from_iter(flags.contains(&"--left-out").then(|| leg(folder))),
            });
        }
        _ => {}
    }
}
