# shellcheck shell=bash
# requires: runtime/actions/changes/history runtime/actions/changes/match

# Sets WF_CHANGED_OLD and WF_CHANGED_NEW to the commits that tj-actions/changed-files compares.
# The first is empty if there is nothing before the second.
wf_changed_commits() {
  local is_pull_request
  wf_event pull_request.base.ref
  is_pull_request=$REPLY
  wf_changed_new_commit
  WF_CHANGED_NEW=$REPLY

  wf_in base_sha
  [[ -z $REPLY ]] || wf_changes_need_commit "$REPLY"
  if [[ $REPLY && ($REPLY != "$WF_CHANGED_NEW" || ${WF_INPUTS[sha]-}) ]]; then
    WF_CHANGED_OLD=$REPLY
  elif [[ $is_pull_request ]]; then
    wf_changed_pull_request_base
    WF_CHANGED_OLD=$REPLY
  else
    wf_changed_push_base
    WF_CHANGED_OLD=$REPLY
  fi

  if [[ -z $WF_CHANGED_OLD ]]; then
    wf_warn 'this is the first commit, so as on GitHub, no output is set'
  elif [[ $WF_CHANGED_OLD == "$WF_CHANGED_NEW" ]]; then
    wf_changed_same_commit "$is_pull_request"
  elif [[ $is_pull_request ]]; then
    wf_changes_fork_point "$WF_CHANGED_OLD" "$WF_CHANGED_NEW"
    WF_CHANGED_OLD=$REPLY
  fi
}

wf_changed_new_commit() {
  wf_in sha
  [[ $REPLY ]] || wf_event merge_group.head_sha
  if [[ $REPLY ]]; then
    wf_changes_need_commit "$REPLY"
  else
    wf_event pull_request.head.sha
    wf_changes_commit "$REPLY" || REPLY=$WF_HEAD
  fi
}

wf_changed_pull_request_base() {
  wf_in since_last_remote_commit false
  if [[ ${REPLY,,} == true ]]; then
    wf_event before
    wf_changed_commit_or_parent "$REPLY"
  else
    wf_changes_target
  fi
}

wf_changed_push_base() {
  wf_get github.ref
  if [[ $REPLY == refs/tags/* ]]; then
    wf_changed_previous_tag "${REPLY#refs/tags/}"
    return
  fi
  wf_text "\${{ github.event.merge_group.base_sha || !github.event.forced && github.event.before || '' }}"
  wf_changed_commit_or_parent "$REPLY"
}

wf_changed_commit_or_parent() {
  local commit=$1
  if wf_changes_commit "$commit"; then
    [[ $REPLY == "$WF_CHANGED_NEW" ]] || return 0
  elif [[ $commit == *[!0]* ]]; then
    wf_changes_refuse_shallow "'$commit'"
    wf_warn "$WF_HISTORY has no commit '$commit', so only the last commit's changes count"
  fi
  wf_changes_parent "$WF_HEAD"
}

# Sets REPLY to the commit of the newest tag that is older than the pushed tag's commit.
wf_changed_previous_tag() {
  local pushed=$1 limit time name
  limit=$(wf_history rev-list -1 --format=%at "$WF_HEAD" | tail -n 1)
  while read -r time name; do
    [[ $name != "$pushed" && $time -le $limit ]] || continue
    wf_changed_tag_counts "$name" || continue
    wf_changes_commit "refs/tags/$name" || continue
    # Within one second, only history can tell which is older.
    if ((time < limit)) || ! wf_history merge-base --is-ancestor "$WF_HEAD" "$REPLY"; then
      return 0
    fi
  done < <(wf_changed_print_tags | LC_ALL=C sort -k 1,1nr -k 2)
  wf_changes_refuse_shallow "a tag before $pushed"
  wf_warn "no tag is older than $pushed, so as on GitHub, no file counts as changed"
  REPLY="$WF_HEAD^{tree}"
}

wf_changed_print_tags() {
  local listing=(for-each-ref --format='%(creatordate:unix) %(refname:strip=2)' refs/tags)
  wf_history "${listing[@]}"
  [[ -z $WF_CHECKOUT_GIT ]] || git "${listing[@]}"
}

wf_changed_tag_counts() {
  local name=$1
  wf_in tags_pattern '*'
  wf_match '@?*+!' "$REPLY" "$name"
  ((${#WF_HITS[@]} != WF_NEGATED)) || return 1
  wf_in tags_ignore_pattern
  wf_match '@?*+!' "$REPLY" "$name"
  ((${#WF_HITS[@]} == WF_NEGATED))
}

# Unlike on GitHub, a pull request can be run from its base branch, and then it has no changes.
wf_changed_same_commit() {
  local is_pull_request=$1 message="the commits to compare are both ${WF_CHANGED_NEW:0:12}"
  wf_in skip_same_sha false
  if [[ ${REPLY,,} == true ]]; then
    return
  elif [[ $is_pull_request && -z ${WF_INPUTS[base_sha]-} ]]; then
    wf_warn "$message, so no file has changed"
  else
    wf_die "$message; 'skip_same_sha: true' allows that"
  fi
}
