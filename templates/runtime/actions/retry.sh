# shellcheck shell=bash
# requires: runtime/actions/run

# nick-fields/retry. Locals start with `wf_`, so as not to hide the command's variables.
wf_action_retry() {
  local wf_attempt wf_attempts wf_limit wf_shell wf_code wf_status wf_failure
  wf_in max_attempts 3
  wf_attempts=$REPLY
  wf_retry_limit
  wf_limit=$REPLY
  [[ $wf_attempts =~ ^[1-9][0-9]*$ && $wf_limit =~ ^[0-9.]+[ms]$ ]] ||
    wf_die "max_attempts and the timeout must be numbers, not '$wf_attempts' and '${wf_limit%?}'"
  wf_in shell bash
  wf_shell="timeout -k 10 $wf_limit $REPLY {0}"
  wf_action_code command
  wf_code=$REPLY

  for ((wf_attempt = 1; ; wf_attempt++)); do
    wf_retry_once "$wf_shell" "$wf_code"
    wf_status=$REPLY wf_failure=${REPLY/#[0-9]*/exit code $REPLY}
    wf_out total_attempts "$wf_attempt"
    [[ $wf_status != 0 ]] || break
    wf_say "attempt $wf_attempt of $wf_attempts failed: $wf_failure"
    if ((wf_attempt == wf_attempts)) || ! wf_retry_is_wanted "$wf_status"; then
      break
    fi
    wf_retry_prepare
    wf_action_code new_command_on_retry
    wf_code=${REPLY:-$wf_code}
  done

  wf_out exit_code "${wf_status/timeout/1}"
  [[ $wf_status == 0 ]] || wf_out exit_error "$wf_failure"
  wf_in continue_on_error false
  [[ ${REPLY,,} == true ]] || return "${wf_status/timeout/1}"
}

# Sets REPLY to the time limit, as `timeout` takes it.
wf_retry_limit() {
  wf_in timeout_minutes 0
  if [[ $REPLY == 0 ]]; then
    wf_in timeout_seconds 0
    REPLY+=s
  else
    REPLY+=m
  fi
}

# Sets REPLY to the exit code, or to `timeout`.
wf_retry_once() {
  (wf_action_run "$@") &
  # `timeout` leaves the step's process group, so a cancellation has to be passed on.
  trap 'kill "$!"; wait; exit 143' TERM
  REPLY=0
  wait "$!" || REPLY=$?
  REPLY=${REPLY/#124/timeout}
}

wf_retry_is_wanted() {
  local status=$1
  wf_in retry_on any
  case $REPLY:$status in
    error:timeout | timeout:[0-9]*) return 1 ;;
  esac
  wf_in retry_on_exit_code "$status"
  [[ $status == timeout || $REPLY == "$status" ]]
}

wf_retry_prepare() {
  wf_in retry_wait_seconds 10
  sleep "$REPLY"
  wf_action_code on_retry_command
  if [[ -n $REPLY ]]; then
    (wf_action_run 'sh {0}' "$REPLY") || wf_warn 'on_retry_command failed'
  fi
}
