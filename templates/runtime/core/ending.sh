# shellcheck shell=bash
# requires: runtime/core/step runtime/core/join
# if-present: runtime/composite

# only-for: wf_continue_on_error
WF_MAY_FAIL=false

wf_continue_on_error() {
  wf_text "$1" || wf_fail_job "cannot evaluate the job's continue-on-error"
  WF_MAY_FAIL=$REPLY
}

# As on GitHub, an output that is empty or holds a secret is dropped.
wf_output() {
  local name=$1 template=$2
  [[ -z $WF_SKIP_ALL ]] || return 0
  if [[ $WF_ACTION_STATUS ]]; then
    wf_composite_output "$name" "$template"
  elif ! wf_text "$template"; then
    wf_fail_job "cannot evaluate the output $name"
  elif wf_holds_secret "$REPLY"; then
    wf_warn "the output $name is dropped, as it holds a secret"
  elif [[ $REPLY ]]; then
    wf_store_output "$name" "$REPLY" "$WF_TAINT" ||
      wf_fail_job "cannot write the output $name; is the state folder full?"
  fi
}

wf_end_job() {
  trap '' TERM INT HUP USR1 USR2 RTMIN+1 RTMIN+2
  wf_stop_timer "$WF_JOB_TIMER"
  if [[ $WF_SLURM_IS_KILLING ]]; then # There may be no time for the rest.
    wf_record_result
  fi
  wf_stop_processes

  wf_say "job ended: ${WF_VERDICT:-$WF_STATUS}${WF_REASON:+ ($WF_REASON)}"
  if [[ $WF_STATUS != success ]]; then
    [[ -z $WF_PLACE ]] || wf_store_variables wf_save_variables
    wf_say "its workspace is kept in $WF_WORKSPACE"
  fi
  wf_flush_log || wf_fail_job "$WF_LOG_PROBLEM"
  wf_stop_log
  wf_record_result

  cd /
  if [[ $WF_STATUS == success ]]; then
    wf_remove "$WF_SHORT_WORK" "$WF_WORK"
  else
    wf_remove_temporary "$WF_WORK"
  fi
  [[ -z $WF_PLACE ]] || wf_report_end
  [[ $WF_STATUS == success ]]
}

wf_stop_processes() {
  local group
  wf_run_hooks end
  for group in "${WF_BACKGROUND_GROUPS[@]}"; do
    # Its leader was a step, which has ended. A process with that number now leads someone else's.
    if [[ ! -e /proc/$group ]]; then
      wf_signal_group KILL "$group"
    fi
  done
  wf_kill_strays "$WF_LEG"
}

# Prints code that gives `make shell` the variables of the step that failed, less the secrets.
# lent
wf_save_variables() {
  local name i
  echo "wf_take_path ${WF_PATH_ADDED@Q}"
  for name in "${!WF_ENV[@]}"; do
    wf_save_variable "$name" "${WF_ENV[$name]}"
  done
  for ((i = 0; i < ${#WF_FAILED_ENV[@]}; i += 3)); do
    wf_save_variable "${WF_FAILED_ENV[i]}" "${WF_FAILED_ENV[i + 1]}"
  done
}

wf_save_variable() {
  local name=$1 value=$2
  wf_holds_secret "$value" || echo "wf_set_env ${name@Q} ${value@Q} 0"
}

wf_record_result() {
  local state=${WF_VERDICT:-$WF_STATUS} reason=$WF_REASON
  local counts_as=$state
  # only-for: wf_continue_on_error
  if [[ $state == failure && $WF_MAY_FAIL == true ]]; then
    counts_as=success
    reason+='; allowed by continue-on-error'
  fi
  wf_one_line "$reason"
  wf_store_result "$state" "$counts_as" "$REPLY" "$WF_CAUSE"
}
