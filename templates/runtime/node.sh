# shellcheck shell=bash
# requires: runtime/core/program runtime/core/step runtime/local-action runtime/post runtime/with

declare -A WF_POST_ADDED=()

# wf_node NAME PATH --main FILE [OPTION]...: runs one script of a JavaScript action.
wf_node() {
  local wf_title=$1 wf_path=$2
  shift 2
  wf_begin_step "$wf_title" --state "step-$((WF_STEP_COUNT + 1))" "$@" || return 0
  local wf_state=${WF_STEP[state]}
  if [[ ${WF_STEP[post]-} && -z ${WF_POST_ADDED[$wf_state]-} ]]; then
    WF_POST_ADDED[$wf_state]=1
    wf_add_post_step wf_node "Post $wf_title" "$wf_path" "$@" --id '' --state "$wf_state" \
      --main "${WF_STEP[post]}" --if "${WF_STEP[post-if]:-always()}"
  fi
  wf_prepare_node "$wf_path" && wf_run_process wf_launch
  wf_end_step $?
}

wf_prepare_node() {
  local path=$1 script node name key
  wf_read_with && wf_find_action "$path" || return
  script=$REPLY/${WF_STEP[main]}
  # As on GitHub, a node that a step puts on PATH is not the one for actions, if the job has its own.
  if [[ $WF_CONTAINER ]] || ! node=$(type -P node); then
    node=node
  fi
  wf_inside "$script"
  wf_set_program "$script" "$node" "$REPLY"

  # An action can read the event's payload, so its outputs may hold outsiders' text.
  wf_taint_step
  for name in "${!WF_INPUTS[@]}"; do
    key=${name// /_}
    wf_add_step_env "INPUT_${key^^}" "${WF_INPUTS[$name]}" 0
  done
  for key in "${!WF_SAVED[@]}"; do
    [[ $key == "${WF_STEP[state]} "* ]] || continue
    wf_add_step_env "STATE_${key#"${WF_STEP[state]} "}" "${WF_SAVED[$key]}" 0
  done
}
