//! What a plan asks of the cluster, read off the `#SBATCH` lines. It is also the JSON format.

use indexmap::IndexSet;
use serde::Serialize;

use crate::expand::ANY_LEG;
use crate::plan::{Call, Directive, JobPlan, LegPlan, Plan, Resources, Script, Srun};
use crate::site::minutes_of;

const SIZE_FLAGS: [&str; 3] = ["--nodes=", "--cpus-per-task=", "--time="];
const BY_LABEL: &str = "the label that `runs-on` gives";

#[derive(Serialize)]
pub struct Overview {
    pub workflows: Vec<Workflow>,
    pub gpu_hours: Total,
}

#[derive(Serialize)]
pub struct Workflow {
    pub id: String,
    pub path: String,
    pub jobs: Vec<Job>,
    pub gpu_hours: Total,
}

#[derive(Serialize)]
pub struct Total {
    /// `None` if some leg's share is unknown.
    pub at_most: Option<f64>,
    /// The sum over the other legs.
    pub known: f64,
}

#[derive(Serialize)]
pub struct Job {
    /// Unique in the workflow. `needs` and `called_by` hold these.
    pub id: String,
    pub folder: String,
    pub needs: Vec<String>,
    pub called_by: Option<String>,
    pub is_call: bool,
    pub left_out: Option<String>,
    pub legs: Vec<Leg>,
}

#[derive(Serialize)]
pub struct Leg {
    pub name: String,
    pub script: String,
    #[serde(flatten)]
    pub allocation: Allocation,
}

#[derive(PartialEq, Serialize)]
pub struct Allocation {
    #[serde(flatten)]
    pub sizes: Sizes,
    pub other_flags: Vec<Flag>,
    pub late_labels: Vec<LateLabel>,
    pub gpu_hours: Option<f64>,
    pub unknown_because: Option<&'static str>,
}

/// The sizes if a `runs-on` that is known only at submit time gives this label.
#[derive(PartialEq, Serialize)]
pub struct LateLabel {
    pub label: String,
    #[serde(flatten)]
    pub sizes: Sizes,
}

#[derive(PartialEq, Serialize)]
pub struct Sizes {
    pub nodes: Size,
    pub gpus_per_node: Size,
    pub cpus_per_node: Size,
    pub minutes: Size,
}

#[derive(PartialEq, Serialize)]
pub struct Size {
    /// `None` if it is not one number yet, and then `expression` gives it.
    pub value: Option<u64>,
    pub expression: Option<String>,
    pub origin: Option<String>,
}

#[derive(PartialEq, Serialize)]
pub struct Flag {
    pub flag: String,
    pub origin: String,
}

impl Overview {
    pub fn of(workflows: Vec<Workflow>) -> Self {
        let gpu_hours = Total::of(workflows.iter().flat_map(|workflow| &workflow.jobs));
        Self {
            workflows,
            gpu_hours,
        }
    }
}

impl Workflow {
    pub fn of(plan: &Plan) -> Self {
        let jobs: Vec<Job> = plan.jobs.iter().map(|job| Job::of(plan, job)).collect();
        Self {
            id: plan.id.clone(),
            path: plan.path.clone(),
            gpu_hours: Total::of(jobs.iter()),
            jobs,
        }
    }

    /// The folders of the jobs that a job needs.
    pub fn needed_by<'a>(&'a self, job: &Job) -> IndexSet<&'a str> {
        let needed = self.jobs.iter().filter(|it| job.needs.contains(&it.id));
        needed.map(|it| it.folder.as_str()).collect()
    }
}

impl Total {
    fn of<'a>(jobs: impl Iterator<Item = &'a Job>) -> Self {
        let legs = jobs.flat_map(|job| &job.legs);
        let shares: Vec<_> = legs.map(|leg| leg.allocation.gpu_hours).collect();
        let known = shares.iter().flatten().fold(0.0, |sum, share| sum + share);
        Self {
            at_most: (!shares.contains(&None)).then_some(known),
            known,
        }
    }
}

impl Job {
    fn of(plan: &Plan, job: &JobPlan) -> Self {
        let calling_leg = job.path.rsplit_once('/').map(|(leg, _)| leg);
        let beside = |id: &String| match calling_leg {
            Some(leg) => format!("{leg}/{id}"),
            None => id.clone(),
        };
        let leg = |leg: &LegPlan| {
            Some(Leg {
                name: leg.name.clone(),
                script: format!("{}/{}", plan.id, leg.file),
                allocation: Allocation::of(job, leg, leg.script.as_ref()?),
            })
        };
        let caller = calling_leg.and_then(|leg| leg.rsplit_once('/'));
        Self {
            id: job.path.clone(),
            folder: job.folder.clone(),
            needs: job.needs.iter().map(beside).collect(),
            called_by: caller.map(|(job, _)| job.to_owned()),
            is_call: job.is_call,
            left_out: job.left_out.map(|reason| reason.to_string()),
            legs: job.legs.iter().filter_map(leg).collect(),
        }
    }
}

