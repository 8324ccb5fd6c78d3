//! The allocation that each way of writing a launcher asks for.

use super::job;
use crate::support::Repo;

/// Nodes, and the GPUs and CPUs of each.
type Shape = (u32, u32, u32);

pub const NOTHING: Shape = (1, 0, 2);
const ENV: &str = "{ NODES: 2, GPUS: 4, LAUNCH: torchrun --nnodes=2 --nproc_per_node=4 }";

/// Builds one job for each script.
fn build(runs_on: &str, scripts: &[&str]) -> Repo {
    let jobs = scripts.iter().enumerate();
    let jobs = jobs.map(|(index, script)| job(&format!("j{index}"), runs_on, script));
    let repo = Repo::new();
    let jobs: String = jobs.collect();
    repo.workflow("main", &format!("on: push\nenv: {ENV}\njobs:\n{jobs}"));
    repo
}

#[track_caller]
pub fn check_on(runs_on: &str, table: &[(Shape, &str)]) {
    let scripts: Vec<_> = table.iter().map(|(_, script)| *script).collect();
    let repo = build(runs_on, &scripts);
    repo.build(&[]).succeeds();
    let mut wrong = Vec::new();
    for (index, (expected, script)) in table.iter().enumerate() {
        let header = repo.header(&format!("main/j{index}/j{index}.sbatch"));
        let (nodes, gpus) = header.shape();
        let cpus = header.get("cpus-per-task").and_then(|it| it.parse().ok());
        let found = (nodes, gpus, cpus.expect("every header has CPUs"));
        if found != *expected {
            wrong.push(format!("{found:?}, not {expected:?}, from: {script}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[track_caller]
pub fn check(table: &[(Shape, &str)]) {
    check_on("self-hosted", table);
}

#[track_caller]
pub fn all_give(shape: Shape, scripts: &[&str]) {
    check(&Vec::from_iter(scripts.iter().map(|it| (shape, *it))));
}

#[test]
fn srun_flags_in_every_spelling() {
    all_give(
        (2, 4, 12),
        &[
            "srun --nodes=2 --ntasks-per-node=4 --cpus-per-task=3 --gres=gpu:4 a",
            "srun --nodes 2 --ntasks-per-node 4 --cpus-per-task 3 --gres gpu:4 a",
            "srun -N2 -n8 -c3 --gpus-per-task=1 a",
            "srun -N 2 -n 8 -c 3 -G 8 a",
            "srun -lN2 -vvn 8 -K -uc3 --gpus-per-node 4 a",
            "srun -n8 --tasks-per-node=4 -c3 --gres=gpu:a100:4 a",
            "srun --nodes=2-4 --ntasks-per-n=4 --cpus-per-t=3 --gpus-per-n=v100:4 a",
            "srun -N2 --gres=gpu:4 --cpus-per-gpu=3 a",
            "srun -w 'node[1-2]' --ntasks-per-node=4 -c3 --tres-per-task=gres/gpu:1 a",
            "srun -N9 -N2 -c12 --kill-on-bad-exit=1 --exclusive --gres=gpu:4 -- a -N5",
            "/opt/slurm/bin/srun '-N2' \"-c\"12 --gres=\"gpu:4\" a --gres=gpu:8",
            "srun -N$NODES -n$((NODES * GPUS)) -c3 --gres=gpu:${{ env.GPUS }} a",
        ],
    );
}

#[test]
fn srun_sizes_that_are_implied() {
    check(&[
        (NOTHING, "srun a"),
        ((1, 0, 6), "srun -n6 a"),
        ((1, 1, 4), "srun --gres=gpu a"),
        (
            (1, 4, 16),
            "srun -n4 --ntasks-per-node=8 --gpus-per-task=1 a",
        ),
        ((2, 8, 32), "srun -n16 --gpus-per-task=1 a"),
        ((1, 2, 8), "srun --gres=mlu:2 a"),
        ((2, 8, 32), "srun -N2 --gres=gpu:1 a; srun --gres=gpu:8 b"),
        (
            (2, 4, 16),
            "srun -N2 torchrun --nnodes=2 --nproc_per_node=4 a.py",
        ),
        ((2, 4, 16), "srun $LAUNCH a.py"),
    ]);
}

#[test]
fn torchrun_flags_in_every_spelling() {
    all_give(
        (2, 4, 16),
        &[
            "torchrun --nnodes=2 --nproc_per_node=4 a.py",
            "torchrun --nnodes 2 --nproc-per-node 4 a.py --nnodes 9",
            "torchrun --nnode=2 --nproc=4 -m package.a",
            "torchrun --nnodes=2:4 --rdzv-backend c10d --no-python --nproc-per-node 4 a",
            "python -m torch.distributed.run --nnodes=2 --nproc_per_node=4 a.py",
            "python3.11 -u -W ignore -mtorch.distributed.launch --use_env --nnodes 2 --nproc_per_node 4 a.py",
            "$CONDA_PREFIX/bin/torchrun --nnodes=$NODES --nproc_per_node=\"${GPUS}\" a.py",
            "torchrun --nnodes=${{ env.NODES }} --nproc_per_node=${UNSET:-4} a.py",
            "PET_NNODES=2 PET_NPROC_PER_NODE=4 torchrun a.py",
        ],
    );
}

#[test]
fn a_launcher_in_every_place() {
    let places = [
        "if true; then @; fi",
        "if @; then echo passed; fi",
        "for model in a b; do\n  @\ndone",
        "until @; do sleep 1; done",
        "case $X in a) @ ;; esac",
        "cd src && @ || exit 1",
        "@ 2>&1 | tee log",
        "yes | @",
        "(@)",
        "{ @; } >log",
        "! @",
        "train() { @; }\ntrain",
        "result=$(@)",
        "A=1 B='x y' @",
        "env -u A B=1 @",
        "time @",
        "/usr/bin/time -v @",
        "timeout -k 5 30m @",
        "nohup nice -n 5 @ &\nwait",
        "conda run -n train --no-capture-output @",
        "uv run --extra gpu @",
        "bash -ec 'cd src; @'",
        "cmd='@'\n$cmd",
        "cmd=\"@\"\neval \"$cmd\"",
        "cmd=(@)\n\"${cmd[@]}\"",
    ];
    let launchers = [
        "torchrun --nnodes=2 --nproc_per_node=4 a.py",
        "srun -N2 --gres=gpu:4 a",
    ];
    for launcher in launchers {
        let scripts = places.map(|place| place.replacen('@', launcher, 1));
        all_give((2, 4, 16), &scripts.each_ref().map(String::as_str));
    }
}

#[test]
fn flags_on_continued_lines_and_in_variables() {
    all_give(
        (2, 4, 16),
        &[
            "torchrun \\\n  --nnodes 2 \\\n  --nproc_per_node \\\n  4 a.py",
            "srun -N2 \\\n  --gres=gpu:4 \\\n  a",
            "$LAUNCH a.py",
            "${{ env.LAUNCH }} a.py",
            "n=2; export gpus=4\nsrun -N $n --gres=gpu:$gpus a",
            "FLAGS='--nnodes 2'\nFLAGS+=' --nproc_per_node 4'\ntorchrun $FLAGS a.py",
            "flags=(-N2 --gres gpu:4)\nsrun \"${flags[@]}\" a",
            "for n in 1 4 2; do torchrun --nnodes=2 --nproc_per_node=$n a.py; done",
            "n=4\nif [ -e small ]; then n=1; fi\nsrun -N2 --gres=gpu:$n a",
            "cmd='torchrun --nnodes=2 --nproc_per_node=4 a.py'\nbash ../submit.sh name \"$cmd\"",
        ],
    );
}

#[test]
fn a_name_alone_is_no_launch() {
    all_give(
        NOTHING,
        &[
            "# srun -N2 --gres=gpu:4 a\ntrue",
            "true # torchrun --nnodes=2 a.py",
            "echo srun -N2 --gres=gpu:4 a",
            "echo \"next: torchrun --nnodes=2 a.py\"",
            "cat >notes <<END\nsrun -N2 --gres=gpu:4 a\nEND",
            "./srun.sh -N2 --gres=gpu:4 a",
            "pytest tests/torchrun --nnodes=2 a.py",
            "python torchrun.py --nnodes=2 a.py",
            "cp torchrun deepspeed mpirun bin",
            "pip install deepspeed accelerate colossalai",
            "unused='torchrun --nnodes=2 a.py'",
            "command -v torchrun; srun --version; deepspeed --help; accelerate env",
            "ssh login 'srun -N2 --gres=gpu:4 a'",
            "/usr/bin/grep 'torchrun --nnodes=2 a.py' log",
        ],
    );
}

#[test]
fn other_launchers() {
    check(&[
        ((1, 4, 16), "deepspeed --num_gpus 4 a.py"),
        ((2, 8, 32), "deepspeed --num_nodes=2 --num_gpus=8 a.py"),
        ((1, 4, 16), "deepspeed --include localhost:2,3 a.py"),
        ((1, 1, 4), "deepspeed a.py --num_gpus 4"),
        ((1, 2, 8), "accelerate launch --multi_gpu a.py"),
        (
            (2, 4, 16),
            "accelerate launch --mixed_precision bf16 --num_machines 2 --num_processes 8 a.py",
        ),
        ((1, 0, 3), "accelerate launch --cpu --num_processes=3 a.py"),
        ((1, 4, 16), "colossalai run --nproc_per_node 4 a.py"),
        (
            (1, 2, 8),
            "horovodrun -np 2 -H localhost:2 --gloo python a.py",
        ),
        (
            (1, 0, 6),
            "mpirun --allow-run-as-root --mca btl tcp -np 6 ./a",
        ),
        ((1, 0, 4), "mpiexec -n 1 ./a : -n 3 ./b"),
        ((2, 0, 4), "mpirun -np 8 --map-by ppr:4:node ./a"),
        (NOTHING, "mpirun --oversubscribe -np 64 ./a"),
    ]);
}

#[test]
fn labels_decide_what_a_worker_needs() {
    let torchrun = "torchrun --nproc_per_node=6 a.py";
    check_on("ubuntu-latest", &[((1, 0, 6), torchrun)]);
    check_on("4gpu", &[((1, 4, 16), "true"), ((1, 6, 24), torchrun)]);
    check_on("gpu", &[((1, 1, 4), "true"), ((1, 2, 8), "mpirun -np 2 a")]);
}

#[test]
fn the_build_refuses_a_launcher_that_needs_ssh() {
    for script in [
        "horovodrun -np 8 -H a:4,b:4 python a.py",
        "colossalai run --nproc_per_node 4 --hostfile hosts a.py",
        "deepspeed --include a:0@b:0 a.py",
        "mpirun -np 8 --hostfile hosts ./a",
    ] {
        let outcome = build("self-hosted", &[script]).build(&[]);
        outcome.exits(1).says("launcher-needs-ssh");
    }
}
