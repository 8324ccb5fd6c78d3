# shellcheck shell=bash
# requires: runtime/core/step runtime/local-action runtime/scope runtime/with

WF_CALLERS=() # A stack of what each open action must put back at its end.
WF_ACTION_REASON=
WF_ACTION_OUTPUTS=() # name, value, taint, ...

# The steps from here to wf_end_composite are this action's. If it does not start, they are skipped.
wf_composite() {
  local title=$1 path=$2
  shift 2
  if wf_begin_step "$title" "$@"; then
    if wf_read_with && wf_find_action "$path"; then
      wf_enter_composite "$REPLY"
      return 0
    fi
    wf_end_step 1
  fi
  wf_push WF_CALLERS skipped "$WF_SKIP_ALL"
  wf_set_skip_all 1
}

wf_enter_composite() {
  local folder=$1 name options=()
  for name in "${!WF_STEP[@]}"; do
    options+=("$name" "${WF_STEP[$name]}")
  done
  wf_push WF_CALLERS "${options[@]}"
  wf_push_scope WF_CALLERS
  wf_push WF_CALLERS started "$WF_ACTION_STATUS" "$WF_ACTION_REASON" "$WF_TITLE_PREFIX"

  WF_ACTION_REASON=
  wf_set_action_status success
  wf_set_title_prefix "${WF_STEP[title]} / "
  wf_inside "$folder"
  wf_enter_action "$REPLY" "${WF_STEP_ENV[@]}"
  wf_new_context steps
  wf_new_context inputs
  for name in "${WF_INPUT_NAMES[@]}"; do
    wf_set inputs "$name" "${WF_INPUTS[${name,,}]}" "${WF_INPUT_TAINTS[${name,,}]}"
  done
}

wf_fail_action() {
  WF_ACTION_REASON=${WF_ACTION_REASON:-$1}
  wf_set_action_status failure
}

wf_composite_output() {
  local name=$1 template=$2
  if wf_text "$template"; then
    WF_ACTION_OUTPUTS+=("$name" "$REPLY" "$WF_TAINT")
  else
    wf_fail_action "$WF_LAST_ERROR"
  fi
}

wf_end_composite() {
  wf_pop WF_CALLERS
  if [[ ${WF_POPPED[0]} == skipped ]]; then
    wf_set_skip_all "${WF_POPPED[1]}"
  else
    wf_leave_composite "${WF_POPPED[@]:1}"
  fi
}

# To its caller, a composite action is one step.
wf_leave_composite() {
  local outer_status=$1 outer_reason=$2 outer_prefix=$3 exit_code=0 i
  if [[ $WF_ACTION_STATUS != success ]]; then
    exit_code=1
  fi
  wf_note_error "$WF_ACTION_REASON"

  WF_ACTION_REASON=$outer_reason
  wf_set_action_status "$outer_status"
  wf_set_title_prefix "$outer_prefix"
  wf_pop_scope WF_CALLERS
  wf_pop WF_CALLERS
  wf_open_step "$WF_FILES" # The step that called the action is in hand again.
  for ((i = 0; i < ${#WF_POPPED[@]}; i += 2)); do
    wf_set_option "${WF_POPPED[@]:i:2}"
  done

  for ((i = 0; i < ${#WF_ACTION_OUTPUTS[@]}; i += 3)); do
    wf_take_output "${WF_ACTION_OUTPUTS[@]:i:3}"
  done
  WF_ACTION_OUTPUTS=()
  if [[ $WF_STATUS == cancelled ]] && wf_evaluate test "${WF_STEP[if]}" && [[ $REPLY != true ]]; then
    wf_set_option cancelled 1
  fi
  wf_end_step "$exit_code"
}
