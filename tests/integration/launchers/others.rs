//! Launchers other than torchrun on two nodes. Stand-ins report how they were started.

use super::on_lab;
use crate::support::Repo;

/// Writes its arguments, with HEAD for the first node and PORT for the port.
const LAUNCHER: &str = r#"
    head=$(scontrol show hostnames "$SLURM_JOB_NODELIST" | head -n 1)
    for word; do
      [[ $word != --hostfile=* ]] || word=--hostfile=$(cut -d ' ' -f 2 "${word#*=}" | paste -sd ,)
      word=${word/=$head/=HEAD}
      line+=" ${word/=$MASTER_PORT/=PORT}"
    done
    if [[ $HOSTNAME == "$head" ]]; then place=first; else place=second; fi
    echo "$place:$line" >>"$TRACE"
"#;

#[track_caller]
fn starts_on_both_nodes(repo: &Repo, step: &str, with_rank: impl Fn(u32) -> String) {
    repo.steps(&format!("- run: set -u; {step}"));
    repo.run_on_lab().succeeds();
    let expected = [
        format!("first: {}", with_rank(0)),
        format!("second: {}", with_rank(1)),
    ];
    assert_eq!(repo.sorted_trace(), expected);
}

#[test]
fn deepspeed_starts_on_each_node_without_ssh() {
    let Some(repo) = on_lab() else { return };
    repo.stand_in("deepspeed", LAUNCHER);
    let step =
        "deepspeed --num_nodes 2 --num_gpus 2 -H hosts --master_addr $HEAD a.py --node_rank 7";
    starts_on_both_nodes(&repo, step, |rank| {
        format!(
            "--no_ssh --hostfile=slots=2,slots=2 --num_nodes=2 --node_rank={rank} \
             --master_addr=HEAD --master_port=PORT --num_gpus 2 a.py --node_rank 7"
        )
    });
}

#[test]
fn accelerate_starts_on_each_node() {
    let Some(repo) = on_lab() else { return };
    repo.stand_in("accelerate", LAUNCHER);
    let step = "accelerate launch --multi_gpu --num_machines 2 --num_processes 2 --machine_rank $RANK a.py";
    starts_on_both_nodes(&repo, step, |rank| {
        format!(
            "launch --num_machines=2 --machine_rank={rank} --main_process_ip=HEAD \
             --main_process_port=PORT --deepspeed_multinode_launcher=standard \
             --multi_gpu --num_processes 2 a.py"
        )
    });
}

#[test]
fn mpirun_finds_a_slot_for_each_rank() {
    let Some(repo) = on_lab() else { return };
    // Open MPI, MPICH and Intel MPI count their slots from this variable.
    repo.stand_in("mpirun", r#"echo "$SLURM_TASKS_PER_NODE: $*" >>"$TRACE""#);
    repo.steps("- run: mpirun -np 8 -npernode 4 ./a");
    repo.run_on_lab().succeeds();
    assert_eq!(repo.trace(), ["4(x2): -np 8 -npernode 4 ./a"]);
}

#[test]
fn a_step_on_each_node_fails_as_its_failing_node_does_and_the_first_gives_outputs() {
    let Some(repo) = on_lab() else { return };
    repo.config("[jobs.'main/test']\nnodes = 2\neach-node = ['speak', 'fail']");
    repo.steps(
        r#"
        - id: speak
          run: echo "rank=$NODE_RANK of $NNODES" >>"$GITHUB_OUTPUT"
        - run: echo "${{ steps.speak.outputs.rank }}" >>"$TRACE"
        - id: fail
          run: test "$NODE_RANK" = 0 || exit 42; sleep 1d
        "#,
    );
    repo.run_on_lab().fails().says(" 42");
    assert_eq!(repo.trace(), ["0 of 2"]);
}

#[test]
fn a_launcher_fans_out_where_the_batch_script_has_a_step_id() {
    let Some(repo) = on_lab() else { return };
    // As on Slurm 26.05.
    repo.config("[defaults]\nenv = { SLURM_STEP_ID = '-5', SLURM_STEPID = '-5' }");
    repo.stand_in("torchrun", r#"echo "rank $NODE_RANK" >>"$TRACE""#);
    repo.steps("- run: torchrun --nnodes=2 --nproc_per_node=1 train.py");
    repo.run_on_lab().succeeds();
    assert_eq!(repo.sorted_trace(), ["rank 0", "rank 1"]);
}
