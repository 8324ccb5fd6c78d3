# shellcheck shell=bash
# requires: runtime/post runtime/with

# For each open composite action, code that returns to its caller.
WF_CALLERS=()
WF_ACTION_REASON=
WF_ACTION_OUTPUTS=() # name, value, taint, ...

# wf_composite NAME PATH [OPTION]...: the steps up to wf_end_composite are this action's.
wf_composite() {
  local resume="WF_SKIP_ALL=$WF_SKIP_ALL"
  if ! wf_begin_step "$1" "${@:3}"; then
    WF_CALLERS+=("$resume") WF_SKIP_ALL=1
    return 0
  fi
  if ! wf_read_with || ! wf_find_action "$2"; then
    wf_end_step 1
    WF_CALLERS+=("$resume") WF_SKIP_ALL=1
    return 0
  fi
  wf_inside "$REPLY"
  local path=$REPLY key name

  wf_describe_scope
  resume="$REPLY; WF_TITLE_PREFIX=${WF_TITLE_PREFIX@Q} WF_STEP=()"
  for key in "${!WF_STEP[@]}"; do
    resume+="; WF_STEP[$key]=${WF_STEP[$key]@Q}"
  done
  WF_CALLERS+=("$resume; wf_leave_composite ${WF_ACTION_STATUS@Q} ${WF_ACTION_REASON@Q}")

  WF_ACTION_STATUS=success WF_ACTION_REASON=''
  WF_OUTER_ENV=("${WF_STEP_ENV[@]}")
  WF_TITLE_PREFIX="${WF_STEP[title]} / "
  wf_set_action_path "$path"
  wf_new_context steps
  wf_new_context inputs
  for name in "${WF_INPUT_NAMES[@]}"; do
    wf_set inputs "$name" "${WF_INPUTS[${name,,}]}" "${WF_INPUT_TAINTS[${name,,}]}"
  done
}

wf_composite_output() {
  if wf_text "$2"; then
    WF_ACTION_OUTPUTS+=("$1" "$REPLY" "$WF_TAINT")
  else
    WF_ACTION_STATUS=failure WF_ACTION_REASON=${WF_ACTION_REASON:-$WF_LAST_ERROR}
  fi
}

wf_end_composite() {
  local resume=${WF_CALLERS[-1]}
  unset 'WF_CALLERS[-1]'
  eval "$resume"
}

# To its caller, a composite action is one step.
wf_leave_composite() {
  local status=0 i
  [[ $WF_ACTION_STATUS == success ]] || status=1
  WF_LAST_ERROR=$WF_ACTION_REASON
  WF_ACTION_STATUS=$1 WF_ACTION_REASON=$2
  for ((i = 0; i < ${#WF_ACTION_OUTPUTS[@]}; i += 3)); do
    WF_STEP_TAINT=${WF_ACTION_OUTPUTS[i + 2]}
    wf_take_output "${WF_ACTION_OUTPUTS[@]:i:2}"
  done
  WF_ACTION_OUTPUTS=()
  if [[ $WF_STATUS == cancelled ]] && wf_evaluate test "${WF_STEP[if]}" && [[ $REPLY != true ]]; then
    WF_STEP[cancelled]=1
  fi
  wf_end_step "$status"
}
