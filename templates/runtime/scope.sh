# shellcheck shell=bash
# requires: runtime/core/context runtime/core/current runtime/stack

# A scope is what a composite action changes for its steps: `steps`, `inputs`, its path and its `env`.
wf_push_scope() {
  local stack=$1
  wf_push "$stack" "${WF_VERSION[steps]}" "${WF_VERSION[inputs]-}" "$WF_ACTION_PATH" "${WF_OUTER_ENV[@]}"
}

wf_pop_scope() {
  local stack=$1
  wf_pop "$stack"
  wf_use_version steps "${WF_POPPED[0]}"
  wf_use_version inputs "${WF_POPPED[1]}"
  wf_enter_action "${WF_POPPED[@]:2}"
}

# wf_enter_action PATH [NAME VALUE TAINT]...
wf_enter_action() {
  wf_set_action "$@"
  wf_set github action_path "$WF_ACTION_PATH"
}
