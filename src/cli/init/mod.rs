//! `wf2slurm init`

mod choice;
mod defaults;
mod dependents;
mod draft;
mod reason;
mod survey;
mod waiting;

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use self::choice::{Candidate, choose};
use self::reason::Reason;
use self::survey::Survey;
pub use self::waiting::{Revision, Waiting};
use super::cluster::Cluster;
use super::project::{CONFIG_NAME, Project, Selection};
use super::words::some_of;
use super::{counted, note};

const MOST_NAMES: usize = 6;
const MOST_REASONS: usize = 15;

pub fn run() -> ExitCode {
    let mut project = Project::open(&Selection::default());
    let candidates = choose(project.paths(), &project.site, &project.repository);
    let survey = survey_of(&candidates, &mut project);
    adopt(&candidates, &mut project);
    let output = project.compile(&project.default_out()).output;
    let text = draft::config(&candidates, &survey, &output, &Cluster::ask(None));

    let path = project.repository.locate(CONFIG_NAME);
    let shown = path.display();
    match File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes())) {
        Ok(()) => {
            summary(&candidates).iter().for_each(|line| note(line));
            let first = match Waiting::find(&text) {
                Some(_) => "`wf2slurm vendor` and ",
                None => "",
            };
            note(&format!(
                "Wrote `{shown}`. Uncomment what your site needs, then run {first}`wf2slurm build`."
            ));
            return ExitCode::SUCCESS;
        }
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            note(&format!("`{shown}` exists already, and was left alone."));
        }
        Err(error) => note(&format!("Cannot write `{shown}`: {error}")),
    }
    ExitCode::FAILURE
}

/// Covers the chosen workflows, and those that they call.
fn survey_of(candidates: &[Candidate], project: &mut Project) -> Survey {
    let is_used = |path: &String| chosen(candidates).any(|it| it.files.contains(path));
    let workflows = project.read_workflows();
    let used = workflows.iter().filter(|(path, _)| is_used(path));
    Survey::of(used.map(|(_, workflow)| workflow), &project.repository)
}

/// Makes the project what it will be with the draft.
fn adopt(candidates: &[Candidate], project: &mut Project) {
    project.keep_only(|path| chosen(candidates).any(|it| it.path == path));
    for job in chosen(candidates).flat_map(|it| it.skipped.keys()) {
        project.site.jobs.entry(job.clone()).or_default().skip = true;
    }
}

fn chosen(candidates: &[Candidate]) -> impl Iterator<Item = &Candidate> {
    candidates.iter().filter(|it| it.left_out.is_none())
}

/// What was chosen, and what was left out that the user may have wanted.
fn summary(candidates: &[Candidate]) -> Vec<String> {
    let (mut chosen, mut hosted, mut reasons) = (Vec::new(), Vec::new(), Vec::new());
    for candidate in candidates {
        let name = candidate.name().to_owned();
        match &candidate.left_out {
            None => chosen.push(name),
            Some(Reason::NoClusterJob) => hosted.push(name),
            Some(reason) => reasons.push(format!("Left out {name}: {reason}.")),
        }
        let jobs = candidate.skipped.iter();
        reasons.extend(jobs.map(|(job, reason)| format!("Left out the job {job}: {reason}.")));
    }

    let list = |names: &[String]| {
        format!(
            "{}: {}",
            counted(names.len(), "workflow"),
            some_of(names, MOST_NAMES)
        )
    };
    let mut lines = vec![match chosen.is_empty() {
        true => "Found no workflow that can be built.".to_owned(),
        false => format!("Chose {}.", list(&chosen)),
    }];
    if candidates.iter().any(Candidate::awaits_config) {
        lines.push("None of their jobs for a cluster can run yet.".to_owned());
    }
    if !hosted.is_empty() {
        lines.push(format!("Found no job for a cluster in {}.", list(&hosted)));
    }
    if reasons.len() > MOST_REASONS {
        let others = reasons.split_off(MOST_REASONS - 1).len();
        reasons.push(format!("The config gives the reasons for {others} more."));
    }
    lines.extend(reasons);
    lines
}
