# shellcheck shell=bash

# Optional features join in at five moments: as a step is to `begin`, in its process before its
# `launch`, on its `failure`, for the `post` steps, and at the job's `end`.
declare -A WF_HOOKS=()

wf_add_hook() {
  local moment=$1 hook=$2
  WF_HOOKS[$moment]+=" $hook"
}

wf_run_hooks() {
  local wf_moment=$1 wf_hook
  for wf_hook in ${WF_HOOKS[$wf_moment]-}; do
    "$wf_hook"
  done
}
