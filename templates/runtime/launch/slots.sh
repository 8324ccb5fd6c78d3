# shellcheck shell=bash

# mpirun counts Slurm's tasks as its slots, and the header has one a node. On a runner each CPU is one.
wf_mpi_slots() {
  [[ -z ${SLURM_JOB_CPUS_PER_NODE-} ]] || export SLURM_TASKS_PER_NODE=$SLURM_JOB_CPUS_PER_NODE
}
