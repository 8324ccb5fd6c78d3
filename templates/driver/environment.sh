# shellcheck shell=bash
# requires: runtime/core/shell runtime/core/given

# Shell that restores the submitter's environment. Jobs that are submitted later, from a node, must
# start from it too.
WF_ENVIRONMENT=
WF_ENVIRONMENT_IS_OURS= # Whether this process has no variables but the submitter's.
WF_GITHUB_SUMMARY=
WF_UNDER_RUNNER=${GITHUB_ACTIONS-}

set_environment() { WF_ENVIRONMENT=$1; }

capture_environment() {
  local backend=$1 name
  WF_GITHUB_SUMMARY=${WF_UNDER_RUNNER:+${GITHUB_STEP_SUMMARY-}}
  unset MAKEFLAGS MFLAGS MAKELEVEL MAKEOVERRIDES MAKE_TERMOUT MAKE_TERMERR GNUMAKEFLAGS
  unset WF_GIVEN WF2SLURM_{LEG,SIGNAL} "${!SQUEUE_@}" "${!SCANCEL_@}"
  export -n WF_CALLER
  # These would undo what the driver relies on.
  unset SBATCH_{EXPORT,WAIT,ARRAY_INX,OUTPUT,ERROR,OPEN_MODE,REQUEUE,GET_USER_ENV,JOB_NAME}
  for name in "${!SBATCH_@}"; do
    [[ ${!name} ]] || unset "$name"
  done
  [[ -z $WF_UNDER_RUNNER ]] || unset "${!GITHUB_@}" "${!RUNNER_@}" "${!ACTIONS_@}"
  [[ -z ${SLURM_JOB_ID-}${SLURM_JOBID-} ]] || leave_allocation "$backend"
  for name in "${!SLURM_@}"; do
    [[ ! $name =~ ^SLURM_(MEM_|CPU_BIND|NTASKS|NPROCS|NNODES|CPUS_|GPUS|TRES_) ]] || unset "$name"
  done

  WF_ENVIRONMENT=$(print_environment)
  WF_ENVIRONMENT_IS_OURS=1
}

leave_allocation() {
  local backend=$1 name
  for name in "${!SLURM@}" "${!SRUN_@}" "${!PMI@}"; do
    [[ $name =~ ^SLURM_(CONF|CONF_SERVER|CLUSTERS|JWT)$ ]] || unset "$name"
  done
  # `make local` stays in the allocation, and may use only its GPUs.
  if [[ $backend == slurm ]]; then
    unset CUDA_VISIBLE_DEVICES ROCR_VISIBLE_DEVICES GPU_DEVICE_ORDINAL ZE_AFFINITY_MASK TMPDIR
  fi
}

# What would change how our own bash works stays aside, also when this is read back.
print_environment() {
  local wf_name
  for wf_name in $(compgen -e); do
    if [[ $wf_name != @(_|PWD|OLDPWD|SHLVL) ]]; then
      printf 'export %s=%q\n' "$wf_name" "${!wf_name}"
    fi
  done
  for wf_name in "${!WF_USER_VARIABLES[@]}"; do
    printf 'wf_export_for_user %s %q\n' "$wf_name" "${WF_USER_VARIABLES[$wf_name]}"
  done
  printf 'wf_set_user_functions %q\n' "$WF_USER_FUNCTIONS"
}

# For a driver that a job has started with next to no variables: it finds Slurm as the submitter did.
take_on_environment() {
  eval "$WF_ENVIRONMENT" 2>/dev/null
  WF_ENVIRONMENT_IS_OURS=1
}

# Replaces this subshell with a command that has the submitter's environment.
exec_as_submitter() {
  if [[ -z $WF_ENVIRONMENT_IS_OURS ]]; then
    # Whoever looks at a run later may have other variables, and secrets among them.
    hide_environment
    take_on_environment
  fi
  ((${#WF_HIDDEN[@]} == 0)) || set -- env "${WF_HIDDEN[@]}" "$@"
  wf_exec_as_user "$@"
}

hide_environment() {
  local wf_entry wf_name
  while IFS= read -rd '' wf_entry; do
    wf_name=${wf_entry%%=*}
    if [[ $wf_name == *[^A-Za-z0-9_]* ]]; then
      [[ $wf_name == BASH_FUNC_* ]] || wf_hide_variable "$wf_name"
    else
      export -n "${wf_name?}"
    fi
  done < <(env -0)
}

# Sets REPLY to a line `NAME=VALUE` for each variable that sbatch takes as a flag.
list_sbatch_variables() {
  local name lines=''
  for name in "${!SBATCH_@}"; do
    lines+=$name=${!name//$'\n'/ }$'\n'
  done
  REPLY=${lines%$'\n'}
}
