# shellcheck shell=bash
# requires: driver/ask driver/judge driver/close driver/concurrency driver/submit driver/backend/main
# requires: store/run store/held store/jobs store/tries

# Carries out what `decide` has listed. Several callers may do so at once: each action ends in a file
# that only one of them can write. Requests to the back end are gathered, to ask it once.
apply_actions() {
  local action words to_submit=() to_withdraw=() to_signal=()
  for action; do
    case $action in
      submit$'\t'*) to_submit+=("${action#*$'\t'}") ;;
      withdraw$'\t'*) to_withdraw+=("${action#*$'\t'}") ;;
      signal$'\t'*) to_signal+=("${action#*$'\t'}") ;;
      *)
        IFS=$'\t' read -ra words <<<"$action"
        apply_action "${words[@]}"
        ;;
    esac
  done
  ((${#to_withdraw[@]} == 0)) || tell_backend cancel "${to_withdraw[@]}"
  ((${#to_signal[@]} == 0)) || tell_backend signal "${to_signal[@]}"
  ((${#to_submit[@]} == 0)) || submit_legs "${to_submit[@]}"
}

apply_action() {
  local verb=$1
  shift
  case $verb in
    take-turn) take_run_turn ;;
    judge) judge_job "$@" ;;
    clear) clear_leg "$@" ;;
    close-job) close_job "$@" ;;
    close-leg) close_leg "$@" ;;
    stop) store_leg_cancellation "$@" ;;
    lose) lose_leg "$@" ;;
    hold) store_holds 'not submitted yet' "$@" && note_gone "$1" '' ;;
    refuse) backend refuse "$@" ;;
    retry) open_next_try "$@" ;;
    conclude) conclude_leg "$@" ;;
    finish-call) finish_call "$@" ;;
    finish-job) store_job_result "$@" ;;
    finish-run) finish_run "$@" ;;
  esac
}

# A request that fails leaves no mark, so whoever settles next makes it again.
tell_backend() {
  local request=$1 place
  shift
  backend "$request" "$@" || return 0
  for place; do
    store_told "$place"
  done
}

# Gives a result to a leg whose job is gone, and left none.
lose_leg() {
  local place=$1 state cause reason
  backend explain_loss "$place"
  read -r state cause reason <<<"$REPLY"
  if [[ ${WF_STATE_OF[$place]} != running ]]; then
    close_try "$place" "$state" "$reason"
    return
  fi

  if [[ ${WF_CANCELLATION_OF[$place]-}$WF_RUN_CANCELLATION ]]; then
    state=cancelled cause=- reason=${WF_CANCELLATION_OF[$place]:-$WF_RUN_CANCELLATION}
  fi
  remove_temporary_files "$place"
  store_lost_try "$place" "$state" "$reason" "$cause"
}

finish_call() {
  local place=$1 state=$2 reason=''
  if job_is_released "${place%/*}" && ! ask "$place" answer_outputs && [[ $state == success ]]; then
    state=failure reason=${WF_ANSWER[error]}
    wf_error "$place: $reason"
  fi
  store_call_result "$place" "$state" "$reason"
}

finish_run() {
  local state=$1 place
  for place in "${WF_PLACES[@]}"; do
    remove_temporary_files "$place"
  done
  store_run_result "$state"
}
