# shellcheck shell=bash
# requires: runtime/core/workspace

# Keeps what the launchers must know of the allocation, under names that a job step does not change.
wf_note_allocation() {
  export WF_JOB=${SLURM_JOB_ID-} WF_JOB_NODES=${SLURM_JOB_NUM_NODES:-1} WF_JOB_SHELL=$BASHPID
  export WF_JOB_CPUS=${SLURM_CPUS_ON_NODE:-1} WF_JOB_GPUS=${SLURM_GPUS_ON_NODE:-0}
  WF_SRUN=${WF_SRUN:-$(type -P srun)}
  export WF_SRUN WF_LAUNCHES=$WF_TEMP/launches
}

# srun takes its defaults from the header's variables, which describe the whole job and not a step.
wf_forget_header() {
  unset "${!SLURM_NTASKS@}" "${!SLURM_CPUS_PER_@}" "${!SLURM_GPUS@}" "${!SLURM_MEM_PER_@}" "${!SLURM_TRES_PER_@}"
  unset SLURM_NPROCS SLURM_NNODES SLURM_JOB_NUM_NODES SLURM_TASKS_PER_NODE SLURM_CONSTRAINT SLURM_EXPORT_ENV
  if [[ ${SLURM_TRES_BIND-} == gres/gpu:per_task:* ]]; then # From --gpus-per-task.
    unset SLURM_TRES_BIND
  fi
}
