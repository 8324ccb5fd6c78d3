//! Slurm's ways to ask for GPUs. A header holds only one, as sbatch refuses or ignores a second.

/// What a flag's count is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Per {
    Job,
    Node,
    Socket,
    Task,
}

/// The GPUs that one flag asks for.
#[derive(Clone, Copy, Debug)]
pub struct GpuFlag<'a> {
    pub per: Per,
    /// Such as `a100:`, or empty.
    pub card: &'a str,
    /// `None` for a list of several cards.
    pub count: Option<u64>,
}

impl<'a> GpuFlag<'a> {
    pub fn read(flag: &'a str) -> Option<Self> {
        let (name, value) = flag.split_once('=')?;
        let (per, value) = match name {
            "--gpus" => (Per::Job, value),
            "--gpus-per-node" => (Per::Node, value),
            "--gpus-per-socket" => (Per::Socket, value),
            "--gpus-per-task" => (Per::Task, value),
            "--gres" => (Per::Node, value.split(',').find_map(gpus_of_gres)?),
            _ => return None,
        };
        let (card, count) = value.split_at(value.rfind(':').map_or(0, |colon| colon + 1));
        let count = match count.parse() {
            _ if card.contains(',') => None,
            Ok(count) => Some(count),
            // `--gres=gpu` and `--gres=gpu:a100` ask for one.
            Err(_) => (name == "--gres").then_some(1),
        };
        Some(Self { per, card, count })
    }
}

/// What is left of a `--gres` without its GPUs, if anything.
pub fn without_gpus(flag: &str) -> Option<String> {
    let items = flag.strip_prefix("--gres=")?.split(',');
    let others = Vec::from_iter(items.filter(|item| gpus_of_gres(item).is_none()));
    (!others.is_empty()).then(|| format!("--gres={}", others.join(",")))
}

/// The `[CARD:]COUNT` of one item of `--gres`, if that is for GPUs.
pub fn gpus_of_gres(item: &str) -> Option<&str> {
    let (kind, rest) = item.split_once(':').unwrap_or((item, ""));
    (kind == "gpu").then_some(rest)
}
