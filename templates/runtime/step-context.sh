# shellcheck shell=bash
# requires: runtime/core/environment runtime/core/hooks

# The properties of `github` that change with each step. Few jobs read them.
wf_add_hook begin wf_set_step_context

wf_set_step_context() {
  local kind
  wf_inside "$WF_STEP_FILES"
  for kind in env output path state; do
    wf_set github "$kind" "$REPLY.$kind"
  done
  wf_set github step_summary "$REPLY.summary"
  wf_set github action "${WF_STEP[id]:-$WF_RUN_STEP_ID}"
  wf_set github action_status "$WF_ACTION_STATUS"
}
