# shellcheck shell=bash
# requires: store/states driver/decide driver/apply driver/caller driver/concurrency driver/backend/main

# The one place that moves a run on: it reads, decides and acts, until only what it has just tried
# is left. Anyone may call it at any time. It leaves the states as it last read them.
WF_LAST_ACTIONS=

settle() {
  local has_queue=''
  ! backend has_queue || has_queue=1
  while true; do
    [[ -z $WF_OWN_JOB ]] || refresh_attempt
    read_states
    [[ -z $WF_IS_VISITOR ]] || return 0
    decide "$has_queue"
    [[ ${WF_ACTIONS[*]} != "$WF_LAST_ACTIONS" ]] || break
    WF_LAST_ACTIONS=${WF_ACTIONS[*]}
    [[ $WF_LAST_ACTIONS ]] || break
    apply_actions "${WF_ACTIONS[@]}"
  done
  wake_next_holders
}

# Settles with what only the back end can tell: which jobs are gone. It also tries again what failed
# before. The depth is that of check_awaited_holders.
check_run() {
  local depth=${1-3}
  # Ids are read before the listing and results after it, so a job that just ended is not lost.
  refresh_attempt
  read_states
  [[ -z $WF_IS_VISITOR ]] || return 0
  survey_jobs
  WF_LAST_ACTIONS=
  settle
  if check_awaited_holders "$depth"; then
    settle
  fi
}

survey_jobs() {
  local place active=()
  for place in "${WF_PLACES[@]}"; do
    case ${WF_STATE_OF[$place]} in
      submitting | queued | running) active+=("$place") ;;
    esac
  done
  ((${#active[@]})) && backend list || return 0

  for place in "${active[@]}"; do
    if [[ ${WF_STATE_OF[$place]} != submitting ]]; then
      backend survey "$place"
    elif submitter_is_gone "$place"; then
      note_gone "$place" submitter
    fi
  done
}

# Cancels one leg, or with `.` the whole run.
cancel_part() {
  local place=$1 reason=$2
  run_is_over && return
  if [[ $place == . ]]; then
    store_run_cancellation "$reason"
  else
    store_leg_cancellation "$place" "$reason"
  fi
  settle
}
