# shellcheck shell=bash
# requires: runtime/actions/changes/diff runtime/actions/changes/match
# requires: runtime/actions/changes/groups runtime/actions/paths-filter/commits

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
  if [[ $REPLY == *[:$'\n']* ]]; then
    wf_read_groups "$REPLY"
  else
    wf_read_groups_from "$REPLY"
  fi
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

# Sets a group's outputs, and REPLY to whether any of its files has changed.
wf_filter_report() {
  local group=$1 quantifier=$2 i needed=1 verdict=false listed=()
  wf_filter_count_rules "${WF_GROUP_RULES[$group]}"
  [[ $quantifier == some ]] || needed=$REPLY
  for i in "${!WF_PATHS[@]}"; do
    if ((${WF_RULES_MET[i]-0} >= needed)); then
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

# Sets REPLY to the number of rules, and WF_RULES_MET to how many of them each path meets.
# A rule is met if the kind of change is one of its own, and any of its patterns matches.
wf_filter_count_rules() {
  local rules=$1 line count=0 kinds i is_hit last_met=()
  local -A kind_of=([A]=added [D]=deleted [M]=modified [U]=unmerged)
  WF_RULES_MET=()
  while IFS= read -r line; do
    if [[ $line == [!\ ]* ]]; then
      kinds="|$line|" count=$((count + 1))
    elif [[ $line ]]; then
      wf_match '@?*+!' "${line:1}" "${WF_PATHS[@]}"
      is_hit=()
      for i in "${WF_HITS[@]}"; do
        is_hit[i]=1
      done
      for i in "${!WF_PATHS[@]}"; do
        ((${is_hit[i]-0} != WF_NEGATED && ${last_met[i]-0} != count)) || continue
        [[ $kinds == '|any|' || $kinds == *"|${kind_of[${WF_STATUSES[i]}]-other}|"* ]] || continue
        last_met[i]=$count
        WF_RULES_MET[i]=$((${WF_RULES_MET[i]-0} + 1))
      done
    fi
  done <<<"$rules"
  REPLY=$count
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
