# shellcheck shell=bash
# requires: runtime/actions/run

# nick-fields/retry. Locals start with `wf_`, so as not to hide the command's variables.
wf_action_retry() {
  local wf_attempt wf_attempts wf_seconds wf_code wf_status wf_failure
  wf_retry_number max_attempts 3
  wf_attempts=$REPLY
  wf_retry_number timeout_minutes 0
  wf_seconds=$((REPLY * 60))
  wf_retry_number timeout_seconds 0
  if (((wf_seconds > 0) == (REPLY > 0))); then
    wf_retry_fail 1 'Must specify either timeout_minutes or timeout_seconds inputs'
  fi
  wf_seconds=$((wf_seconds + REPLY))
  wf_action_code command
  wf_code=$REPLY
  [[ $wf_code == *[^[:space:]]* ]] || wf_die "the input \`command\` is empty"

  for ((wf_attempt = 1; ; wf_attempt++)); do
    wf_out total_attempts "$wf_attempt"
    wf_retry_once "$wf_seconds" "$wf_code"
    wf_status=$REPLY
    case $wf_status in
      0) break ;;
      timeout) wf_failure="Timeout of ${wf_seconds}000ms hit" ;;
      *) wf_failure="Child_process exited with error code $wf_status" ;;
    esac
    if ((wf_attempt == wf_attempts)); then
      wf_retry_fail "${wf_status/timeout/1}" "Final attempt failed. $wf_failure"
    elif ! wf_retry_is_wanted "$wf_status"; then
      wf_retry_fail "${wf_status/timeout/1}" "$wf_failure"
    fi
    wf_say "attempt $wf_attempt of $wf_attempts failed: $wf_failure"
    wf_retry_prepare
    wf_action_code new_command_on_retry
    wf_code=${REPLY:-$wf_code}
  done
  wf_out exit_code 0
}

# Ends the step. The messages are the real action's, as later steps may compare `exit_error`.
wf_retry_fail() {
  local status=$1 message=$2
  wf_out exit_code "$status"
  wf_out exit_error "$message"
  wf_in continue_on_error false
  if [[ ${REPLY,,} == true ]]; then
    wf_warn "$message"
    exit 0
  fi
  wf_error "$message"
  exit "$status"
}

# As on GitHub, only the leading digits count, and 0 gives the default.
wf_retry_number() {
  local input=$1 default=$2
  wf_in "$input" 0
  [[ $REPLY =~ ^[0-9]+ ]] || wf_die "\`$input\` must be a number, not '$REPLY'"
  REPLY=$((10#${BASH_REMATCH[0]}))
  ((REPLY > 0)) || REPLY=$default
}

# Sets REPLY to the exit code, or to `timeout`.
wf_retry_once() {
  local wf_seconds=$1 wf_code=$2 wf_start wf_end
  wf_start=$(date +%s%3N)
  wf_in shell bash
  (wf_action_run "timeout -k 10 $wf_seconds $REPLY {0}" "$wf_code") &
  # `timeout` leaves the step's process group, so a cancellation has to be passed on.
  trap 'kill "$!"; wait; exit 143' TERM
  REPLY=0
  wait "$!" || REPLY=$?
  wf_end=$(date +%s%3N)
  # These are the codes of `timeout`, but the command may end with them by itself.
  if ((REPLY == 124 || REPLY == 137)) && ((wf_end - wf_start >= wf_seconds * 1000)); then
    REPLY=timeout
  fi
}

wf_retry_is_wanted() {
  local status=$1
  wf_in retry_on any
  case $REPLY:$status in
    error:timeout | timeout:[0-9]*) return 1 ;;
  esac
  wf_retry_number retry_on_exit_code "$status"
  [[ $REPLY == "$status" ]]
}

wf_retry_prepare() {
  wf_retry_number retry_wait_seconds 10
  sleep "$REPLY"
  wf_action_code on_retry_command
  if [[ -n $REPLY ]]; then
    (wf_action_run 'sh {0}' "$REPLY") || wf_warn 'on_retry_command failed'
  fi
}
