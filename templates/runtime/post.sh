# shellcheck shell=bash

# Sets REPLY to code that returns to the composite action, if any, that the job is in now.
wf_describe_scope() {
  REPLY="WF_VERSION[steps]=${WF_VERSION[steps]@Q} WF_VERSION[inputs]=${WF_VERSION[inputs]-};"
  REPLY+=" WF_OUTER_ENV=(${WF_OUTER_ENV[*]@Q}); wf_set_action_path ${WF_ACTION_PATH@Q}"
}

wf_set_action_path() {
  WF_ACTION_PATH=$1
  wf_set github action_path "$1"
}

# Runs a command after the job's last step, in the scope of the step that asks for it.
wf_add_post_step() {
  wf_describe_scope
  WF_POST_STEPS+=("$REPLY; ${*@Q}")
}
