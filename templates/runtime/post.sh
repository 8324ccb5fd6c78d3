# shellcheck shell=bash
# requires: runtime/core/hooks runtime/scope

WF_POST_STEPS=()
wf_add_hook post wf_pop_post_steps

# Runs a command after the job's last step, in the scope of the step that asks for it.
wf_add_post_step() {
  wf_push WF_POST_STEPS "$@"
  wf_push_scope WF_POST_STEPS
}

wf_pop_post_steps() {
  while ((${#WF_POST_STEPS[@]})); do
    wf_pop_scope WF_POST_STEPS
    wf_pop WF_POST_STEPS
    "${WF_POPPED[@]}"
  done
}
