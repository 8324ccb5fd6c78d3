# shellcheck shell=bash
# requires: runtime/core/workspace
# if-present: runtime/container/request

# Gives a variable to the steps, on the host or in their container. The workflow's own wins.
wf_export_to_steps() {
  local name=$1 value=$2
  if [[ -z $WF_CONTAINER ]]; then
    export "$name=$value"
  elif [[ -z ${WF_CONTAINER_ENV[$name]-} ]]; then
    wf_ask_for_variable "$name" "$value"
  fi
}
