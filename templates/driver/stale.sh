# shellcheck shell=bash
# requires: runtime/core/git driver/options driver/workflow

# Stale scripts would report on other steps than the commit has. Without a workflow, all are checked.
check_scripts() {
  local commit=$1 workflow=${2-} findings status
  findings=$(wf2slurm check-scripts -- "$WF_OUT" "$commit" ${workflow:+"$workflow"} 2>/dev/null)
  status=$?
  [[ -z $findings ]] || printf '%s\n' "$findings" >&2
  if ((status == 3)); then
    option_is_on STALE ||
      wf_die 'the scripts are stale. DIRTY=1 tests uncommitted workflows, and STALE=1 runs the scripts as they are'
  elif ((status != 0)); then
    # There is no wf2slurm, or one that cannot tell.
    warn_from_history "$commit" "$workflow"
  fi
}

# Looks for sources that have changed, in more than comments, since the scripts were last committed.
warn_from_history() {
  local commit=$1 workflow=$2 built changed sources=("*$WF_CONFIG" '*action.yml' '*action.yaml')
  built=$(wf_git rev-list -1 "$commit" -- "$WF_OUT")
  # History knows nothing of scripts that were built since.
  [[ $built ]] && GIT_OPTIONAL_LOCKS=0 wf_git diff --quiet "$commit" -- "$WF_OUT" || return 0
  if [[ $workflow && " ${WF_KINDS[*]} " != *' call '* ]]; then
    sources+=("*$WF_WORKFLOW_FILE")
  else
    sources+=('*.github/workflows/*')
  fi
  changed=$(wf_git diff-tree -r --name-only -G'^[[:space:]]*[^#[:space:]]' "$built" "$commit" -- "${sources[@]}")
  if [[ $changed ]]; then
    wf_warn "the scripts may be stale, as they are older than ${changed//$'\n'/, }; run \`$WF_BUILD\`"
  fi
}
