# shellcheck shell=bash
# requires: runtime/actions/changes/diff runtime/actions/changes/match
# requires: runtime/actions/changes/groups

# tj-actions/changed-files.
wf_action_changed_files() {
  local yaml group
  local -a patterns=() changed_keys=() modified_keys=()
  wf_in path .
  wf_changes_open "$REPLY"
  wf_changed_diff
  wf_changed_input files_yaml
  yaml=$REPLY
  if [[ -z ${yaml//$'\n'/} ]]; then
    wf_changed_patterns files ''
    wf_changed_patterns files_ignore '!'
    wf_changed_report ''
    return
  fi

  wf_read_groups "$yaml"
  for group in "${WF_GROUPS[@]}"; do
    mapfile -t patterns < <(printf '%s' "${WF_RULES[$group]}" | cut -d ' ' -f 2-)
    wf_changed_report "${group}_"
  done
  wf_changed_list changed_keys "${changed_keys[@]%_}"
  wf_changed_list modified_keys "${modified_keys[@]%_}"
}

wf_changed_diff() {
  local new old renames=--find-renames
  wf_in sha HEAD
  wf_changes_need_commit "$REPLY"
  new=$REPLY
  wf_changed_base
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
  local since_push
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

# wf_changed_patterns INPUT SIGN
wf_changed_patterns() {
  local line
  wf_changed_input "$1"
  while read -r line; do
    [[ -z $line || $line == '#'* ]] || patterns+=("$2${line#"$2"}")
  done <<<"$REPLY"
}

# The last pattern that matches a path or a folder above it decides.
wf_changed_selects() {
  local pattern verdict=$unmatched sign
  for pattern in "${patterns[@]}"; do
    sign=0
    [[ $pattern != '!'[!\(]* ]] || sign=1 pattern=${pattern:1}
    if [[ $pattern == *\** ]]; then
      pattern=${pattern/%\//\/**}
    else
      pattern=${pattern%/}'/**'
    fi
    ! wf_path_matches "$1" "$pattern" || verdict=$sign
  done
  return "$verdict"
}

# Sets all the outputs for `patterns`, with $1 before their names.
wf_changed_report() {
  local prefix=$1 i pattern unmatched=0 kind
  local -a selected=() others=()
  for pattern in "${patterns[@]}"; do
    [[ $pattern == '!'[!\(]* ]] || unmatched=1
  done
  for i in "${!WF_PATHS[@]}"; do
    if wf_changed_selects "${WF_PATHS[i]}"; then
      selected+=("$i")
    else
      others+=("$i")
    fi
  done
  for kind in added:A copied:C deleted:D modified:M renamed:R type_changed:T unmerged:U unknown:X \
    all_changed:ACMR all_modified:ACMRD all_changed_and_modified:ACMRDTUX; do
    wf_changed_files "${kind%:*}" "${kind#*:}" "${selected[@]}"
  done
  for kind in added:A changed:ACMR modified:ACMRD deleted:D; do
    wf_changed_verdicts "${kind%:*}" "${kind#*:}"
  done
}

# wf_changed_verdicts KIND LETTERS: sets `any_KIND`, `only_KIND` and `other_KIND_files`.
wf_changed_verdicts() {
  local i any=false only=false
  for i in "${selected[@]}"; do
    [[ $2 != *"${WF_STATUSES[i]}"* ]] || any=true
  done
  wf_changed_files "other_$1" "$2" "${others[@]}"
  ((REPLY > 0 || ${#patterns[@]} == 0)) || only=$any
  [[ $1$any != changedtrue ]] || changed_keys+=("$prefix")
  [[ $1$any != modifiedtrue ]] || modified_keys+=("$prefix")
  wf_in any_needs_files false
  [[ $REPLY != true || ${#patterns[@]} != 0 ]] || return 0
  wf_out "${prefix}any_$1" "$any"
  wf_out "${prefix}only_$1" "$only"
}

# wf_changed_files NAME LETTERS INDEX...: sets `NAME_files` and its count, which is also in REPLY.
wf_changed_files() {
  local i
  local -a listed=()
  for i in "${@:3}"; do
    [[ $2 != *"${WF_STATUSES[i]}"* ]] || listed+=("${WF_PATHS[i]}")
  done
  wf_in dir_names false
  [[ ${REPLY,,} != true ]] || wf_changed_folders
  wf_changed_list "$prefix$1_files" "${listed[@]}"
  wf_out "$prefix$1_files_count" "${#listed[@]}"
  REPLY=${#listed[@]}
}

# Replaces `listed` with the folders that its files are in.
wf_changed_folders() {
  local path depth skip_top
  local -a paths=("${listed[@]}")
  local -A seen=()
  wf_in dir_names_exclude_current_dir false
  skip_top=${REPLY,,}
  wf_in dir_names_max_depth
  depth=$REPLY listed=()
  for path in "${paths[@]}"; do
    [[ $path == */* || $skip_top != true ]] || continue
    [[ $path == */* ]] || path=./
    path=${path%/*}
    if [[ $depth =~ ^[1-9][0-9]*$ && $path/ =~ ^([^/]+/){$depth} ]]; then
      path=${BASH_REMATCH[0]%/}
    fi
    [[ -n ${seen[$path]-} ]] || listed+=("$path")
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
