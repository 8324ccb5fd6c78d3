//! A repository on the stand-in, the clone from which people push, and the one in which poll runs.

use std::fs;
use std::path::PathBuf;

use serde_json::json;

use super::hub::Hub;
use crate::support::{Outcome, Repo, Running, WF2SLURM, lab, wait_until};

pub const WRITER: &str = "test-writer";
pub const SECRET: &str = "plum-walrus";

/// A `pr/` branch starts nothing by its push, so that a commit has one run.
pub const CI: &str = r#"
    on:
      push:
        branches-ignore: ['pr/**']
        tags: ['v*']
        paths-ignore: ['docs/**']
      pull_request:
    jobs:
      test:
        runs-on: ubuntu-latest
        steps:
          - uses: actions/checkout@v4
          - name: Check
            env:
              ACTION: ${{ github.event.action }}
              WORD: ${{ secrets.WORD }}
            run: |
              env >>"$TRACE.env"
              echo "$GITHUB_REF $(git log -1 --format=%s | cut -c1-5) $ACTION/$WORD" >>"$TRACE"
              if [ -e steps ]; then . ./steps; fi
"#;

pub struct Team {
    pub hub: Hub,
    pub repo: Repo,
    pub checkout: PathBuf,
}

impl Team {
    /// With Slurm, and after the first pass. `keys` are more lines for `[github]`.
    pub fn on_cluster(workflow: &str, keys: &str) -> Option<Self> {
        let team = lab().then(|| Self::new(workflow, keys))??;
        team.poll().succeeds();
        Some(team)
    }

    pub fn new(workflow: &str, keys: &str) -> Option<Self> {
        let mut repo = Repo::new();
        let hub = Hub::start(&mut repo)?;
        hub.call("grant", json!({"login": WRITER, "role": "write"}));
        repo.set_env("GITHUB_TOKEN", &hub.token);
        repo.entries("SECRETS", &[("WORD", SECRET)]);
        let (api, root) = (&hub.api, repo.root.display());
        repo.config(&format!(
            "[github]\napi = '{api}'\nrepository = 'acme/widgets'\nsecrets = '{root}/secrets'\n{keys}\n"
        ));
        repo.workflow("ci", workflow);
        repo.build(&[]).succeeds();
        repo.commit();

        let (url, checkout) = (
            format!("file://{}", hub.bare.display()),
            repo.root.join("checkout"),
        );
        repo.git(&["remote", "set-url", "origin", &url]);
        repo.git(&["push", "-q", "origin", "main"]);
        repo.git(&["clone", "-q", &url, &checkout.to_string_lossy()]);
        Some(Self {
            hub,
            repo,
            checkout,
        })
    }

    pub fn start(&self, arguments: &[&str]) -> Running {
        Running::start(
            self.repo
                .command(WF2SLURM)
                .args(arguments)
                .current_dir(&self.checkout),
        )
    }

    pub fn poll(&self) -> Outcome {
        self.start(&["poll"]).wait()
    }

    /// Commits the working tree with one more change, and pushes it to a ref under `refs/`.
    pub fn push(&self, name: &str) -> String {
        self.repo
            .write("changed", &self.repo.git(&["rev-parse", "HEAD"]));
        self.repo.commit();
        self.repo
            .git(&["push", "-qf", "origin", &format!("HEAD:refs/{name}")]);
        self.repo.git(&["rev-parse", "HEAD"])
    }

    /// Opens a pull request from `pr/fix`, and returns its head.
    pub fn open_pull(&self, fork_of: Option<&str>) -> String {
        let head = self
            .push(&fork_of.map_or("heads/pr/fix".to_owned(), |it| format!("forks/{it}/pr/fix")));
        let author = fork_of.unwrap_or(WRITER);
        self.hub.call(
            "open_pull",
            json!({"branch": "pr/fix", "author": author, "fork": fork_of.is_some()}),
        );
        head
    }

    pub fn states(&self, commit: &str) -> Vec<String> {
        self.hub.history(commit, "slurm/ci", "state")
    }

    pub fn description(&self, commit: &str) -> String {
        self.hub
            .history(commit, "slurm/ci", "description")
            .pop()
            .unwrap_or_default()
    }

    /// Polls until the commit has a verdict, and once more to show what would be done twice.
    pub fn finish(&self, commit: &str) -> Vec<String> {
        wait_until("the commit has a verdict", || {
            self.poll();
            self.states(commit).last().is_some_and(|it| it != "pending")
        });
        self.poll().succeeds();
        self.states(commit)
    }

    pub fn runs(&self) -> usize {
        fs::read_dir(self.repo.state().join("acme-widgets/runs")).map_or(0, Iterator::count)
    }
}
