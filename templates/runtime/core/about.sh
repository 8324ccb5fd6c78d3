# shellcheck shell=bash

# What `about` says of a job. WF_PLACE is the leg's path in its run, and empty for a job run alone.
WF_PLACE=
WF_CONFIGURED_STATE=

wf_workflow() {
  WF_WORKFLOW=$1 WF_WORKFLOW_NAME=$2 WF_WORKFLOW_FILE=$3 WF_DEFAULT_EVENT=$4
}

wf_state() { WF_CONFIGURED_STATE=$1; }

# Enters the next job on the leg's path. A caller's leg holds the jobs that it calls.
wf_job() {
  WF_FOLDER=${2-} WF_LEG_NAME=${3-}
  [[ ${WF_COMMIT-} ]] || wf_context_from_git HEAD
  wf_set github job "$1"
  wf_new_context needs
  wf_new_context matrix
  wf_new_context strategy
  [[ $WF_PLACE ]] || return 0

  WF_SIBLINGS=$WF_SCOPE
  local below=${WF_LEG#"$WF_SCOPE/$1/"}
  WF_SCOPE+=/$1/${below%%/*}
  # shellcheck source=/dev/null
  [[ ! -e $WF_SCOPE/leg.matrix ]] || source "$WF_SCOPE/leg.matrix"
}

wf_needs() {
  [[ $WF_PLACE ]] || return 0
  local id
  for id; do
    wf_load_job "needs.$id" "$WF_SIBLINGS/$id"
  done
}

# wf_load_job PARENT JOB: puts a finished job's result and outputs in a context.
wf_load_job() {
  local result name taint value
  [[ -e $2.result ]] || return 0
  IFS=$'\t' read -r _ result _ <"$2.result"
  wf_set "$1" result "$result"
  wf_set "$1" outputs '{}' 0 json
  [[ -e $2.outputs ]] || return 0
  while read -r taint name && IFS= read -rd '' value; do
    wf_set "$1.outputs" "$name" "$value" "$taint"
  done <"$2.outputs"
}
