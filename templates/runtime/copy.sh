# shellcheck shell=bash
# requires: runtime/core/workspace

# Sets REPLY to a copy of a folder of the run's commit. It stands for an action that GitHub would
# download, so it must be there before any checkout. All of the root above it comes along.
wf_copy_action() {
  local path=${1#./} root=${2:-$1}
  root=${root#./}
  local copy=$WF_TEMP/.actions/${root%/} tree=$WF_COMMIT:${root%/}
  [[ $root != . ]] || tree=$WF_COMMIT
  if [[ ! -e $copy.index ]]; then
    mkdir -p "$copy"
    # The files must come out as they were committed, whatever the user's settings.
    if ! GIT_INDEX_FILE=$copy.index git --git-dir="$WF_SOURCE" --work-tree="$copy" \
      -c core.sparseCheckout=false -c core.autocrlf=false -c core.attributesFile=/dev/null \
      read-tree -u --reset "$tree"; then
      wf_error "the commit under test has no folder $path; commit the action's copy"
      return 1
    fi
  fi
  REPLY=$WF_TEMP/.actions/${path%/}
}
