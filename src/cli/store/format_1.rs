//! Makes manifests and a table for a run of format 1. Its files are shell, and are parsed, never run.

use std::collections::HashSet;
use std::path::Path;

use super::files::{required, text};
use super::manifest::Manifest;
use super::table::{ANY_LEG_IN_RUN, Job, Leg, Row, Table};
use crate::expand::ANY_LEG;
use crate::expr::Template;
use crate::shell::{Command, Script};

/// The keys of a manifest, with the variables that held their values.
const VARIABLES: &[(&str, &str)] = &[
    ("id", "WF_RUN_ID"),
    ("workflow", "WF_WORKFLOW"),
    ("backend", "WF_BACKEND"),
    ("folder", "WF_ASKED_FOLDER"),
    ("leg", "WF_ASKED_LEG"),
    ("repository", "WF_REPOSITORY"),
    ("ref", "WF_VALUES['github.ref_name']"),
    ("head-ref", "WF_VALUES['github.head_ref']"),
    ("commit", "WF_COMMIT"),
    ("event", "WF_EVENT"),
    ("actor", "WF_VALUES['github.actor']"),
    ("started", "WF_STARTED"),
];

pub fn read_run(private: &Path) -> Result<(Manifest, Table), String> {
    let context = text(&private.join("context")).unwrap_or_default();
    let mut manifest = manifest_of(&(required(&private.join("request"))? + &context));
    let table = read_table(private, manifest.get("workflow"))?;
    let only = describe_choice(&manifest);
    manifest.0.insert("only".to_owned(), only);
    Ok((manifest, table))
}

/// In the words of today's driver.
fn describe_choice(run: &Manifest) -> String {
    match (run.get("folder"), run.get("leg")) {
        ("", "") => String::new(),
        (folder, "") => format!("job {folder}"),
        ("", leg) => format!("LEG={leg}"),
        (folder, leg) => format!("job {folder}, LEG={leg}"),
    }
}

pub fn read_attempt(attempt: &Path) -> Result<Manifest, String> {
    Ok(manifest_of(&required(&attempt.join("request"))?))
}

/// The table has all legs of a job, also where make's `LEG` chose one. The others have no folder.
pub fn drop_unselected(rows: &mut Vec<Row>, run: &Manifest, attempt: &Path, is_over: bool) {
    let asked = format!("/{}/", run.get("leg"));
    let narrowed_job = |row: &Row| Some(format!("{}/", row.place).split_once(&asked)?.0.to_owned());
    let narrowed: HashSet<String> = rows.iter().filter_map(narrowed_job).collect();
    rows.retain(|row| {
        let is_beside = |job: &String| row.place.starts_with(&format!("{job}/"));
        let is_passed_over = narrowed_job(row).is_none() && narrowed.iter().any(is_beside);
        !(is_over || is_passed_over) || attempt.join("jobs").join(&row.place).exists()
    });
}

fn manifest_of(dump: &str) -> Manifest {
    let entry = |(key, name): &(&str, &str)| Some(((*key).to_owned(), assigned(dump, name)?));
    Manifest(VARIABLES.iter().filter_map(entry).collect())
}

/// The value in a line `NAME=VALUE` that bash's `printf %q` wrote.
fn assigned(dump: &str, name: &str) -> Option<String> {
    let mut lines = dump.lines();
    let value = lines.find_map(|line| line.strip_prefix(name)?.strip_prefix('='))?;
    let script = Script::parse(&Template::literal(format!("value={value}")));
    let assignment = script.commands().first()?.assignments.first()?;
    assignment.value.literal().map(str::to_owned)
}

fn read_table(private: &Path, workflow: &str) -> Result<Table, String> {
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
    Ok(Table { jobs })
}

fn add(command: &Command, jobs: &mut Vec<Job>) {
    let words: Vec<&str> = command.words.iter().filter_map(|it| it.literal()).collect();
    let count = |flag: &str| {
        let pair = words.windows(2).find(|pair| pair[0] == flag)?;
        pair[1].parse().ok()
    };
    let leg = |name: &str| Leg {
        name: name.replace(ANY_LEG, ANY_LEG_IN_RUN),
        nodes: count("--nodes").unwrap_or(1),
        gpus: count("--gpus").unwrap_or(0),
    };
    match (&words[..], jobs.last_mut()) {
        (["leg", name, ..], Some(job)) => job.legs.push(leg(name)),
        (["job", path, folder, flags @ ..], _) => jobs.push(Job {
            spec: format!("/{}", path.replace(ANY_LEG, ANY_LEG_IN_RUN)),
            folder: (*folder).to_owned(),
            is_call: flags.contains(&"--call"),
            legs: Vec::from_iter(flags.contains(&"--left-out").then(|| leg(folder))),
        }),
        _ => {}
    }
}
