# shellcheck shell=bash
# requires: store/debug runtime/core/about
# if-present: runtime/core/log runtime/core/setup runtime/core/verdict runtime/core/program
# if-present: runtime/core/ending runtime/core/workspace

# For `make shell`, the leg's own script runs these. It sets the job up as before, and a shell takes
# the place of the first step.
wf_debug_job() {
  local run=$1 attempt=$2 place=$3 try=$4
  exec {WF_USER_INPUT}<&0 {WF_USER_ERRORS}>&2
  unset "${!SLURM_STEP@}" SLURM_PROCID SLURM_LOCALID
  wf_borrow_functions "$run"
  wf_open_attempt "$run" "$attempt"
  wf_open_try "$place" "$try"
  wf_start_log
  wf_thaw_context
  about
  wf_instead_of_steps wf_debug_shell
}

# shellcheck disable=SC2153 # The job has these variables.
wf_debug_shell() {
  local wf_status=1
  wf_thaw_variables
  wf_say "this is ${WF_PLACE%/*} on $HOSTNAME, with the variables of the step that failed and no secrets"
  wf_flush_log

  wf_set_command sh -c 'command -v bash >/dev/null && exec bash -c "$0" || exec sh' '
    [[ -z ${WF_CONDA_LOGIN-} ]] || conda activate "$WF_CONDA_LOGIN"
    exec bash --rcfile "${WF_CONDA:-/dev/null}${WF_CONDA:+/hook.sh}"'
  trap : INT
  if [[ -z $WF_SKIP_ALL ]]; then
    # bash 4.4 would copy `1>&"$WF_RAW_LOG"` into the leg's folder as a redirection to a file.
    eval "(wf_enter_step && wf_launch) <&$WF_USER_INPUT 1>&$WF_RAW_LOG 2>&$WF_USER_ERRORS"
    wf_status=$?
  fi
  wf_stop_processes
  wf_remove_temporary "$WF_WORK"
  exit "$wf_status"
}
