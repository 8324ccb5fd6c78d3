//! Merges what labels, steps and the config ask for into one job's `#SBATCH` lines.

mod evidence;
mod gpu_flag;
mod header;
mod late_label;
mod memory;
mod names;
mod runner;
mod sizes;
mod srun;
mod time;

use indexmap::{IndexMap, IndexSet};

use self::gpu_flag::gpus_of_gres;
pub use self::header::Directive;
use self::header::{Gpus, Header};
pub use self::late_label::{UnseenLabel, known_in_part};
use self::runner::Runner;
use self::sizes::{Asked, Sizes};
pub use self::srun::Srun;
use self::time::Time;
use crate::diagnostic::Diagnostics;
use crate::expr::Template;
use crate::launch::{Demand, Helper, Need, Size};
use crate::site::{JobSettings, Site, heading};
use crate::source::Span;

/// One leg of one job.
pub struct Request<'a> {
    pub site: &'a Site,
    /// The job's name in the config's `[jobs]`: `WORKFLOW/FOLDER`.
    pub job: &'a str,
    /// The `runs-on` labels that are known now.
    pub labels: &'a [String],
    /// Those that are known only at submit time.
    pub late_labels: &'a [Template],
    /// What such a label is supposed to give.
    pub unseen_label: Option<UnseenLabel>,
    /// The container's image.
    pub image: Option<&'a str>,
    /// Where `runs-on` is written.
    pub span: Span,
    pub container_gpus: Option<ContainerGpus>,
    /// The job's `timeout-minutes`, if it has any.
    pub timeout_minutes: Option<&'a Template>,
    pub demands: &'a [Demand],
}

/// Docker's `--gpus`, or what stands for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ContainerGpus {
    All,
    Count(u32),
    /// A `--device` that is a GPU's, which is how cards other than NVIDIA's are handed over.
    Device,
}

#[derive(Clone, Debug, Default)]
pub struct Resources {
    pub directives: Vec<Directive>,
    /// Flags whose values are known at submit time, for `wf_sbatch`. They override the header.
    pub late: Vec<Template>,
    /// Where a size is late, these are the header's stand-in for it. GPUs are per node.
    pub nodes: u64,
    pub gpus: u64,
    /// How many minutes of `--time` a site's limit may cut off, or `None` if nobody chose the time.
    pub spare_minutes: Option<u64>,
    /// How often the leg starts again when the cluster cuts it short.
    pub retries: u32,
    /// Whether the config's `sbatch` asks for GPUs in a way that gives no count for each node.
    pub gpus_are_uncounted: bool,
    /// Whether the config says which nodes suit the job.
    pub chooses_nodes: bool,
    /// Whether `make local` must refuse the job.
    pub needs_slurm: bool,
    pub modules: Vec<String>,
    pub conda: Option<String>,
    pub has_private_home: bool,
    pub env: IndexMap<String, String>,
    pub setup: Vec<String>,
    /// Whether steps install from what `make pull` has stored.
    pub is_offline: bool,
    /// Shell that `make pull` runs for such a job.
    pub pull: Vec<String>,
    pub srun: Option<Srun>,
    /// Whether a step runs a command on each node.
    pub uses_each_node: bool,
    pub uses_sudo: bool,
}

