# shellcheck shell=bash
# requires: store/debug

# For `make shell`, the leg's own script runs these. It sets the job up as before, and a shell takes
# the place of the first step.
debug_job() {
  local run=$1 attempt=$2 place=$3 try=$4
  exec {WF_USER_INPUT}<&0 {WF_USER_ERRORS}>&2
  unset "${!SLURM_STEP@}" SLURM_PROCID SLURM_LOCALID
  wf_open_attempt "$run" "$attempt"
  wf_reopen_try "$place" "$try"
  wf_start_log
  wf_thaw_context
  about
  WF_BEGIN_HOOKS+=(debug_shell)
}

debug_shell() {
  local status
  [[ -z ${WF_STEP[set-up]-} ]] || return 0
  wf_stop_timer "$WF_JOB_TIMER"
  wf_read_options shell
  WF_SCRIPT=''
  wf_thaw_variables
  wf_say "this is ${WF_PLACE%/*} on $HOSTNAME, with the variables of the step that failed and no secrets"
  wf_flush_log

  WF_ARGV=(sh -c 'command -v bash >/dev/null || exec sh
    exec bash --rcfile "${WF_CONDA:-/dev/null}${WF_CONDA:+/hook.sh}"')
  trap : INT
  # bash 4.4 would copy `1>&"$WF_RAW_LOG"` into the leg's folder as a redirection to a file.
  eval "(wf_enter_step && wf_launch) <&$WF_USER_INPUT 1>&$WF_RAW_LOG 2>&$WF_USER_ERRORS"
  status=$?
  wf_stop_processes
  wf_remove_temporary "$WF_WORK"
  exit "$status"
}
