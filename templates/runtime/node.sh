# shellcheck shell=bash
# requires: runtime/post runtime/with

declare -A WF_POST_ADDED=()

# wf_node NAME PATH --main FILE [OPTION]...: runs one script of a JavaScript action.
wf_node() {
  wf_begin_step "$1" --state "step-$((WF_STEP_COUNT + 1))" "${@:3}" || return 0
  local wf_state=${WF_STEP[state]}
  if [[ ${WF_STEP[post]-} && -z ${WF_POST_ADDED[$wf_state]-} ]]; then
    WF_POST_ADDED[$wf_state]=1
    wf_add_post_step wf_node "Post $1" "${@:2}" --id '' --state "$wf_state" \
      --main "${WF_STEP[post]}" --if "${WF_STEP[post-if]:-always()}"
  fi
  wf_prepare_node "$2" && wf_run_process wf_launch
  wf_end_step $?
}

wf_prepare_node() {
  wf_read_with && wf_find_action "$1" || return
  WF_SCRIPT=$REPLY/${WF_STEP[main]}
  wf_inside "$WF_SCRIPT"
  WF_ARGV=(node "$REPLY")

  # An action can read the event's payload, so its outputs may hold outsiders' text.
  WF_STEP_TAINT=1
  local name key
  for name in "${!WF_INPUTS[@]}"; do
    key=${name// /_}
    WF_STEP_ENV+=("INPUT_${key^^}" "${WF_INPUTS[$name]}" 0)
  done
  for key in "${!WF_SAVED[@]}"; do
    [[ $key == "${WF_STEP[state]} "* ]] || continue
    WF_STEP_ENV+=("STATE_${key#"${WF_STEP[state]} "}" "${WF_SAVED[$key]}" 0)
  done
}
