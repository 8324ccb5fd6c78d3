# shellcheck shell=bash
# requires: runtime/actions/run

# nick-fields/retry.
wf_action_retry() {
  local attempt attempts status limit shell command
  wf_in max_attempts 3
  attempts=$REPLY
  wf_in timeout_minutes 0
  limit=${REPLY}m
  wf_in timeout_seconds
  [[ $limit != 0m ]] || limit=${REPLY:-0}s
  [[ $attempts =~ ^[1-9][0-9]*$ && $limit =~ ^[0-9.]+[ms]$ ]] ||
    wf_die "max_attempts and the timeout must be numbers, not '$attempts' and '${limit%?}'"
  wf_in shell bash
  shell="$REPLY {0}"
  wf_action_code command
  command=$REPLY

  for ((attempt = 1; ; attempt++)); do
    wf_retry_once
    wf_out total_attempts "$attempt"
    [[ $status != 0 ]] || break
    wf_say "attempt $attempt of $attempts failed: ${status/#[0-9]*/exit code $status}"
    if ((attempt == attempts)) || ! wf_retry_is_wanted; then
      break
    fi
    wf_retry_prepare
  done

  wf_out exit_code "${status/timeout/1}"
  [[ $status == 0 ]] || wf_out exit_error "${status/#[0-9]*/exit code $status}"
  wf_in continue_on_error false
  [[ ${REPLY,,} == true ]] || return "${status/timeout/1}"
}

# Sets `status` to the exit code, or to `timeout`.
wf_retry_once() {
  status=0
  (wf_action_run "timeout -k 10 $limit $shell" "$command") &
  # `timeout` leaves the step's process group, so a cancellation has to be passed on.
  trap 'kill "$!"; wait; exit 143' TERM
  wait "$!" || status=$?
  [[ $status != 124 ]] || status=timeout
}

wf_retry_is_wanted() {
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
  wf_action_code new_command_on_retry
  command=${REPLY:-$command}
}
