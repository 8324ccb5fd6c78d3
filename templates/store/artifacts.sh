# shellcheck shell=bash
# requires: runtime/core/state store/leg

# Sets REPLY to the folder that holds the artifacts of this run.
wf_own_artifacts() { REPLY=$WF_RUN/artifacts; }

# Sets REPLY to that of another run of this repository.
wf_artifacts_of_run() {
  local id=$1
  REPLY=${WF_HOME%/*}/runs/$id/private/artifacts
}

# Calls a function with that folder of each run of this repository.
wf_for_artifacts_of_each_run() {
  local visit=$1 folder
  for folder in "${WF_HOME%/*}"/runs/*/private/artifacts; do
    "$visit" "$folder"
  done
}
