//! The nodes, GPUs and CPUs that an srun line would be given on a login node.

use super::Line;
use super::formats::{Gres, count_hosts};
use crate::launch::value::Value;
use crate::launch::{Need, Size};

pub const TASK_FLAGS: &[&str] = &["nodes", "ntasks", "ntasks-per-node", "nodelist"];
pub const GPU_FLAGS: &[&str] = &[
    "gres",
    "gpus",
    "gpus-per-node",
    "gpus-per-task",
    "gpus-per-socket",
    "tres-per-task",
];

/// Where a line leaves the number of nodes to Slurm, each is taken to have this many GPUs.
const GPUS_ON_A_NODE: u64 = 8;

/// A value, and the words that ask for it.
type Asked<T> = (String, T);

/// The error says why the size cannot be known.
pub fn needs(line: &Line) -> Result<Vec<Asked<Need>>, String> {
    let shape = Shape::read(line)?;
    let (nodes_source, nodes) = shape.nodes();
    let (tasks_source, tasks) = shape.tasks_per_node(&nodes);
    let gpus = shape.gpus_per_node(&nodes, &tasks, &tasks_source);
    let mut needs = vec![(nodes_source, Need::Nodes(nodes.clone()))];

    let gpu_count = gpus
        .as_ref()
        .map_or(Size::Known(0), |(_, gres)| gres.count.clone());
    let tasks = match count(line, "ntasks-per-gpu")? {
        Some((_, each)) if shape.tasks.is_none() => gpu_count.times(&each),
        _ => tasks,
    };
    if let Some((source, each)) = count(line, "cpus-per-task")? {
        let tasks = if line.flags.has("overcommit") {
            &Size::ONE
        } else {
            &tasks
        };
        needs.push((both(&tasks_source, &source), Need::Cpus(tasks.times(&each))));
    } else if let Some((source, each)) = count(line, "cpus-per-gpu")? {
        needs.push((source, Need::Cpus(gpu_count.times(&each))));
    } else if !line.flags.has("overcommit") {
        needs.push((tasks_source, Need::Tasks(tasks)));
    }
    if let Some((source, least)) = count(line, "mincpus")? {
        needs.push((source, Need::Tasks(least)));
    }

    if let Some((source, gres)) = gpus {
        if gres.kind != "gpu" {
            needs.push((source.clone(), Need::GpuKind(gres.kind)));
        }
        needs.push((source, Need::Gpus(gres.count)));
    }
    let others = shape.other_gres.into_iter();
    needs.extend(others.map(|(source, gres)| (source, Need::OtherGres(gres))));
    Ok(needs)
}

#[derive(Default)]
struct Shape {
    nodes: Option<Asked<Size>>,
    hosts: Option<Asked<Size>>,
    tasks: Option<Asked<Size>>,
    tasks_per_node: Option<Asked<Size>>,
    gpus: Option<Asked<Gres>>,
    gpus_per_node: Option<Asked<Gres>>,
    gpus_per_task: Option<Asked<Gres>>,
    other_gres: Vec<Asked<String>>,
}

impl Shape {
    fn read(line: &Line) -> Result<Self, String> {
        for name in ["gpus-per-socket", "ntasks-per-socket"] {
            if line.flags.has(name) && !line.flags.has("ntasks") {
                return Err(format!("`--{name}` depends on the node"));
            }
        }
        let hosts =
            |list: &Value| Some(Size::Known(list.text().and_then(count_hosts).unwrap_or(1)));
        let mut shape = Self {
            // Slurm may start a range with its least.
            nodes: setting(line, "nodes", |value| {
                value.split(&['-', ',', ':'])[0].size()
            })?,
            hosts: setting(line, "nodelist", hosts)?,
            tasks: count(line, "ntasks")?,
            tasks_per_node: count(line, "ntasks-per-node")?,
            gpus: setting(line, "gpus", Gres::read_gpus)?,
            gpus_per_node: setting(line, "gpus-per-node", Gres::read_gpus)?,
            gpus_per_task: setting(line, "gpus-per-task", Gres::read_gpus)?,
            other_gres: Vec::new(),
        };
        if let Some((source, list)) = setting(line, "tres-per-task", read_list)? {
            let gpu = list.into_iter().find(|(_, gres)| gres.is_gpu());
            shape.gpus_per_task = gpu.map(|(_, gres)| (source, gres)).or(shape.gpus_per_task);
        }
        if let Some((source, mut list)) = setting(line, "gres", read_list)? {
            let gpu = list.iter().position(|(_, gres)| gres.is_gpu());
            let has_gpus = [&shape.gpus, &shape.gpus_per_node, &shape.gpus_per_task]
                .iter()
                .any(|gpus| gpus.is_some());
            let other_card = || {
                list.iter()
                    .position(|(_, gres)| !has_gpus && gres.is_accelerator())
            };
            if let Some(at) = gpu.or_else(other_card) {
                shape.gpus_per_node = Some((source.clone(), list.remove(at).1));
            }
            for (written, _) in list {
                let written = written.text().ok_or_else(|| not_known(&source))?;
                if written != "none" {
                    shape.other_gres.push((source.clone(), written.to_owned()));
                }
            }
        }
        Ok(shape)
    }

