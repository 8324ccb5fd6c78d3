# shellcheck shell=bash
# requires: runtime/core/workspace runtime/launch/variables

# Keeps what the launchers must know of the allocation, under names that a job step does not change.
wf_note_allocation() {
  export WF_JOB=${SLURM_JOB_ID-} WF_JOB_NODES=${SLURM_JOB_NUM_NODES:-1} WF_JOB_SHELL=$BASHPID
  export WF_JOB_CPUS=${SLURM_CPUS_ON_NODE:-1} WF_JOB_GPUS=${SLURM_GPUS_ON_NODE:-0}
  WF_SRUN=${WF_SRUN:-$(type -P srun)}
  export WF_SRUN WF_LAUNCHES=$WF_TEMP/launches
}

# A login shell's defaults for srun, such as a time limit, are meant for the user's own lines.
# This leaves those that only a new allocation reads, such as the partition.
wf_forget_srun_defaults() {
  unset "${!SRUN_@}" "${!SLURM_BCAST@}" "${!SLURM_CONTAINER@}" "${!SLURM_CPU_@}" "${!SLURM_EXIT_@}"
  unset "${!SLURM_GPU_@}" "${!SLURM_GRES@}" "${!SLURM_MEM_BIND@}" "${!SLURM_SPREAD_@}" "${!SLURM_THREAD@}"
  unset SLURM_{BURST_BUFFER,CLUSTERS,CLUSTER_CONSTRAINT,COMPRESS,CORE_SPEC,DEPENDENCY,DISTRIBUTION,EXACT,EXCLUSIVE}
  unset SLURM_{EXTERNAL_LAUNCHER,HINT,HOSTFILE,IMMEDIATE,KILL_BAD_EXIT,MPI_TYPE,NCORES_PER_SOCKET,NO_KILL}
  unset SLURM_{NSOCKETS_PER_NODE,OVERCOMMIT,REMOTE_CWD,RESV_PORTS,SEND_LIBS,SIGNAL,SRUN_MULTI,STEP_GRES}
  unset SLURM_{TEST_EXEC,TIMELIMIT,TRES_BIND,WAIT,WORKING_DIR} SLURM_{,TASK_}{PROLOG,EPILOG}
  unset SLURM_{DEBUG,DISABLE_STATUS,LABELIO,OPEN_MODE,UNBUFFEREDIO} SLURM_STD{IN,OUT,ERR}MODE SLURMD_DEBUG
}
