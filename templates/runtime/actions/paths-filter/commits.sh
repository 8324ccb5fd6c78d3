# shellcheck shell=bash
# requires: runtime/actions/changes/diff

# Reads the changes that dorny/paths-filter would see for this event.
wf_filter_diff() {
  local base ref
  wf_in base
  base=$REPLY
  wf_in ref
  ref=$REPLY
  if [[ $base == HEAD ]]; then
    wf_changes_read git diff -z --name-status --no-renames HEAD
    return
  fi
  wf_get github.event_name
  case $REPLY in
    pull_request*) wf_filter_pull_request "$base" ;;
    merge_group)
      wf_event merge_group.base_sha
      base=${base:-$REPLY}
      wf_event merge_group.head_sha
      wf_filter_branch "$base" "${ref:-$REPLY}"
      ;;
    *) wf_filter_branch "$base" "$ref" ;;
  esac
}

# With a token the action asks GitHub for the pull request's files. Without, it looks at the checkout.
wf_filter_pull_request() {
  local base=$1 new=$WF_HEAD
  if [[ -z ${WF_INPUTS[without-token]-} ]]; then
    [[ -z $base ]] || wf_warn "as on GitHub, 'base' is ignored in a pull request, unless 'token' is ''"
    wf_changes_use_clone
    wf_event pull_request.head.sha
    wf_changes_commit "$REPLY" || REPLY=$WF_COMMIT
    new=$REPLY base=''
  fi
  if [[ $base ]]; then
    wf_changes_need_commit "$base"
  else
    wf_changes_target
  fi
  wf_changes_fork_point "$REPLY" "$new"
  wf_changes_between "$REPLY" "$new" --no-renames
}

# A branch is compared with the base branch, and the base branch with itself before the push.
wf_filter_branch() {
  local base=${1#refs/*/} branch=${2#refs/*/} new=$WF_COMMIT default
  [[ $WF_HISTORY == "$WF_SOURCE" ]] || new=$WF_HEAD
  wf_get github.ref_name
  branch=${branch:-$REPLY}
  if [[ $branch != "$REPLY" ]]; then
    wf_changes_need_commit "$branch"
    new=$REPLY
  fi
  wf_event repository.default_branch
  default=$REPLY base=${base:-$REPLY}

  if [[ ${base:-$branch} == "$branch" && ! $base =~ ^[0-9a-f]{40}$ ]]; then
    wf_text "\${{ github.event_name == 'push' && github.event.before || '' }}"
    base=$REPLY
  fi
  # A push that makes a branch has only zeros for the commit before it.
  if [[ $base =~ ^0{40}$ && $default && $branch != "$default" ]]; then
    base=$default
  fi
  wf_filter_compare "$base" "$new"
}

wf_filter_compare() {
  local base=$1 new=$2
  if [[ -z $base ]]; then
    wf_filter_last_commit
    return
  elif [[ $base =~ ^0{40}$ ]]; then
    wf_changes_parent "$new"
    REPLY=$(wf_history hash-object -t tree /dev/null)
  else
    wf_changes_need_commit "$base"
    [[ $base =~ ^[0-9a-f]{40}$ ]] || wf_changes_fork_point "$REPLY" "$new"
  fi
  wf_changes_between "$REPLY" "$new" --no-renames
}

# Here the action fetches nothing. So a merge changes no file, and a checkout of one commit adds them all.
wf_filter_last_commit() {
  local git=wf_history
  [[ $WF_HISTORY != "$WF_SOURCE" ]] || wf_changes_parent "$WF_HEAD"
  [[ -z $WF_CHECKOUT_GIT ]] || git=git
  wf_say "this event names no earlier commit, so the changes are those of the checkout's last commit"
  wf_changes_read "$git" diff-tree -r -z --name-status --no-renames --root --no-commit-id "$WF_HEAD"
}
