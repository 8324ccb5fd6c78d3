//! `torchrun`, and the modules `torch.distributed.run` and `torch.distributed.launch`.

use super::call::{Arg, Call};
use super::findings::Findings;
use super::flags::{Flags, Style, Syntax};
use super::value::Value;
use super::{Need, Size, each_node, port};
use crate::diagnostic::{Code, Diagnostic};

pub const SYNTAX: Syntax = Syntax {
    valued: "nnodes nproc-per-node rdzv-backend rdzv-endpoint rdzv-id rdzv-conf max-restarts
        monitor-interval start-method event-log-handler role log-dir redirects|r tee|t
        local-ranks-filter node-rank master-addr master-port local-addr logs-specs numa-binding
        signals-to-handle duplicate-stdout-filters duplicate-stderr-filters shutdown-timeout",
    bare: "standalone module|m no-python run-path use-env virtual-local-rank help|h version",
    style: Style::Argparse,
};

const PLACING: &[&str] = &[
    "node-rank",
    "master-addr",
    "master-port",
    "rdzv-endpoint",
    "rdzv-id",
];

pub fn inspect(call: &Call, launcher: &str, args: &[Arg], findings: &mut Findings) {
    let flags = SYNTAX.read(args);
    if flags.has("help") || flags.has("version") || flags.rest.is_empty() {
        return;
    }
    let setting = |name: &str| match flags.get(name) {
        Some(flag) => Some((format!("{launcher} {}", flag.written), flag.value.clone()?)),
        None => {
            let variable = format!("PET_{}", name.replace('-', "_").to_uppercase());
            call.variables.get(&variable).map(|value| (variable, value))
        }
    };

    let nodes = match setting("nnodes") {
        // An elastic range can start with its least.
        Some((source, value)) => (source, value.split(&[':'])[0].size()),
        None if flags.may_continue() && !flags.has("standalone") => (launcher.to_owned(), None),
        None => (launcher.to_owned(), Some(Size::ONE)),
    };
    let (source, workers) = match setting("nproc-per-node") {
        Some(setting) => setting,
        None if flags.may_continue() => (launcher.to_owned(), Value::unknown()),
        None => (launcher.to_owned(), "1".into()),
    };
    if !call.within.srun.is_some_and(|srun| srun.states_gpus) {
        let need = match (workers.size(), workers.text()) {
            (Some(count), _) if stands_in_for_nodes(call, &flags, findings) => {
                Need::Workers(count.times(nodes.1.as_ref().unwrap_or(&Size::ONE)))
            }
            (Some(count), _) => Need::Workers(count),
            (_, Some("cpu")) => Need::Tasks(Size::ONE),
            _ => Need::AnyGpus,
        };
        findings.ask(call, source, need);
    }

    let backend = setting("rdzv-backend").map(|(_, backend)| backend);
    let backend = backend.as_ref().and_then(Value::text).unwrap_or("static");
    if stands_in_for_nodes(call, &flags, findings) {
        return;
    }
    if nodes.1 == Some(Size::ONE) {
        use_own_port(call, &flags, backend, findings);
    } else if flags.has("standalone") {
        let message =
            format!("`--standalone` would keep the nodes of `{launcher}` apart, and is ignored");
        findings.report(Diagnostic::new(Code::StandaloneOnSeveralNodes, message).help("remove it"));
    }
    // With etcd, the nodes meet at a server that the flags name.
    let placing = flags.all(if backend.starts_with("etcd") {
        &[]
    } else {
        PLACING
    });
    each_node::start(call, launcher, nodes, &placing, findings);
}

/// Whether the script plays every node itself, by starting one launcher for each rank side by side.
fn stands_in_for_nodes(call: &Call, flags: &Flags, findings: &Findings) -> bool {
    let has_fixed_rank = flags
        .value("node-rank")
        .is_some_and(|rank| rank.size().is_some());
    let runs_beside_another = findings.script.commands().iter().any(|command| {
        let mut texts = command
            .words
            .iter()
            .map(|word| word.prefix().replace('_', "-"));
        command.background && texts.any(|text| text.starts_with("--node-rank"))
    });
    has_fixed_rank && runs_beside_another && call.within.srun.is_none()
}

/// With no flag for it, torchrun reads the job's port from the environment.
fn use_own_port(call: &Call, flags: &Flags, backend: &str, findings: &mut Findings) {
    if flags.has("standalone") || backend.starts_with("etcd") || call.within.wrapper {
        return;
    }
    let advice = "use `--standalone`, or `$PET_MASTER_PORT`, which is a port of the job's own";
    let (name, host) = match flags.has("rdzv-endpoint") {
        true => ("rdzv-endpoint", "localhost:"),
        false => ("master-port", ""),
    };
    if backend == "c10d" && !flags.has("rdzv-endpoint") {
        if let Some(flag) = flags.get("rdzv-backend") {
            port::append(call, flag, " --rdzv_endpoint=localhost:", advice, findings);
        }
    } else if let Some(flag) = flags.get(name).filter(|flag| port::is_fixed(flag)) {
        port::replace(call, flag, host, advice, findings);
    }
}
