# shellcheck shell=bash
# requires: driver/settle

cancel_by_user() {
  local id=${WF_MANIFEST[id]} deadline=$((SECONDS + 15))
  if run_is_over; then
    echo "Run $id is over already."
    return 0
  fi
  [[ -z $WF_RUN_CANCELLATION ]] || kill_running_legs

  cancel_part . 'cancelled by the user'
  until run_is_over || ((SECONDS > deadline)); do
    pause 0.1
    settle
  done
  if run_is_over; then
    echo "Run $id is cancelled."
  else
    echo "Run $id is cancelled, and its jobs are cleaning up. Cancel again to kill them."
  fi
}

# The second time, steps that clean up are not waited for.
kill_running_legs() {
  local place running=()
  for place in "${WF_PLACES[@]}"; do
    [[ ${WF_STATE_OF[$place]} != running ]] || running+=("$place")
  done
  ((${#running[@]} == 0)) || backend cancel "${running[@]}"
}
