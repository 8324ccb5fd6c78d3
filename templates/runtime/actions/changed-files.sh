# shellcheck shell=bash
# requires: runtime/actions/changed-files/commits runtime/actions/changed-files/outputs
# requires: runtime/actions/changes/groups runtime/actions/changes/diff

# tj-actions/changed-files.
wf_action_changed_files() {
  local group patterns
  wf_in path .
  wf_changes_open "$REPLY"
  wf_changed_patterns
  patterns=$REPLY
  wf_changed_groups
  wf_changed_commits
  [[ $WF_CHANGED_OLD ]] || return 0
  wf_changed_diff

  if [[ $patterns || ${#WF_GROUP_NAMES[@]} == 0 ]]; then
    wf_changed_report '' "$patterns"
  fi
  ((${#WF_GROUP_NAMES[@]})) || return 0
  for group in "${WF_GROUP_NAMES[@]}"; do
    wf_changed_report "${group}_" "$(sed -n 's/^ //p' <<<"${WF_GROUP_RULES[$group]}")"
  done
  wf_changed_list changed_keys "${WF_CHANGED_KEYS[@]}"
  wf_changed_list modified_keys "${WF_MODIFIED_KEYS[@]}"
}

wf_changed_diff() {
  local options=(--find-renames)
  wf_in output_renamed_files_as_deleted_and_added false
  [[ ${REPLY,,} != true ]] || options=(--no-renames)
  wf_in exclude_submodules false
  [[ ${REPLY,,} != true ]] || options+=(--ignore-submodules)
  [[ -z $WF_CHECKOUT_GIT ]] || options+=(--relative="$(git rev-parse --show-prefix)")
  wf_changes_between "$WF_CHANGED_OLD" "$WF_CHANGED_NEW" "${options[@]}"
}

# Sets REPLY to the items of an input, one on each line.
wf_changed_items() {
  local input=$1
  wf_in "$input"
  REPLY=${REPLY//"${WF_INPUTS[${input}_separator]:-$'\n'}"/$'\n'}
}

wf_changed_groups() {
  local file
  wf_in files_yaml
  wf_read_groups "$REPLY"
  wf_changed_items files_yaml_from_source_file
  while read -r file; do
    [[ -z $file ]] || wf_read_groups_from "$file"
  done <<<"$REPLY"
}

# Sets REPLY to the patterns that belong to no group, one on each line.
wf_changed_patterns() {
  local input line patterns=''
  for input in files files_ignore; do
    wf_changed_written_patterns "$input"
    while IFS= read -r line; do
      [[ $line ]] || continue
      if [[ $line == [[:blank:]]* || $line == *[[:blank:]] ]]; then
        wf_warn "as on GitHub, the blank at the edge of '$line' is part of the pattern"
      fi
      [[ $input == files ]] || line=!${line#!}
      wf_changed_widen "$line"
      if [[ $REPLY == '**' ]]; then
        patterns=$REPLY$'\n'$patterns
      else
        patterns+=$REPLY$'\n'
      fi
    done <<<"$REPLY"
  done
  REPLY=$patterns
}

# Sets REPLY to the lines of an input, and of the files that `INPUT_from_source_file` lists.
wf_changed_written_patterns() {
  local input=$1 text file
  wf_changed_items "$input"
  text=$REPLY
  wf_changed_items "${input}_from_source_file"
  while read -r file; do
    [[ $file ]] || continue
    wf_read_patterns_file "$file"
    text+=$'\n'$(sed '/^#/d' <<<"$REPLY")
  done <<<"$REPLY"
  REPLY=$text
}

# Sets REPLY to a pattern, with all that is below it if it names a folder. Only older versions take a
# name without a slash at its end for a folder.
wf_changed_widen() {
  local pattern=$1 name=${1##*/}
  REPLY=$pattern
  if [[ -z $name ]]; then
    REPLY+='**'
  elif [[ ${WF_INPUTS[any_name_is_folder]-} ]]; then
    REPLY+=$'\n'"$pattern/**"
  elif [[ ${WF_INPUTS[dotless_name_is_folder]-} && $name != *.* ]]; then
    REPLY+='/**'
  fi
}
