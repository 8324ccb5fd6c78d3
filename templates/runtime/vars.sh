# shellcheck shell=bash
# requires: runtime/core/context

# An entry of the config's [vars]. A value that the user has given for this run wins.
wf_var() {
  local name=$1 value=$2
  wf_get "vars.$name"
  if [[ $WF_TYPE == null ]]; then
    wf_set vars "$name" "$value"
  fi
}
