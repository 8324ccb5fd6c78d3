# shellcheck shell=bash
# requires: runtime/core/bin

# Libraries take Slurm's variables for a sign that srun has started them, and a batch script has only
# half of them. So steps get those of an interactive job, in which programs start their own workers.
wf_adjust_slurm_variables() {
  [[ ${SLURM_JOB_ID-} ]] || return 0
  if [[ -z ${SLURM_NTASKS-} ]]; then # Ignite needs it wherever there is a job id.
    export {SLURM_NTASKS,WF_ADDED_NTASKS}="${SLURM_JOB_NUM_NODES:-1}"
  fi
  # Under any other name, Lightning leaves its workers to srun.
  export WF_JOB_NAME=${SLURM_JOB_NAME-} SLURM_JOB_NAME=interactive
  # Slurm 26.05 sets these, which used to mark a task of srun.
  unset SLURM_STEP_ID SLURM_STEPID

  # mpirun counts Slurm's tasks as its slots, and the header has one a node. On a runner each CPU is one.
  [[ -z ${SLURM_JOB_CPUS_PER_NODE-} ]] || export SLURM_TASKS_PER_NODE=$SLURM_JOB_CPUS_PER_NODE
  wf_wrap_slurm_commands
}

# What libraries were told would mislead Slurm's own commands.
wf_undo_adjustments() {
  [[ ${SLURM_NTASKS-} != "${WF_ADDED_NTASKS-}" ]] || unset SLURM_NTASKS
  [[ ${SLURM_JOB_NAME-} != interactive ]] || export SLURM_JOB_NAME=${WF_JOB_NAME-}
  unset WF_ADDED_NTASKS
}

# srun takes its defaults from the header's variables, which describe the whole job and not a step.
# The srun of a job that a step submits would inherit them too.
wf_forget_header() {
  wf_undo_adjustments
  unset "${!SLURM_NTASKS@}" "${!SLURM_CPUS_PER_@}" "${!SLURM_GPUS@}" "${!SLURM_MEM_PER_@}" "${!SLURM_TRES_PER_@}"
  unset SLURM_NPROCS SLURM_NNODES SLURM_JOB_NUM_NODES SLURM_TASKS_PER_NODE SLURM_CONSTRAINT SLURM_EXPORT_ENV
  [[ ${SLURM_TRES_BIND-} != gres/gpu:per_task:* ]] || unset SLURM_TRES_BIND # From --gpus-per-task.
}

# Any script that a step runs may call these, so every job has them.
wf_wrap_slurm_commands() {
  local name names=()
  for name in sbatch salloc srun; do
    if hash "$name" 2>/dev/null; then names+=("$name"); fi
  done
  ((${#names[@]})) || return 0
  wf_add_commands "${names[@]}" <<WRAPPER
#!$BASH -p
$(declare -f wf_undo_adjustments wf_forget_header wf_call_slurm)
wf_call_slurm "\$@"
WRAPPER
}

# Replaces the wrapper with the next command of its name on PATH.
wf_call_slurm() {
  local wf_name=${0##*/} wf_program
  wf_program=$(PATH=${PATH##*"${0%/*}":} type -P "$wf_name")
  if [[ $wf_name == srun ]]; then
    wf_undo_adjustments
  else
    wf_forget_header
    unset "${!SLURM_STEP@}" "${!SLURM_CPU_BIND@}" SLURM_{JOB_GPUS,DISTRIBUTION,THREADS_PER_CORE}
  fi
  export -n SHELLOPTS BASHOPTS # They are this shell's by now.
  exec "${wf_program:?$wf_name is not on PATH}" "$@"
}
