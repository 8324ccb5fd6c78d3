# shellcheck shell=bash
# requires: runtime/core/current runtime/core/hooks runtime/core/process runtime/core/setup store/leg
# requires: runtime/core/network
# if-present: runtime/composite

WF_FAILED_ENV=()

wf_left_out() {
  local title=$1 reason=$2
  wf_begin_step "$title" "${@:3}" || return 0
  wf_say "left out: $reason"
  wf_end_step 0
}

# Takes a title and options, and succeeds if the step is to run. Bash copies a function at each
# call, so a step that has nothing to decide takes a short way.
wf_begin_step() {
  local wf_title=$1
  wf_open_step "$WF_FILES"
  [[ -z $WF_PLACE || $WF_INSTEAD_OF_STEPS ]] || wf_look_for_cancellation
  if [[ $# == 1 && $wf_title != *'${{'* && $WF_STATUS$WF_ACTION_STATUS == success &&
    -z $WF_INSTEAD_OF_STEPS$WF_SKIP_ALL$WF_SIGNAL$WF_LAST_ERROR${WF_HOOKS[begin]-} ]]; then
    wf_announce_step "$wf_title"
    wf_record_step running
  else
    wf_consider_step "$@"
  fi
}

wf_consider_step() {
  local wf_title=$1
  # only-for: step-options
  wf_read_options "${@:2}"
  # The step that starts a container belongs to the set-up.
  if [[ $WF_INSTEAD_OF_STEPS && -z ${WF_STEP[setup]-} ]]; then
    wf_open_step "$WF_FILES" # Without that step's options.
    "$WF_INSTEAD_OF_STEPS"
  fi
  [[ -z $WF_SKIP_ALL ]] || return 1
  wf_notice_cancellation
  wf_note_error ''
  wf_run_hooks begin
  wf_decide_step "$wf_title"
}

wf_decide_step() {
  local title=$1 runs=unknown
  if wf_read_step_env && wf_evaluate test "${WF_STEP[if]}"; then
    runs=$REPLY
  fi
  # only-for: expressions
  if wf_text "$title" 2>/dev/null; then
    title=$REPLY
  fi

  if [[ $runs == false ]]; then
    wf_announce_step "$title" " (skipped, needs ${WF_STEP[if]})"
    wf_record_step skipped skipped
    wf_set_step_env "${WF_OUTER_ENV[@]}"
    return 1
  fi
  wf_announce_step "$title"
  wf_record_step running
  # only-for: step-options
  if [[ $runs == unknown ]] || ! wf_start_step_timer; then
    wf_end_step 1
    return 1
  fi
}

wf_announce_step() {
  local title=$1 remark=${2-}
  wf_one_line "$WF_TITLE_PREFIX$title"
  wf_set_option title "$REPLY"
  echo "==> $REPLY$remark"
}

# A step's variables do not see each other.
wf_read_step_env() {
  local entry own=()
  wf_set_step_env "${WF_OUTER_ENV[@]}"
  # rest-only-for: step-options
  for entry in "${WF_OWN_ENV[@]}"; do
    wf_text "${entry#*=}" || return
    own+=("${entry%%=*}" "$REPLY" "$WF_TAINT")
  done
  wf_add_step_env "${own[@]}"
}

# Gives the step its outcome, and the job or the action its status.
wf_end_step() {
  local exit_code=$1
  # only-for: wf_start_step_timer
  [[ -z ${WF_STEP[timer]-} ]] || wf_stop_step_timer
  if [[ $exit_code == 0 && -z ${WF_STEP[cancelled]-} ]]; then
    wf_record_step success success
  else
    wf_end_failed_step "${WF_LAST_ERROR:-exit code $exit_code}"
  fi
  # only-for: step-options
  ((${#WF_STEP_ENV[@]} == 0)) || wf_set_step_env "${WF_OUTER_ENV[@]}"
}

wf_end_failed_step() {
  local reason=$1 conclusion=failure
  # only-for: step-options
  # `make shell` offers the variables of the step that failed first.
  if [[ $WF_STATUS != failure ]]; then
    WF_FAILED_ENV=("${WF_STEP_ENV[@]}")
  fi
  if [[ ${WF_STEP[cancelled]-} ]]; then
    wf_record_step cancelled cancelled
    return
  fi

  wf_say "step failed: ${WF_STEP[title]}: $reason"
  wf_explain_missing_network
  # only-for: runtime/offline/main
  wf_run_hooks failure
  if wf_text "${WF_STEP[continue-on-error]-}" && [[ $REPLY == true ]]; then
    conclusion=success
    wf_say 'going on, as the step has continue-on-error'
  # only-for: wf_set_action_status
  elif [[ $WF_ACTION_STATUS ]]; then
    wf_fail_action "$reason"
  else
    wf_explain_failure_of_step "step '${WF_STEP[title]}': $reason"
  fi
  wf_record_step failure "$conclusion"
}

# A step that is running has no conclusion yet. It runs even if that cannot be noted.
wf_record_step() {
  local outcome=$1 conclusion=${2-}
  [[ $WF_INSTEAD_OF_STEPS ]] || wf_store_step "$outcome" "${WF_STEP[title]}" || true
  # only-for: step-options
  [[ -z ${WF_STEP[id]} ]] || wf_publish_step "$outcome" "$conclusion"
}

wf_publish_step() {
  local outcome=$1 conclusion=$2 step=steps.${WF_STEP[id]}
  if [[ $outcome == running || $outcome == skipped ]]; then
    wf_set "$step" outputs '{}' 0 json
  fi
  if [[ $conclusion ]]; then
    wf_set "$step" outcome "$outcome"
    wf_set "$step" conclusion "$conclusion"
  fi
}

wf_run_post_steps() { wf_run_hooks post; }
