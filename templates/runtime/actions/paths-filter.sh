# shellcheck shell=bash
# requires: runtime/actions/changes/diff runtime/actions/changes/match
# requires: runtime/actions/changes/groups

# dorny/paths-filter.
wf_action_paths_filter() {
  local group quantifier
  local -a matching=()
  wf_in predicate-quantifier some
  quantifier=$REPLY
  [[ $quantifier == some || $quantifier == every ]] ||
    wf_die "predicate-quantifier is 'some' or 'every', not '$quantifier'"
  wf_in working-directory .
  wf_changes_open "$REPLY"
  wf_in filters
  [[ $REPLY == *[:$'\n']* ]] || REPLY=$(<"$REPLY")
  wf_read_groups "$REPLY"
  wf_filter_diff

  for group in "${WF_GROUPS[@]}"; do
    wf_filter_report
  done
  if [[ -z ${WF_RULES[changes]+set} ]]; then
    wf_json_list "${matching[@]}"
    wf_out changes "$REPLY"
  fi
}

wf_filter_diff() {
  local new=$WF_COMMIT
  wf_in base
  if [[ $REPLY == HEAD ]]; then
    wf_changes_read git diff -z --name-status --no-renames HEAD
    return
  fi
  [[ $WF_HISTORY == "$WF_SOURCE" ]] || new=$WF_HEAD
  if wf_is_pull_request; then
    wf_changes_target
    wf_changes_fork_point "$REPLY" "$new"
  else
    wf_filter_push_base
  fi
  wf_changes_read wf_history diff-tree -r -z --name-status --no-renames "$REPLY" "$new"
}

# A branch is compared with the base branch, and the base branch with itself before the push.
wf_filter_push_base() {
  local branch base
  wf_get github.ref_name
  branch=$REPLY
  wf_in ref "$branch"
  if [[ ${REPLY#refs/*/} != "$branch" ]]; then
    branch=${REPLY#refs/*/}
    wf_changes_need_commit "$REPLY"
    new=$REPLY
  fi
  wf_event repository.default_branch
  wf_in base "$REPLY"
  base=${REPLY#refs/*/}
  if [[ $base =~ ^[0-9a-f]{40}$ ]]; then
    wf_changes_need_commit "$base"
  elif [[ -n $base && $base != "$branch" ]]; then
    wf_changes_need_commit "$base"
    wf_changes_fork_point "$REPLY" "$new"
  else
    wf_event before
    wf_changes_commit "$REPLY" || wf_changes_parent "$new"
  fi
}

wf_filter_report() {
  local i verdict=false
  local -a rules listed=()
  mapfile -t rules < <(printf '%s' "${WF_RULES[$group]}")
  for i in "${!WF_PATHS[@]}"; do
    ! wf_filter_selects "${WF_PATHS[i]}" "${WF_STATUSES[i]}" || listed+=("${WF_PATHS[i]}")
  done
  if ((${#listed[@]} > 0)); then
    verdict=true
    matching+=("$group")
  fi
  wf_say "filter $group: ${#listed[@]} changed file(s)"
  wf_out "$group" "$verdict"
  wf_out "${group}_count" "${#listed[@]}"
  wf_in list-files none
  [[ ${REPLY,,} == none ]] || wf_filter_list "${REPLY,,}"
}

# wf_filter_selects PATH LETTER
wf_filter_selects() {
  local rule pattern kind=modified matched negated
  [[ $2 != A ]] || kind=added
  [[ $2 != D ]] || kind=deleted
  for rule in "${rules[@]}"; do
    pattern=${rule#* } matched=0 negated=0
    [[ $pattern != '!'[!\(]* ]] || negated=1 pattern=${pattern:1}
    ! wf_path_matches "$1" "$pattern" || matched=1
    if ((matched != negated)) && [[ $rule == 'any '* || ${rule%% *} == *"$kind"* ]]; then
      [[ $quantifier == every ]] || return 0
    else
      [[ $quantifier == some ]] || return 1
    fi
  done
  [[ $quantifier == every ]]
}

wf_filter_list() {
  local path
  local -a items=()
  for path in "${listed[@]}"; do
    if [[ $path == *[!A-Za-z0-9_./+@%:-]* ]]; then
      case $1 in
        csv) path=\"${path//\"/\"\"}\" ;;
        shell) path=${path@Q} ;;
        escape) printf -v path %q "$path" ;;
      esac
    fi
    items+=("$path")
  done
  case $1 in
    json) wf_json_list "${items[@]}" ;;
    csv) wf_join , "${items[@]}" ;;
    shell | escape) wf_join ' ' "${items[@]}" ;;
    *) wf_die "list-files is none, csv, json, shell or escape, not '$1'" ;;
  esac
  wf_out "${group}_files" "$REPLY"
}
