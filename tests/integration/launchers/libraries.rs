//! Real training libraries and their launchers, on CPUs. `variables` and `ports` test the same quickly.

use std::collections::BTreeSet;

use super::on_lab;
use crate::support::{Repo, libraries};

const IGNITE: &str = r#"
import os, sys
import ignite.distributed as idist

idist.initialize("gloo")
with open(os.environ["TRACE"], "a") as trace:
    trace.write(f"{sys.argv[1]} {idist.get_rank()} of {idist.get_world_size()}\n")
idist.finalize()
"#;

const LIGHTNING: &str = r#"
import os, sys
from lightning.fabric import Fabric

fabric = Fabric(accelerator="cpu", devices=int(sys.argv[2]), num_nodes=int(sys.argv[3]))
fabric.launch()
fabric.barrier()
with open(os.environ["TRACE"], "a") as trace:
    trace.write(f"{sys.argv[1]} {fabric.global_rank} of {fabric.world_size}\n")
"#;

/// Listens until both legs of its launcher do.
const LISTENER: &str = r#"
import os, pathlib, sys, time
import torch.distributed as dist

dist.init_process_group("gloo")
trace, name = pathlib.Path(os.environ["TRACE"]), sys.argv[-1]
if dist.get_rank() == 0:
    with trace.open("a") as lines:
        lines.write(f"{name} {os.environ['MASTER_PORT']}\n")
while trace.read_text().count(name) < 2:
    time.sleep(0.1)
dist.destroy_process_group()
"#;

fn with_libraries() -> Option<Repo> {
    let mut repo = on_lab()?;
    repo.prepend_path(libraries()?.join("bin"));
    // torchrun must start its workers with the Python that has the libraries.
    repo.stand_in("torchrun", r#"exec python -m torch.distributed.run "$@""#);
    repo.set_env("DS_ACCELERATOR", "cpu");
    repo.write("with_ignite.py", IGNITE);
    repo.write("with_lightning.py", LIGHTNING);
    repo.write("listen.py", LISTENER);
    Some(repo)
}

fn ranks(launches: &[(&str, u32)]) -> Vec<String> {
    let lines = |&(name, size)| (0..size).map(move |rank| format!("{name} {rank} of {size}"));
    launches.iter().flat_map(lines).collect()
}

#[test]
#[ignore = "it needs what `.ci/run --all` installs"]
fn ignite_and_lightning_start_their_own_workers_on_one_node() {
    let Some(repo) = with_libraries() else { return };
    repo.steps(
        "
        - uses: actions/checkout@v4
        - run: torchrun --nproc_per_node=2 with_ignite.py ignite
        - run: python with_lightning.py lightning 2 1
        ",
    );
    repo.run_on_lab().succeeds();
    let expected = ranks(&[("ignite", 2), ("lightning", 2)]);
    assert_eq!(repo.sorted_trace(), expected);
}

#[test]
#[ignore = "it needs what `.ci/run --all` installs"]
fn ignite_and_lightning_work_in_a_job_of_two_nodes() {
    let Some(repo) = with_libraries() else { return };
    repo.steps(
        "
        - uses: actions/checkout@v4
        - run: torchrun --nnodes=2 --nproc_per_node=2 with_ignite.py ignite
        - run: python with_lightning.py plain 2 1
        - run: srun --nodes=2 --ntasks-per-node=1 python with_lightning.py srun 1 2
        ",
    );
    repo.run_on_lab().succeeds();
    let expected = ranks(&[("ignite", 4), ("plain", 2), ("srun", 2)]);
    assert_eq!(repo.sorted_trace(), expected);
}

#[track_caller]
fn two_legs_listen_side_by_side(launcher: &str) {
    let Some(repo) = with_libraries() else { return };
    repo.config("[defaults]\nsbatch = ['--nodelist=node3']");
    let workflow = "
        on: push
        jobs:
          test:
            runs-on: ubuntu-latest
            strategy: { matrix: { leg: [a, b] } }
            steps:
              - uses: actions/checkout@v4
              - run: LAUNCHER listen.py port
        ";
    repo.workflow("main", &workflow.replace("LAUNCHER", launcher));
    repo.run_on_lab().succeeds();
    let ports = BTreeSet::from_iter(repo.trace());
    assert_eq!(ports.len(), 2, "{ports:?}");
    assert!(!ports.contains("port 29500"));
}

#[test]
#[ignore = "it needs what `.ci/run --all` installs"]
fn two_legs_of_deepspeed_share_a_node() {
    two_legs_listen_side_by_side("deepspeed --num_gpus 1");
}

#[test]
#[ignore = "it needs what `.ci/run --all` installs"]
fn two_legs_of_accelerate_share_a_node() {
    two_legs_listen_side_by_side("accelerate launch --multi_gpu --num_processes 2");
}

#[test]
#[ignore = "it needs what `.ci/run --all` installs"]
fn two_legs_of_colossalai_share_a_node() {
    two_legs_listen_side_by_side("colossalai run --nproc_per_node 1");
}
