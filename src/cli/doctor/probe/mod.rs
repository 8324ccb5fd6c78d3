//! `doctor --probe`: one tiny job in each partition, for what only a node can tell.

mod job;
mod queue;
mod report;

use std::env;
use std::path::Path;
use std::time::Duration;

use clap::Args;
use indexmap::IndexMap;

pub use self::job::Engine;
use self::job::Probe;
pub use self::queue::Interrupted;
use self::queue::Outcome;
use super::Checkup;
use super::basics::scratch_beside;
use super::request::Request;
use crate::cli::cluster::Cluster;

const GITHUB: &str = "https://github.com";

#[derive(Args)]
#[group(skip)]
pub struct Options {
    /// Submit one tiny job to each partition in use, and report what its node finds
    #[arg(long)]
    pub probe: bool,

    /// How long to wait for those jobs before they are cancelled
    #[arg(
        long,
        value_name = "SECONDS",
        default_value_t = 300,
        requires = "probe"
    )]
    probe_wait: u64,

    /// The address that stands for the internet [default: $GITHUB_SERVER_URL, or https://github.com]
    #[arg(long, value_name = "URL", requires = "probe")]
    probe_url: Option<String>,
}

#[derive(Default)]
pub struct Probes {
    by_place: IndexMap<String, Probe>,
}

impl Probes {
    /// Makes the probe of a job's partition cover that job too.
    pub fn add(
        &mut self,
        request: &Request,
        cluster: &Cluster,
        most_minutes: Option<u64>,
        engine: Option<&Engine>,
    ) {
        let default = cluster.rules_of(None).first().map(|it| it.name.as_str());
        let mut place = match request.get("partition").or(default) {
            Some(name) => format!("the partition `{name}`"),
            None => "the default partition".to_owned(),
        };
        if let Some(name) = request.get("clusters") {
            place += &format!(" of `{name}`");
        }
        let new = Probe::like(request, cluster, most_minutes);
        let probe = self.by_place.entry(place).or_insert_with(|| new.clone());
        let engine = probe.engine.take().or_else(|| engine.cloned());
        if new.has_gpu && !probe.has_gpu {
            *probe = new;
        }
        probe.engine = engine;
    }

    pub fn run(
        &self,
        options: &Options,
        state: &Path,
        run_setup: bool,
        checkup: &mut Checkup,
    ) -> Result<(), Interrupted> {
        let server = env::var("GITHUB_SERVER_URL").ok();
        let url = options.probe_url.clone().or(server);
        let url = url.as_deref().filter(|it| !it.is_empty()).unwrap_or(GITHUB);
        if !url.starts_with("http://") && !url.starts_with("https://") {
            let what = format!("no node was probed, since `{url}` is no web address");
            checkup.problem(&what, "give `--probe-url` one that starts with https://");
            return Ok(());
        }
        if self.by_place.is_empty() {
            checkup.remark("no node was probed, since there is no job that could start");
            return Ok(());
        }

        let probed = queue::Signals::catch().and_then(|signals| {
            let folder = scratch_beside(state)?;
            let probes = self.by_place.iter();
            let jobs = probes.map(|(place, probe)| probe.job(place, url, run_setup));
            let patience = Duration::from_secs(options.probe_wait);
            queue::run(&Vec::from_iter(jobs), folder.path(), patience, &signals)
        });
        let outcomes: Vec<Outcome> = match probed {
            Ok(outcomes) => outcomes?,
            Err(error) => {
                let what = format!("no node was probed: {}", error.kind());
                checkup.problem(&what, "see that the state folder can be written");
                return Ok(());
            }
        };
        for ((place, probe), outcome) in self.by_place.iter().zip(outcomes) {
            let topic = report::Topic {
                place,
                probe,
                url,
                run_setup,
            };
            topic.tell(&outcome, checkup);
        }
        Ok(())
    }
}
