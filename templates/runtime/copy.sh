# shellcheck shell=bash
# requires: runtime/core/workspace

# Sets REPLY to a copy of a folder of the run's commit. It stands for an action that GitHub would
# download, so it must be there before any checkout.
wf_copy_action() {
  local path=${1#./}
  local copy=$WF_TEMP/.actions/${path%/}
  if [[ ! -e $copy.index ]]; then
    mkdir -p "$copy"
    if ! GIT_INDEX_FILE=$copy.index git --git-dir="$WF_SOURCE" --work-tree="$copy" \
      -c core.sparseCheckout=false read-tree -u --reset "$WF_COMMIT:${path%/}"; then
      wf_error "the commit under test has no folder $path; commit the action's copy"
      return 1
    fi
  fi
  REPLY=$copy
}