pub fn resources(request: &Request, diagnostics: &mut Diagnostics) -> Resources {
    let mut job = Job {
        request,
        runner: Runner::of(request),
        demands: request.demands.iter().collect(),
    };
    let srun_queues = srun::let_srun_queue(&mut job, diagnostics);
    evidence::weigh(&mut job, srun_queues, diagnostics);
    let sizes = sizes::sizes(&job, diagnostics);
    let mut defaults = vec![&request.site.defaults];
    defaults.extend(sizes.gpus.as_ref().map(|_| &request.site.gpu_defaults));

    let mut header = Header::default();
    names::add_names(&job, &defaults, &mut header, diagnostics);
    add_sizes(&job, &defaults, &sizes, &mut header);
    let Time { minutes, spare } = time::time(&job, &defaults);
    header.set_size("--time=", &minutes.size, minutes.least, &minutes.origin);
    names::add_extras(&job, &defaults, &sizes, &mut header);
    let gpus = header.complete_gpus();
    let (directives, late) = header.finish();

    let srun = srun::srun(&job, &sizes, srun_queues);
    let chooses_nodes = names::chooses_nodes(&job, &defaults);
    let tables: Vec<_> = defaults
        .into_iter()
        .chain(job.runner.own_tables())
        .collect();
    let modules: IndexSet<_> = tables
        .iter()
        .flat_map(|table| table.modules.clone())
        .collect();
    let pull = tables.iter().filter_map(|table| table.pull.clone());
    let offline = tables.iter().rev().find_map(|table| table.offline);
    let pull: Vec<_> = pull.filter(|_| offline != Some(false)).collect();
    Resources {
        directives,
        late,
        nodes: sizes.nodes.least,
        spare_minutes: spare,
        retries: (tables.iter().rev().find_map(|table| table.retries)).unwrap_or(0),
        gpus: match (gpus, sizes.gpus) {
            (Gpus::PerNode(count), _) => count,
            // They may be accelerators of another kind.
            (_, Some(asked)) => asked.least,
            (_, None) => u64::from(gpus == Gpus::Uncounted),
        },
        gpus_are_uncounted: gpus == Gpus::Uncounted,
        chooses_nodes,
        needs_slurm: sizes.nodes.least > 1 || job.needs(Helper::Srun),
        modules: modules.into_iter().collect(),
        conda: tables.iter().rev().find_map(|table| table.conda.clone()),
        has_private_home: tables.iter().rev().find_map(|table| table.has_private_home)
            == Some(true),
        env: tables.iter().flat_map(|table| table.env.clone()).collect(),
        setup: tables
            .iter()
            .filter_map(|table| table.setup.clone())
            .collect(),
        is_offline: offline.unwrap_or(!pull.is_empty()),
        pull,
        srun,
        uses_each_node: job.needs(Helper::EachNode) || job.needs(Helper::EachNodeStep),
        uses_sudo: job.needs(Helper::Sudo),
    }
}

struct Job<'a> {
    request: &'a Request<'a>,
    runner: Runner<'a>,
    demands: Vec<&'a Demand>,
}

impl Job<'_> {
    fn needs(&self, helper: Helper) -> bool {
        let need = Need::Helper(helper);
        self.demands.iter().any(|demand| demand.need == need)
    }

    /// Help that shows lines for this job's table in the config.
    fn advice(&self, lines: &str) -> String {
        let table = heading("jobs", self.request.job);
        format!("say what the job needs in wf2slurm.toml, for example:\n\n{table}\n{lines}")
    }
}

fn add_sizes(job: &Job, defaults: &[&JobSettings], sizes: &Sizes, header: &mut Header) {
    let Sizes { nodes, gpus, cpus } = sizes;
    header.set_size("--nodes=", &nodes.size, nodes.least, &nodes.origin);
    if nodes.size != Size::ONE {
        header.set(
            "--ntasks-per-node=1".to_owned(),
            "launchers divide each node themselves",
        );
    }

    add_gres(job, defaults, gpus.as_ref(), header);
    header.set_size("--cpus-per-task=", &cpus.size, cpus.least, &cpus.origin);
}

/// The GPUs, and what else the steps' `--gres` ask for.
fn add_gres(job: &Job, defaults: &[&JobSettings], gpus: Option<&Asked>, header: &mut Header) {
    let mut others = IndexMap::new();
    for demand in &job.demands {
        if let Need::OtherGres(gres) = &demand.need {
            others
                .entry(gres.split(':').next())
                .or_insert((gres, *demand));
        }
    }
    let start: String = others
        .values()
        .map(|(gres, _)| format!("{gres},"))
        .collect();
    if let Some((_, demand)) = others.values().next() {
        header.set(
            format!("--gres={}", start.trim_end_matches(',')),
            &origin(demand),
        );
    }

    let Some(gpus) = gpus else { return };
    let (kind, kind_origin) = names::gres(job, defaults);
    let origin = match kind_origin.filter(|origin| !gpus.origin.starts_with(origin)) {
        Some(kind_origin) => format!("{}; {kind_origin}", gpus.origin),
        None => gpus.origin.clone(),
    };
    let kind = format!("{kind}:");
    let start = match gpus_of_gres(&kind) {
        Some(card) if job.request.site.uses_gpus_per_node => format!("--gpus-per-node={card}"),
        _ => format!("--gres={start}{kind}"),
    };
    header.set_size(&start, &gpus.size, gpus.least, &origin);
}

fn origin(demand: &Demand) -> String {
    match demand.step.as_str() {
        "" => demand.source.clone(),
        step => format!("{}, step \"{step}\"", demand.source),
    }
}
