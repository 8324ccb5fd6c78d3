//! `wf2slurm init`

mod defaults;
mod draft;
mod survey;

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use self::survey::Survey;
use super::cluster::Cluster;
use super::note;
use super::project::{CONFIG_NAME, Project, Selection};

pub fn run() -> ExitCode {
    let mut project = Project::open(&Selection::default());
    let survey = Survey::of(&project.read_workflows());
    let output = project.compile(&project.default_out()).output;
    let text = draft::config(&survey, &output, &Cluster::ask(None));

    let path = project.repository.locate(CONFIG_NAME);
    let shown = path.display();
    match File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes())) {
        Ok(()) => {
            note(&format!(
                "Wrote `{shown}`. Uncomment what your site needs, then run `wf2slurm build`."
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
