# shellcheck shell=bash
# requires: runtime/actions/changes/diff runtime/actions/changes/match
# requires: runtime/actions/changes/groups

# tj-actions/changed-files.
wf_action_changed_files() {
  local yaml group
  wf_in path .
  wf_changes_open "$REPLY"
  wf_changed_diff
  wf_changed_input files_yaml
  yaml=$REPLY
  WF_CHANGED_KEYS=() WF_MODIFIED_KEYS=() WF_CHANGED_PATTERNS=()
  if [[ -z ${yaml//$'\n'/} ]]; then
    wf_changed_add_patterns files ''
    wf_changed_add_patterns files_ignore '!'
    wf_changed_report ''
    return
  fi

  wf_read_groups "$yaml"
  for group in "${WF_GROUP_NAMES[@]}"; do
    mapfile -t WF_CHANGED_PATTERNS < <(printf '%s' "${WF_GROUP_RULES[$group]}" | cut -d ' ' -f 2-)
    wf_changed_report "${group}_"
  done
  wf_changed_list changed_keys "${WF_CHANGED_KEYS[@]%_}"
  wf_changed_list modified_keys "${WF_MODIFIED_KEYS[@]%_}"
}

wf_changed_diff() {
  local new old renames=--find-renames
  wf_in sha HEAD
  wf_changes_need_commit "$REPLY"
  new=$REPLY
  wf_changed_base "$new"
  old=$REPLY
  if wf_is_pull_request; then
    wf_changes_fork_point "$old" "$new"
    old=$REPLY
  fi
  wf_in output_renamed_files_as_deleted_and_added false
  [[ ${REPLY,,} != true ]] || renames=--no-renames
  wf_changes_read wf_history diff-tree -r -z --name-status "$renames" \
    --relative="$(git rev-parse --show-prefix)" "$old" "$new"
  wf_say "${#WF_PATHS[@]} file(s) differ between ${old:0:12} and ${new:0:12}"
}

wf_changed_base() {
  local new=$1 since_push
  wf_in since_last_remote_commit false
  since_push=${REPLY,,}
  wf_in base_sha
  if [[ -n $REPLY ]]; then
    wf_changes_need_commit "$REPLY"
  elif [[ $since_push != true ]] && wf_is_pull_request; then
    wf_changes_target
  else
    wf_event before
    wf_changes_commit "$REPLY" || wf_changes_parent "$new"
  fi
}

# Sets REPLY to the lines of an input, and of the files that `INPUT_from_source_file` lists.
wf_changed_input() {
  local text file
  wf_in "$1"
  text=$REPLY
  text=${text//"${WF_INPUTS[$1_separator]:-$'\n'}"/$'\n'}
  wf_in "$1_from_source_file"
  while read -r file; do
    [[ -z $file ]] || text+=$'\n'$(<"$file")
  done <<<"$REPLY"
  REPLY=${text//$'\r'/}
}

wf_changed_add_patterns() {
  local input=$1 sign=$2 line
  wf_changed_input "$input"
  while read -r line; do
    if [[ -n $line && $line != '#'* ]]; then
      WF_CHANGED_PATTERNS+=("$sign${line#"$sign"}")
    fi
  done <<<"$REPLY"
}

# The last pattern that matches a path or a folder above it decides. If none matches, the path is
# selected only where all patterns are exclusions.
wf_changed_selects() {
  local path=$1 pattern selects verdict='' default=true
  for pattern in "${WF_CHANGED_PATTERNS[@]}"; do
    if [[ $pattern == '!'[!\(]* ]]; then
      selects=false pattern=${pattern:1}
    else
      selects=true default=false
    fi
    if [[ $pattern == *\** ]]; then
      pattern=${pattern/%\//\/**}
    else
      pattern=${pattern%/}'/**'
    fi
    if wf_path_matches "$path" "$pattern"; then
      verdict=$selects
    fi
  done
  [[ ${verdict:-$default} == true ]]
}

# Sets all the outputs for WF_CHANGED_PATTERNS, with a prefix before their names.
wf_changed_report() {
  local prefix=$1 i kind selected=() others=() letters='' any other_count
  for i in "${!WF_PATHS[@]}"; do
    if wf_changed_selects "${WF_PATHS[i]}"; then
      selected+=("$i") letters+=${WF_STATUSES[i]}
    else
      others+=("$i")
    fi
  done
  for kind in added:A copied:C deleted:D modified:M renamed:R type_changed:T unmerged:U unknown:X \
    all_changed:ACMR all_modified:ACMRD all_changed_and_modified:ACMRDTUX; do
    wf_changed_files "$prefix${kind%:*}" "${kind#*:}" "${selected[@]}"
  done
  for kind in added:A changed:ACMR modified:ACMRD deleted:D; do
    wf_changed_files "${prefix}other_${kind%:*}" "${kind#*:}" "${others[@]}"
    other_count=$REPLY any=false
    if [[ $letters == *["${kind#*:}"]* ]]; then
      any=true
    fi
    wf_changed_verdicts "$prefix" "${kind%:*}" "$any" "$other_count"
  done
}

# Sets `any_KIND` and `only_KIND`, from whether any selected file is of that kind, and how many others are.
wf_changed_verdicts() {
  local prefix=$1 kind=$2 any=$3 other_count=$4 only=false
  case $kind:$any in
    changed:true) WF_CHANGED_KEYS+=("$prefix") ;;
    modified:true) WF_MODIFIED_KEYS+=("$prefix") ;;
  esac
  if ((other_count == 0 && ${#WF_CHANGED_PATTERNS[@]} > 0)); then
    only=$any
  fi
  wf_in any_needs_files false
  [[ $REPLY != true || ${#WF_CHANGED_PATTERNS[@]} != 0 ]] || return 0
  wf_out "${prefix}any_$kind" "$any"
  wf_out "${prefix}only_$kind" "$only"
}

# wf_changed_files NAME LETTERS INDEX...: sets `NAME_files` and its count, which is also in REPLY.
wf_changed_files() {
  local name=$1 letters=$2 i listed=()
  for i in "${@:3}"; do
    if [[ $letters == *"${WF_STATUSES[i]}"* ]]; then
      listed+=("${WF_PATHS[i]}")
    fi
  done
  wf_in dir_names false
  if [[ ${REPLY,,} == true ]]; then
    mapfile -td '' listed < <(wf_changed_print_folders "${listed[@]}")
  fi
  wf_changed_list "${name}_files" "${listed[@]}"
  wf_out "${name}_files_count" "${#listed[@]}"
  REPLY=${#listed[@]}
}

# Prints each folder that one of these files is in.
wf_changed_print_folders() {
  local path depth skip_top
  local -A seen=()
  wf_in dir_names_exclude_current_dir false
  skip_top=${REPLY,,}
  wf_in dir_names_max_depth
  depth=$REPLY
  for path; do
    [[ $path == */* || $skip_top != true ]] || continue
    [[ $path == */* ]] || path=./
    path=${path%/*}
    if [[ $depth =~ ^[1-9][0-9]*$ && $path/ =~ ^([^/]+/){$depth} ]]; then
      path=${BASH_REMATCH[0]%/}
    fi
    [[ -n ${seen[$path]-} ]] || printf '%s\0' "$path"
    seen[$path]=1
  done
}

# wf_changed_list OUTPUT ITEM...
wf_changed_list() {
  local input options=''
  for input in json:false matrix:false json_raw_format:false escape_json:true; do
    wf_in "${input%:*}" "${input#*:}"
    [[ ${REPLY,,} != true ]] || options+=" ${input%:*} "
  done
  if [[ $options == *' json '* || $options == *' matrix '* ]]; then
    wf_json_list "${@:2}"
    # The escapes are for pasting between double quotes, and odd names are never pasted.
    [[ $options != ' json  escape_json ' || -n ${WF_ODD_NAMES-} ]] || REPLY=${REPLY//\"/\\\"}
  else
    wf_join "${WF_INPUTS[separator]:- }" "${@:2}"
  fi
  wf_out "$1" "$REPLY"
}
