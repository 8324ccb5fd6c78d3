# shellcheck shell=bash
# requires: runtime/core/context runtime/core/git store/leg runtime/core/workflow runtime/core/state

# The statements of a script's `about`, which place its job in the workflow.
WF_SCOPE=    # The leg that was entered last, with a slash. It holds the jobs that it calls.
WF_SIBLINGS= # The scope before that one, which holds the jobs that this one needs.
WF_NOT_ALONE=
WF_PULLING= # The script only fetches what its job will need.

wf_start_pulling() { WF_PULLING=1; }
wf_stop_pulling() { WF_PULLING=; }

# wf_job ID [FOLDER LEG]: enters the next job on the leg's path.
wf_job() {
  local id=$1
  WF_FOLDER=${2-} WF_LEG_NAME=${3-}
  [[ ${WF_COMMIT-} ]] || wf_context_from_git HEAD
  wf_set github job "$id"
  # rest-only-for: expressions wf_needs
  wf_new_context needs
  wf_new_context matrix
  wf_new_context strategy
  [[ -z $WF_PLACE ]] || wf_enter_leg "$id"
}

# lent
wf_enter_leg() {
  local id=$1
  local below=${WF_PLACE#"$WF_SCOPE$id/"}
  WF_SIBLINGS=$WF_SCOPE
  WF_SCOPE+=$id/${below%%/*}/
  wf_thaw_matrix "$WF_SCOPE"
}

wf_needs() {
  local id
  [[ $WF_PLACE ]] || return 0
  for id; do
    wf_load_job "needs.$id" "$WF_SIBLINGS$id"
  done
}

# wf_needs_a_run [WHY]
wf_needs_a_run() {
  [[ $WF_PLACE ]] || WF_NOT_ALONE=${1-it reads what other jobs give it}
}
