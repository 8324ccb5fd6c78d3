# shellcheck shell=bash

# Bash code that restores the submitter's environment. Jobs that are submitted later, from a node,
# must start from it too.
WF_ENVIRONMENT=
WF_GITHUB_SUMMARY=
WF_UNDER_RUNNER=${GITHUB_ACTIONS-}

capture_environment() {
  local name
  WF_GITHUB_SUMMARY=${WF_UNDER_RUNNER:+${GITHUB_STEP_SUMMARY-}}
  unset MAKEFLAGS MFLAGS MAKELEVEL MAKEOVERRIDES MAKE_TERMOUT MAKE_TERMERR GNUMAKEFLAGS
  unset WF_GIVEN WF2SLURM_LEG "${!SQUEUE_@}" "${!SCANCEL_@}"
  export -n WF_CALLER
  # These would undo what the driver relies on.
  unset SBATCH_{EXPORT,WAIT,ARRAY_INX,OUTPUT,ERROR,REQUEUE,GET_USER_ENV,JOB_NAME}
  for name in "${!SBATCH_@}"; do
    [[ ${!name} ]] || unset "$name"
  done
  [[ -z $WF_UNDER_RUNNER ]] || unset "${!GITHUB_@}" "${!RUNNER_@}" "${!ACTIONS_@}"
  [[ -z ${SLURM_JOB_ID-}${SLURM_JOBID-} ]] || leave_allocation
  for name in "${!SLURM_@}"; do
    [[ ! $name =~ ^SLURM_(MEM_|CPU_BIND|NTASKS|NPROCS|NNODES|CPUS_|GPUS|TRES_) ]] || unset "$name"
  done

  WF_ENVIRONMENT=$(wf_restore_shell && print_environment)
}

leave_allocation() {
  local name
  for name in "${!SLURM@}" "${!SRUN_@}" "${!PMI@}"; do
    [[ $name =~ ^SLURM_(CONF|CONF_SERVER|CLUSTERS|JWT)$ ]] || unset "$name"
  done
  # `make local` stays in the allocation, and may use only its GPUs.
  [[ $WF_BACKEND == slurm ]] || return 0
  unset CUDA_VISIBLE_DEVICES ROCR_VISIBLE_DEVICES GPU_DEVICE_ORDINAL ZE_AFFINITY_MASK TMPDIR
}

# `module` and `conda` may be exported functions.
print_environment() {
  local wf_name
  for wf_name in $(compgen -e); do
    [[ $wf_name == @(_|PWD|OLDPWD|SHLVL|SHELLOPTS|BASHOPTS) ]] ||
      printf 'export %s=%q\n' "$wf_name" "${!wf_name}"
  done
  while read -r _ _ wf_name; do
    declare -f "$wf_name"
    printf 'export -f %q\n' "$wf_name"
  done < <(declare -Fx)
}

# Replaces this subshell with a command that has the submitter's environment.
exec_as_submitter() {
  eval "$WF_ENVIRONMENT" 2>/dev/null
  ((${#WF_HIDDEN[@]} == 0)) || set -- env "${WF_HIDDEN[@]}" "$@"
  exec "$@"
}
