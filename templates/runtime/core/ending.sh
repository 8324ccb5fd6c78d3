# shellcheck shell=bash

WF_END_HOOKS=()
WF_VERDICT=
WF_MAY_FAIL=false

wf_continue_on_error() {
  wf_text "$1" || wf_fail_job "cannot evaluate the job's continue-on-error"
  WF_MAY_FAIL=$REPLY
}

# As on GitHub, an output that is empty or holds a secret is dropped.
wf_output() {
  [[ -z $WF_SKIP_ALL ]] || return 0
  if [[ $WF_ACTION_STATUS ]]; then
    wf_composite_output "$@"
  elif ! wf_text "$2"; then
    wf_fail_job "cannot evaluate the output $1"
  elif wf_holds_secret "$REPLY"; then
    wf_warn "the output $1 is dropped, as it holds a secret"
  elif [[ $REPLY ]]; then
    wf_store_output "$1" "$REPLY" "$WF_TAINT" ||
      wf_fail_job "cannot write the output $1; is the state folder full?"
  fi
}

wf_end_job() {
  trap '' TERM INT HUP USR1 USR2
  wf_stop_timer "$WF_JOB_TIMER"
  [[ -z $WF_SLURM_IS_KILLING ]] || wf_record_result
  wf_stop_processes
  [[ $WF_STATUS == success ]] || wf_store_variables wf_save_variables

  wf_say "job ended: ${WF_VERDICT:-$WF_STATUS}${WF_REASON:+ ($WF_REASON)}"
  [[ $WF_STATUS == success ]] || wf_say "its workspace is kept in $WF_WORKSPACE"
  wf_flush_log || wf_fail_job "$WF_LOG_PROBLEM"
  wf_stop_log
  wf_record_result

  cd /
  if [[ $WF_STATUS == success ]]; then
    wf_remove "$WF_WORK"
  else
    wf_remove_temporary "$WF_WORK"
  fi
  wf_report_end
  [[ $WF_STATUS == success ]]
}

wf_stop_processes() {
  local group hook
  for hook in "${WF_END_HOOKS[@]}"; do
    "$hook"
  done
  for group in "${WF_BACKGROUND_GROUPS[@]}"; do
    # Its leader was a step, which has ended. A process with that number now leads someone else's.
    [[ -e /proc/$group ]] || wf_signal_group KILL "$group"
  done
  wf_kill_strays "$WF_LEG"
}

# Prints code that gives `make shell` the variables of the step that failed, less the secrets.
wf_save_variables() {
  local name
  echo "WF_PATH_ADDED=${WF_PATH_ADDED@Q}"
  for name in "${!WF_ENV[@]}"; do
    wf_holds_secret "${WF_ENV[$name]}" || echo "wf_set_env ${name@Q} ${WF_ENV[$name]@Q} 0"
  done
  set -- "${WF_FAILED_ENV[@]}"
  while (($#)); do
    wf_holds_secret "$2" || echo "wf_set_env ${1@Q} ${2@Q} 0"
    shift 3
  done
}

# A result is the leg's state, what it counts as for the run, the time, and a reason.
wf_record_result() {
  local state=${WF_VERDICT:-$WF_STATUS} counts_as
  counts_as=$state
  if [[ $state == failure && $WF_MAY_FAIL == true ]]; then
    counts_as=success
    WF_REASON+='; allowed by continue-on-error'
  fi
  wf_one_line "$WF_REASON"
  wf_store_result "$state" "$counts_as" "$REPLY" "$WF_CAUSE"
}