impl Allocation {
    fn of(job: &JobPlan, leg: &LegPlan, script: &Script) -> Self {
        let resources = &script.resources;
        let late_label = |(label, resources): (&String, &Resources)| LateLabel {
            label: label.clone(),
            sizes: Sizes::of(resources),
        };
        let late_labels: Vec<_> = script.by_late_label.iter().map(late_label).collect();
        let mut sizes = Sizes::of(resources);
        sizes.leave_open(&late_labels, script);
        let has_gpus_flag = gpus_flag(resources).is_some();
        let is_other = |flag: &str| match flag.split_once('=') {
            Some(("--gres", gres)) => {
                let is_only_a_count = !gres.contains(',') && gres.matches(':').count() <= 1;
                !is_only_a_count || resources.gpus == 0 || has_gpus_flag
            }
            Some(("--gpus-per-node", gpus)) => gpus.contains(':'),
            _ => !SIZE_FLAGS.iter().any(|size| flag.starts_with(size)),
        };
        let others = resources.directives.iter().filter(|it| is_other(&it.flag));
        let other_flags = others.map(|directive| Flag {
            flag: directive.flag.clone(),
            origin: directive.origin.clone(),
        });

        let gpu_hours = match (hidden_gpus(leg, script), sizes.gpus_per_node.value) {
            (Some(reason), _) => Err(reason),
            (None, Some(0)) => Ok(0.0),
            _ if leg.name == ANY_LEG || job.path.contains(ANY_LEG) => {
                Err("the matrix is known only during a run")
            }
            _ => [&sizes.nodes, &sizes.gpus_per_node, &sizes.minutes]
                .iter()
                .try_fold(1.0, |product, size| Some(product * size.value? as f64))
                .map(|gpu_minutes| gpu_minutes / 60.0)
                .ok_or("a size is known only when the job is submitted"),
        };
        Self {
            sizes,
            other_flags: other_flags.collect(),
            late_labels,
            gpu_hours: gpu_hours.ok(),
            unknown_because: gpu_hours.err(),
        }
    }
}

/// Why a leg may take GPUs that its header does not show.
fn hidden_gpus(leg: &LegPlan, script: &Script) -> Option<&'static str> {
    let resources = &script.resources;
    let mut words = leg.job.iter().flat_map(Call::all_words);
    if script.has_late_label() {
        Some("`runs-on` is known only when the job is submitted")
    } else if resources.srun == Some(Srun::Queues) && words.any(|it| it.mentions("srun")) {
        Some("`srun` queues for an allocation of its own")
    } else if resources.gpus_are_uncounted {
        Some("the config's `sbatch` asks for GPUs")
    } else {
        None
    }
}

/// The line that asks for GPUs, if that is not `--gres`.
fn gpus_flag(resources: &Resources) -> Option<&Directive> {
    resources
        .directives
        .iter()
        .find(|it| it.flag.starts_with("--gpus"))
}

impl Sizes {
    fn of(resources: &Resources) -> Self {
        let [nodes, cpus_per_node, minutes] = SIZE_FLAGS.map(|flag| Size::of(flag, resources));
        Self {
            nodes,
            gpus_per_node: Size::of_gpus(resources),
            cpus_per_node,
            minutes,
        }
    }

    pub fn each(&self) -> [&Size; 4] {
        [
            &self.nodes,
            &self.gpus_per_node,
            &self.cpus_per_node,
            &self.minutes,
        ]
    }

    /// A size that some label would change is not one number yet.
    fn leave_open(&mut self, labels: &[LateLabel], script: &Script) {
        let runs_on: Vec<_> = script
            .runner
            .labels
            .late
            .iter()
            .map(ToString::to_string)
            .collect();
        let own = [
            &mut self.nodes,
            &mut self.gpus_per_node,
            &mut self.cpus_per_node,
            &mut self.minutes,
        ];
        for (index, size) in own.into_iter().enumerate() {
            if labels
                .iter()
                .any(|it| it.sizes.each()[index].value != size.value)
            {
                *size = Size {
                    value: None,
                    expression: Some(runs_on.join(", ")),
                    origin: Some(BY_LABEL.to_owned()),
                };
            }
        }
    }
}

impl Size {
    pub fn depends_on_label(&self) -> bool {
        self.origin.as_deref() == Some(BY_LABEL)
    }

    const NONE: Self = Self {
        value: Some(0),
        expression: None,
        origin: None,
    };

    fn of_gpus(resources: &Resources) -> Self {
        match gpus_flag(resources) {
            _ if resources.gpus == 0 => Self::NONE,
            None => Self::of("--gres=", resources),
            Some(Directive { flag, origin }) => match resources.gpus_are_uncounted {
                false if flag.starts_with("--gpus-per-node=") => {
                    Self::of("--gpus-per-node=", resources)
                }
                is_uncounted => Self {
                    value: (!is_uncounted).then_some(resources.gpus),
                    expression: is_uncounted.then(|| flag.clone()),
                    origin: Some(origin.clone()),
                },
            },
        }
    }

    fn of(flag: &str, resources: &Resources) -> Self {
        let mut directives = resources.directives.iter();
        let Some(directive) = directives.find(|it| it.flag.starts_with(flag)) else {
            return Self::NONE;
        };
        let mut late = resources.late.iter().map(ToString::to_string);
        let written = late.find(|it| it.starts_with(flag));
        let written = &written.as_ref().unwrap_or(&directive.flag)[flag.len()..];
        let amount = match flag {
            "--gres=" | "--gpus-per-node=" => count_of_gres(written),
            _ => written,
        };
        let value = match flag {
            // Slurm takes 0 for no limit.
            "--time=" => minutes_of(amount).filter(|it| *it > 0).map(u64::from),
            _ => amount.parse().ok(),
        };
        Self {
            value,
            expression: value.is_none().then(|| amount.to_owned()),
            origin: Some(directive.origin.clone()),
        }
    }
}

/// The GPUs come last in a `--gres`, and a late count may hold colons itself.
fn count_of_gres(gres: &str) -> &str {
    let literal = gres.split('$').next().unwrap_or(gres);
    &gres[literal.rfind(':').map_or(0, |colon| colon + 1)..]
}
