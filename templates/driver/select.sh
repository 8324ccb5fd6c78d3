# shellcheck shell=bash
# requires: runtime/core/shell driver/table

# A leg is selected `whole`, with all that it calls, or in `part`, on the way to one inside it.
declare -A WF_SELECTED=()
WF_LATE_LEG= # `JOB_SPEC NAME`, if the leg that was asked for can only come from a late matrix.

# Cuts the table down to a Makefile's job and to one leg, either of which may be empty, and to what
# those need.
select_jobs() {
  local folder=$1 leg=$2 spec names=''
  [[ $folder$leg ]] || return 0
  for spec in "${WF_JOB_SPECS[@]}"; do
    [[ -z $folder || ${WF_FOLDERS[$spec]} == "$folder" ]] || continue
    names+=${WF_LEGS[$spec]}
    if [[ -z $leg ]]; then
      select_job "$spec"
    elif [[ "${WF_LEGS[$spec]} " == *" $leg "* ]]; then
      select_leg "$spec/$leg"
    elif [[ $folder ]] && has_late_matrix "$spec"; then
      select_job "$spec"
      WF_LATE_LEG="$spec $leg"
    fi
  done
  ((${#WF_SELECTED[@]})) || wf_die "there is no leg \`$leg\` here; the legs are:${names// %/}"
  load_rows < <(print_selected_rows)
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
