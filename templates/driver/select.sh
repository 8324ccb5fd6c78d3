# shellcheck shell=bash
# requires: runtime/core/shell driver/table driver/choice

# A leg is selected `whole`, with all that it calls, or in `part`, on the way to one inside it.
declare -A WF_SELECTED=()
WF_LATE_LEG= # `JOB_SPEC LIST`, if the legs that were asked for can only come from a late matrix.
WF_ONLY=     # What was asked for, in words, if that leaves legs of the workflow out.

# Cuts the table down to a Makefile's job and to a list of legs, either of which may be empty, and to
# what those need.
select_jobs() {
  local folder=$1 list=$2 spec name names='' rows=${#WF_TABLE[@]}
  [[ $folder$list ]] || return 0
  for spec in "${WF_JOB_SPECS[@]}"; do
    [[ -z $folder || ${WF_FOLDERS[$spec]} == "$folder" ]] || continue
    names+=${WF_LEGS[$spec]}
    if [[ $folder && $list ]] && has_late_matrix "$spec"; then
      select_job "$spec"
      WF_LATE_LEG="$spec $list"
    fi
    for name in ${WF_LEGS[$spec]}; do
      ! is_chosen "$name" "$list" || select_leg "$spec/$name"
    done
  done
  if [[ -z $WF_LATE_LEG ]] && find_unknown_leg "$list" "$names"; then
    wf_die "there is no leg \`$REPLY\` here; the legs are:${names// %/}"
  fi
  load_rows < <(print_selected_rows)
  if [[ $WF_LATE_LEG ]] || ((${#WF_TABLE[@]} < rows)); then
    WF_ONLY=${folder:+job $folder${list:+, }}${list:+LEG=$list}
  fi
}

select_job() {
  local spec=$1 name
  for name in ${WF_LEGS[$spec]}; do
    select_leg "$spec/$name"
  done
}

select_leg() {
  local leg_spec=$1 id
  [[ ${WF_SELECTED[$leg_spec]-} != whole ]] || return 0
  select_path "$leg_spec"
  WF_SELECTED[$leg_spec]=whole
  for id in ${WF_CHILDREN[$leg_spec/]-}; do
    select_job "$leg_spec/$id"
  done
}

# Selects a leg, the legs that call it, and the jobs that any of these need.
select_path() {
  local leg_spec=$1 spec=${1%/*} id
  local caller=${spec%/*}
  WF_SELECTED[$leg_spec]=${WF_SELECTED[$leg_spec]:-part}
  [[ -z ${WF_SELECTED[$spec]-} ]] || return 0
  WF_SELECTED[$spec]=part
  for id in ${WF_NEEDS[$spec]}; do
    select_job "$caller/$id"
  done
  [[ -z $caller ]] || select_path "$caller"
}

print_selected_rows() {
  local row spec
  for row in "${WF_TABLE[@]}"; do
    spec=${row#*$'\t'}
    spec=${spec%%$'\t'*}
    [[ -z ${WF_SELECTED[$spec]-} ]] || printf '%s\n' "$row"
  done
}
