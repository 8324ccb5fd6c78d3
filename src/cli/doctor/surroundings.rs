//! Looks for what the legs need, in one shell for each way in which they are prepared.

use std::collections::BTreeMap;
use std::path::Path;

use indexmap::{IndexMap, IndexSet};

use super::Checkup;
use super::needs::{Need, expectations, preparations};
use crate::cli::machine::ask;
use crate::cli::words::some_of;
use crate::plan::Plan;
use crate::site::Site;

const PROBE: &str = concat!(
    include_str!("../../../templates/runtime/core/hooks.sh"),
    include_str!("../../../templates/runtime/modules.sh"),
    include_str!("../../../templates/runtime/conda.sh"),
    include_str!("../../../templates/runtime/conda/commands.sh"),
    include_str!("../../../templates/runtime/conda/guard.sh"),
    include_str!("../../../templates/runtime/container/config.sh"),
    include_str!("../../../templates/runtime/container/image.sh"),
    include_str!("../../../templates/runtime/actions/site-tool.sh"),
    include_str!("../../../templates/runtime/actions/setup/common.sh"),
    include_str!("../../../templates/runtime/actions/setup/python.sh"),
    include_str!("../../../templates/runtime/actions/setup/uv.sh"),
    include_str!("../../../templates/doctor/prepare.sh"),
    include_str!("../../../templates/doctor/tools.sh"),
    include_str!("../../../templates/doctor/probe.sh"),
);

/// Needs, each with the jobs that have it, as `WORKFLOW/FOLDER`.
type Needs = IndexMap<Need, IndexSet<String>>;

#[derive(Default)]
pub struct Surroundings {
    by_preparations: IndexMap<Vec<Need>, Needs>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Found,
    /// With what the probe said, which may be nothing.
    Missing(String),
    /// Its path has a variable without a value, which the probe's words name.
    Unset(String),
    /// It is missing, and the job would try to download it, as the probe says.
    ToDownload(String),
    /// It is missing, but the job has a `setup` that was not run.
    MayComeFromSetup,
}

impl Surroundings {
    pub fn add(&mut self, plan: &Plan, site: &Site) {
        for job in &plan.jobs {
            let name = format!("{}/{}", plan.id, job.folder);
            for leg in &job.legs {
                let Some(script) = &leg.script else { continue };
                let first = preparations(script);
                let needs = self.by_preparations.entry(first.clone()).or_default();
                for need in first.into_iter().chain(expectations(script, site)) {
                    needs.entry(need).or_default().insert(name.clone());
                }
            }
        }
    }

    pub fn check(self, state: &Path, root: &Path, run_setup: bool, checkup: &mut Checkup) {
        let mut findings: BTreeMap<(Need, Verdict), IndexSet<String>> = BTreeMap::new();
        for mut needs in self.by_preparations.into_values() {
            let is_skipped = |need: &Need| !run_setup && need.is_setup();
            let skips_setup = needs.keys().any(is_skipped);
            needs.retain(|need, _| !is_skipped(need));
            let answers = match probe(&needs, state, root) {
                Ok(answers) => answers,
                Err(cause) => {
                    let what = format!("modules, environments and images are unchecked: {cause}");
                    checkup.problem(&what, "see that `modules` and `setup` work in a shell here");
                    continue;
                }
            };
            for ((need, jobs), verdict) in needs.into_iter().zip(answers) {
                let verdict = match verdict {
                    Verdict::Missing(_) | Verdict::ToDownload(_)
                        if skips_setup && setup_can_give(&need) =>
                    {
                        Verdict::MayComeFromSetup
                    }
                    Verdict::Unset(_) if skips_setup => Verdict::MayComeFromSetup,
                    verdict => verdict,
                };
                findings.entry((need, verdict)).or_default().extend(jobs);
            }
        }

        let mut unpulled = IndexSet::new();
        for ((need, verdict), jobs) in findings {
            if matches!(need, Need::PulledImage { .. }) && verdict != Verdict::Found {
                unpulled.insert(need);
            } else {
                tell(&need, &verdict, &Vec::from_iter(jobs), checkup);
            }
        }
        if let Some(first) = unpulled.first() {
            let lines = unpulled.iter().map(complaint).collect::<Vec<_>>();
            checkup.note(&lines.join("\n"), first.fix());
        }
    }
}

fn setup_can_give(need: &Need) -> bool {
    matches!(
        need,
        Need::Conda(_) | Need::Node(_) | Need::Tool(_) | Need::Runtime(_) | Need::Mount(_)
    )
}

fn probe(needs: &Needs, state: &Path, root: &Path) -> Result<Vec<Verdict>, String> {
    if needs.is_empty() {
        return Ok(Vec::new());
    }
    let scratch = tempfile::tempdir().map_err(|error| error.to_string())?;
    let folders = [scratch.path(), state, root].map(Path::to_string_lossy);
    let questions: Vec<String> = needs.keys().flat_map(Need::question).collect();
    let mut command = vec!["bash", "-c", PROBE, "probe"];
    command.extend(folders.iter().map(AsRef::<str>::as_ref));
    command.extend(questions.iter().map(String::as_str));

    let verdict = |line: &str| match line.split_once(' ').unwrap_or((line, "")) {
        ("found", _) => Verdict::Found,
        ("unset", said) => Verdict::Unset(said.trim().to_owned()),
        ("download", said) => Verdict::ToDownload(said.trim().to_owned()),
        (_, said) => Verdict::Missing(said.trim().to_owned()),
    };
    let verdicts: Vec<Verdict> = ask(&command, "")?.lines().map(verdict).collect();
    match needs.get_index(verdicts.len()) {
        Some((need, _)) => Err(format!("{} ended the shell", need.name())),
        None => Ok(verdicts),
    }
}

fn complaint(need: &Need) -> String {
    format!("{} {}", need.name(), need.complaint())
}

fn tell(need: &Need, verdict: &Verdict, jobs: &[String], checkup: &mut Checkup) {
    let mut what = complaint(need);
    if let Verdict::Missing(said) | Verdict::Unset(said) | Verdict::ToDownload(said) = verdict
        && !said.is_empty()
    {
        what += &format!(": {said}");
    }
    what += &format!("\nneeded by {}", some_of(jobs, 3));
    match (verdict, need) {
        (Verdict::Found, Need::Variable(_)) => {}
        (Verdict::Found, _) => checkup.ok(&need.name()),
        (Verdict::Missing(_) | Verdict::Unset(_), _) => checkup.problem(&what, need.fix()),
        (Verdict::ToDownload(_), _) => checkup.warning(&what, need.fix()),
        (Verdict::MayComeFromSetup, _) => {
            let advice = "the config's `setup` may see to that; `--run-setup` runs it here first";
            checkup.note(&what, advice);
        }
    }
}
