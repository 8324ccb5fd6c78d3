//! Runs a commit's own driver, which is that commit's code. No other file runs any of it.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use super::decide::trust::{Trust, may_inherit};
use super::home::{Finished, Home};
use super::ledger::Event;
use super::settings::Settings;
use crate::cli::store::tracking;

pub struct Driver<'a> {
    pub home: &'a Home,
    pub settings: &'a Settings,
    /// The output folder in poll's clone.
    pub out: PathBuf,
}

impl Driver<'_> {
    /// Prints the workflows that the event starts.
    pub fn list(&self, event: &Event, payload: &Value) -> Result<Finished, String> {
        let mut bash = self.command("bash", event.trust);
        bash.arg(self.out.join("run.sh"))
            .args(["dispatch", "--list"]);
        bash.args(self.variables(event, payload)?);
        bash.args(event.since.iter().map(|commit| format!("--since={commit}")));
        self.home.finish(&mut bash)
    }

    pub fn submit(
        &self,
        event: &Event,
        payload: &Value,
        workflow: &str,
    ) -> Result<Finished, String> {
        let mut make = self.command("make", event.trust);
        make.args(["-s", "-C"])
            .arg(self.out.join(workflow))
            .arg("submit");
        make.args(self.variables(event, payload)?);
        if let (Trust::Full, Some(file)) = (event.trust, &self.settings.secrets) {
            make.arg(format!("SECRETS={}", file.display()));
        }
        self.home.finish(&mut make)
    }

    /// Jobs that this submits get the environment that the run began with, so it needs little.
    pub fn settle(&self, run: &Path) -> Result<Finished, String> {
        let mut bash = self.command("bash", Trust::NoSecrets);
        self.home.finish(bash.args(tracking::settling(run)))
    }

    fn variables(&self, event: &Event, payload: &Value) -> Result<[String; 3], String> {
        let file = self.home.save("payload.json", payload)?;
        Ok([
            format!("EVENT={}", event.name),
            format!("PAYLOAD={}", file.display()),
            // The pass has judged each workflow, and one that is stale must not stop the others.
            "STALE=1".to_owned(),
        ])
    }

    fn command(&self, program: &str, trust: Trust) -> Command {
        let mut command = self.home.command(program);
        for (name, value) in env::vars_os() {
            let holds_token = self.settings.token.is_in(&value.to_string_lossy());
            if holds_token || !may_inherit(&name.to_string_lossy(), trust) {
                command.env_remove(name);
            }
        }
        // The checkout says where runs live, whatever the commit's config does.
        command.env("WF2SLURM_STATE", &self.home.state.folder);
        command
    }
}
