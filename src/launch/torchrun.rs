//! `torchrun`, and the modules `torch.distributed.run` and `torch.distributed.launch`.

use super::call::{Arg, Call};
use super::findings::Findings;
use super::flags::{Flag, Flags, Style, Syntax};
use super::value::Value;
use super::{Need, Size, each_node};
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

/// On one node, a fixed port would be shared with any other job that lands there.
fn use_own_port(call: &Call, flags: &Flags, backend: &str, findings: &mut Findings) {
    if flags.has("standalone") || backend.starts_with("etcd") || call.within.wrapper {
        return;
    }
    let fixed = |flag: &&Flag| {
        let port = flag
            .value
            .as_ref()
            .and_then(|value| value.split(&[':']).pop());
        port.is_some_and(|port| port.text().is_some_and(|port| port != "0"))
    };
    let (flag, own) = match flags.get("rdzv-endpoint") {
        None if backend != "c10d" => (flags.get("master-port").filter(fixed), ""),
        None => (flags.get("rdzv-backend"), " --rdzv_endpoint=localhost:"),
        endpoint => (endpoint.filter(fixed), "localhost:"),
    };
    let Some(flag) = flag else {
        return;
    };

    // Launchers that run side by side need the different ports that the script gives them.
    let word = flag.args.last().and_then(|arg| arg.word.clone());
    let Some(word) = word.filter(|_| !call.within.background) else {
        findings.report(
            Diagnostic::new(
                Code::FixedPort,
                "two jobs on one node would both listen on this launcher's port",
            )
            .help("use `--standalone`, or `$PET_MASTER_PORT`, which is a port of the job's own"),
        );
        return;
    };
    let port = format!("{own}\"$PET_MASTER_PORT\"");
    match flag.args {
        _ if flag.name == "rdzv-backend" => findings.replace(word.end..word.end, port),
        [_] => findings.replace(word, format!("{}={port}", flag.written)),
        _ => findings.replace(word, port),
    }
    findings.note(
        "$PET_MASTER_PORT is a port of this job's own, in place of one that jobs would share.",
    );
}
