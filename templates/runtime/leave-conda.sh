# shellcheck shell=bash
# requires: runtime/core/foreign

# Deactivates the conda environments that were active where the job was submitted.
wf_leave_conda() {
  local wf_level
  [[ ${CONDA_PREFIX-} ]] || return 0
  for ((wf_level = ${CONDA_SHLVL:-0}; wf_level > 0; wf_level--)); do
    if [[ -x ${CONDA_EXE-} ]]; then
      wf_run_foreign eval "$("$CONDA_EXE" shell.posix deactivate)"
    elif [[ -x ${MAMBA_EXE-} ]]; then
      wf_run_foreign eval "$("$MAMBA_EXE" shell deactivate --shell bash)"
    fi
  done
  if [[ ${CONDA_PREFIX-} ]]; then # The program that activated it is not on this machine.
    PATH=${PATH//"$CONDA_PREFIX/bin:"/}
    unset "${!CONDA_PREFIX@}" CONDA_{DEFAULT_ENV,PROMPT_MODIFIER,SHLVL}
  fi
}
