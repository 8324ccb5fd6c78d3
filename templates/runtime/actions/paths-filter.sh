# shellcheck shell=bash
# requires: runtime/actions/changes/diff runtime/actions/changes/match
# requires: runtime/actions/changes/groups

# dorny/paths-filter.
wf_action_paths_filter() {
  local group quantifier matching=()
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

  for group in "${WF_GROUP_NAMES[@]}"; do
    wf_filter_report "$group" "$quantifier"
    if [[ $REPLY == true ]]; then
      matching+=("$group")
    fi
  done
  if [[ -z ${WF_GROUP_RULES[changes]+set} ]]; then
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
    wf_filter_push_head "$new"
    new=$REPLY
    wf_filter_push_base "$new"
  fi
  wf_changes_read wf_history diff-tree -r -z --name-status --no-renames "$REPLY" "$new"
}

# Sets REPLY to the commit of the input `ref` if that names another branch, else to the run's own.
wf_filter_push_head() {
  local own=$1 branch
  wf_get github.ref_name
  branch=$REPLY
  wf_in ref "$branch"
  if [[ ${REPLY#refs/*/} == "$branch" ]]; then
    REPLY=$own
  else
    wf_changes_need_commit "$REPLY"
  fi
}

# A branch is compared with the base branch, and the base branch with itself before the push.
wf_filter_push_base() {
  local new=$1 branch base
  wf_get github.ref_name
  wf_in ref "$REPLY"
  branch=${REPLY#refs/*/}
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

# Sets a group's outputs, and REPLY to whether any of its files has changed.
wf_filter_report() {
  local group=$1 quantifier=$2 i verdict=false rules listed=()
  mapfile -t rules < <(printf '%s' "${WF_GROUP_RULES[$group]}")
  for i in "${!WF_PATHS[@]}"; do
    if wf_filter_selects "${WF_PATHS[i]}" "${WF_STATUSES[i]}" "$quantifier" "${rules[@]}"; then
      listed+=("${WF_PATHS[i]}")
      verdict=true
    fi
  done
  wf_say "filter $group: ${#listed[@]} changed file(s)"
  wf_out "$group" "$verdict"
  wf_out "${group}_count" "${#listed[@]}"
  wf_in list-files none
  if [[ ${REPLY,,} != none ]]; then
    wf_filter_list "${REPLY,,}" "${listed[@]}"
    wf_out "${group}_files" "$REPLY"
  fi
  REPLY=$verdict
}

# wf_filter_selects PATH LETTER QUANTIFIER RULE...
wf_filter_selects() {
  local path=$1 letter=$2 quantifier=$3 rule pattern kind matched negated
  case $letter in
    A) kind=added ;;
    D) kind=deleted ;;
    *) kind=modified ;;
  esac
  for rule in "${@:4}"; do
    pattern=${rule#* } matched=0 negated=0
    [[ $pattern != '!'[!\(]* ]] || negated=1 pattern=${pattern:1}
    ! wf_path_matches "$path" "$pattern" || matched=1
    if ((matched != negated)) && [[ $rule == 'any '* || ${rule%% *} == *"$kind"* ]]; then
      [[ $quantifier == every ]] || return 0
    else
      [[ $quantifier == some ]] || return 1
    fi
  done
  [[ $quantifier == every ]]
}

# wf_filter_list FORMAT PATH...: sets REPLY.
wf_filter_list() {
  local format=$1 path items=()
  for path in "${@:2}"; do
    if [[ $path == *[!A-Za-z0-9_./+@%:-]* ]]; then
      case $format in
        csv) path=\"${path//\"/\"\"}\" ;;
        shell) path=${path@Q} ;;
        escape) printf -v path %q "$path" ;;
      esac
    fi
    items+=("$path")
  done
  case $format in
    json) wf_json_list "${items[@]}" ;;
    csv) wf_join , "${items[@]}" ;;
    shell | escape) wf_join ' ' "${items[@]}" ;;
    *) wf_die "list-files is none, csv, json, shell or escape, not '$format'" ;;
  esac
}
