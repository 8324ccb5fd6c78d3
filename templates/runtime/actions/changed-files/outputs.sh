# shellcheck shell=bash
# requires: runtime/actions/changes/diff runtime/actions/changes/match

WF_CHANGED_KEYS=() WF_MODIFIED_KEYS=()

# wf_changed_report PREFIX PATTERNS: sets all the outputs, with the prefix before their names.
wf_changed_report() {
  local prefix=$1 patterns=$2 i kind others=("${!WF_PATHS[@]}") letters='' any
  wf_match_list "$patterns" "${WF_PATHS[@]}"
  for i in "${WF_CHOSEN_PATHS[@]}"; do
    letters+=${WF_STATUSES[i]}
    unset "others[$i]"
  done
  for kind in added:A copied:C deleted:D modified:M renamed:R type_changed:T unmerged:U unknown:X \
    all_changed:ACMR all_modified:ACMRD all_changed_and_modified:ACDMRTUX; do
    wf_changed_files "$prefix${kind%:*}" "${kind#*:}" "${WF_CHOSEN_PATHS[@]}"
  done
  for kind in added:A changed:ACMR modified:ACMRD deleted:D; do
    wf_changed_files "${prefix}other_${kind%:*}" "${kind#*:}" "${others[@]}"
    any=false
    if [[ $letters == *["${kind#*:}"]* ]]; then
      any=true
    fi
    wf_changed_verdicts "$prefix" "${kind%:*}" "$any" "$REPLY" "$patterns"
  done
}

# Sets `any_KIND` and `only_KIND`, from whether any selected file is of that kind, and how many others are.
wf_changed_verdicts() {
  local prefix=$1 kind=$2 any=$3 other_count=$4 patterns=$5 only=false
  case $kind:$any:$prefix in
    changed:true:?*) WF_CHANGED_KEYS+=("${prefix%_}") ;;
    modified:true:?*) WF_MODIFIED_KEYS+=("${prefix%_}") ;;
  esac
  if [[ $other_count == 0 && $patterns ]]; then
    only=$any
  fi
  wf_in any_needs_files false
  [[ $REPLY != true || $patterns ]] || return 0
  wf_out "${prefix}any_$kind" "$any"
  wf_out "${prefix}only_$kind" "$only"
}

# wf_changed_files NAME LETTERS INDEX...: sets `NAME_files` and its count, which is also in REPLY.
wf_changed_files() {
  local name=$1 letters=$2 i listed=()
  while [[ $letters ]]; do
    for i in "${@:3}"; do
      [[ $letters != "${WF_STATUSES[i]}"* ]] || listed+=("${WF_PATHS[i]}")
    done
    letters=${letters:1}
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