    fn nodes(&self) -> Asked<Size> {
        if let Some(nodes) = &self.nodes {
            return nodes.clone();
        }
        let implied = match self {
            Self {
                tasks: Some((all, tasks)),
                tasks_per_node: Some((each, per_node)),
                ..
            } => (both(all, each), tasks.shared_by(per_node)),
            Self {
                gpus: Some((all, gpus)),
                gpus_per_node: Some((each, per_node)),
                ..
            } => (both(all, each), gpus.count.shared_by(&per_node.count)),
            Self {
                gpus: Some((source, gpus)),
                ..
            } => spread(source, &gpus.count, 1),
            Self {
                tasks: Some((all, tasks)),
                gpus_per_task: Some((each, gpus)),
                ..
            } => spread(&both(all, each), tasks, gpus.count.known().unwrap_or(1)),
            _ => ("srun".to_owned(), Size::ONE),
        };
        match &self.hosts {
            Some((source, hosts)) if hosts.max(&implied.1) == *hosts => {
                (source.clone(), hosts.clone())
            }
            _ => implied,
        }
    }

    fn tasks_per_node(&self, nodes: &Size) -> Asked<Size> {
        match (&self.tasks, &self.tasks_per_node) {
            (Some((source, Size::Known(all))), Some((_, Size::Known(most)))) if all < most => {
                (source.clone(), Size::Known(*all))
            }
            (_, Some(per_node)) => per_node.clone(),
            (Some((source, all)), None) => (source.clone(), all.shared_by(nodes)),
            (None, None) => match (&self.gpus, &self.gpus_per_task) {
                (Some((source, all)), Some((_, each))) => (
                    source.clone(),
                    all.count.shared_by(&each.count).shared_by(nodes),
                ),
                _ => ("srun".to_owned(), Size::ONE),
            },
        }
    }

    fn gpus_per_node(&self, nodes: &Size, tasks: &Size, tasks_source: &str) -> Option<Asked<Gres>> {
        let (source, gres, count) = match self {
            Self {
                gpus_per_node: Some((source, gres)),
                ..
            } => (source.clone(), gres, gres.count.clone()),
            Self {
                gpus_per_task: Some((source, gres)),
                ..
            } => (both(tasks_source, source), gres, tasks.times(&gres.count)),
            Self {
                gpus: Some((source, gres)),
                ..
            } => (source.clone(), gres, gres.count.shared_by(nodes)),
            _ => return None,
        };
        let kind = gres.kind.clone();
        Some((source, Gres { kind, count }))
    }
}

/// The nodes that hold `count` things of `gpus` GPUs each.
fn spread(source: &str, count: &Size, gpus: u64) -> Asked<Size> {
    let on_a_node = GPUS_ON_A_NODE.checked_div(gpus).unwrap_or(u32::MAX.into());
    let source = format!("{source}, at {GPUS_ON_A_NODE} GPUs a node");
    (source, count.shared_by(&Size::Known(on_a_node)))
}

fn read_list(value: &Value) -> Option<Vec<(Value, Gres)>> {
    let with_gres = |item: Value| Gres::read(&item).map(|gres| (item, gres));
    value.split(&[',']).into_iter().map(with_gres).collect()
}

fn count(line: &Line, name: &str) -> Result<Option<Asked<Size>>, String> {
    setting(line, name, Value::size)
}

fn setting<T>(
    line: &Line,
    name: &str,
    read: impl Fn(&Value) -> Option<T>,
) -> Result<Option<Asked<T>>, String> {
    let Some((source, value)) = line.get(name) else {
        return Ok(None);
    };
    let value = read(&value).ok_or_else(|| not_known(&source))?;
    Ok(Some((source, value)))
}

fn not_known(source: &str) -> String {
    format!(
        "the value of `{}` cannot be worked out before it runs",
        source.trim_start_matches("srun ")
    )
}

/// Joins `srun -n` and `srun -c` into `srun -n -c`.
fn both(first: &str, second: &str) -> String {
    format!("{first} {}", second.trim_start_matches("srun "))
}
