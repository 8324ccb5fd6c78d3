# shellcheck shell=bash

# A job's spec is its path in jobs.sh after a slash, and a leg's spec is SPEC/LEG.
# `%` stands for the legs of a matrix that is known only at run time.
declare -A WF_CHILDREN=() WF_FOLDERS=() WF_ANCESTORS=() WF_JOB_FLAGS=() WF_JOB_SECRETS=()
declare -A WF_LEFT_OUT=() WF_LEGS=() WF_LEG_FILES=() WF_LEG_FLAGS=() WF_SELECTED=() WF_FILTERS=()
WF_JOB_SPECS=() WF_LEG_SPECS=() WF_EVENTS=() WF_DECLARED_INPUTS=() WF_RUN_GROUP=()
WF_LATE_LEG=

load_table() {
  # shellcheck source=/dev/null
  source "$WF_OUT/$1/jobs.sh" || wf_die "cannot read $WF_OUT/$1/jobs.sh; run \`wf2slurm build\`"
}

workflow() { wf_workflow "$@"; }
state() { wf_state "$1"; }
input() { WF_DECLARED_INPUTS+=("${*@Q}"); }
concurrency() { WF_RUN_GROUP=("$1" "${2-false}"); }

# event NAME [FILTER=PATTERN]...
event() {
  local filter
  WF_EVENTS+=("$1")
  for filter in "${@:2}"; do
    WF_FILTERS[$1 ${filter%%=*}]+=${filter#*=}$'\n'
  done
}

job() {
  local spec=/${1//\*/%} needed id condition=''
  local scope=${spec%/*} ancestors=' '
  WF_JOB_SPECS+=("$spec")
  WF_CHILDREN[$scope/]+=" ${spec##*/}"
  WF_FOLDERS[$spec]=$2 WF_JOB_FLAGS[$spec]='' WF_JOB_SECRETS[$spec]='' WF_LEGS[$spec]=''
  shift 2
  while (($#)); do
    case $1 in
      --needs)
        needed=$2 && shift
        for id in ${WF_ANCESTORS[$scope/$needed]} "$needed"; do
          [[ $ancestors == *" $id "* ]] || ancestors+="$id "
        done
        ;;
      --secret) WF_JOB_SECRETS[$spec]+=" $2" && shift ;;
      --left-out) WF_LEFT_OUT[$spec]=$2 && shift ;;
      --if) condition=$2 && shift ;;
      *) WF_JOB_FLAGS[$spec]+=" $1" ;;
    esac
    shift
  done
  WF_ANCESTORS[$spec]=$ancestors
  [[ -z ${WF_LEFT_OUT[$spec]+set} ]] || leg "${WF_FOLDERS[$spec]}" "$condition"
}

leg() {
  local spec=${WF_JOB_SPECS[-1]} name=${1//\*/%}
  WF_LEGS[$spec]+=" $name"
  WF_LEG_SPECS+=("$spec/$name")
  WF_LEG_FILES[$spec/$name]=$2
  WF_LEG_FLAGS[$spec/$name]=" ${*:3} "
}

is_call() { [[ ${WF_JOB_FLAGS[$1]} == *--call* ]]; }
is_late() { [[ ${WF_JOB_FLAGS[$1]} == *--late* ]]; }
has_late_matrix() { [[ ${WF_LEGS[$1]} == ' %' ]]; }

# select_jobs FOLDER LEG: cuts the table down to what was asked for, and what that needs.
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
  drop_unselected
}

select_job() {
  local name
  for name in ${WF_LEGS[$1]}; do
    select_leg "$1/$name"
  done
}

# Selects a leg with all that it calls.
select_leg() {
  local id
  [[ ${WF_SELECTED[$1]-} != whole ]] || return 0
  select_path "$1"
  WF_SELECTED[$1]=whole
  for id in ${WF_CHILDREN[$1/]-}; do
    select_job "$1/$id"
  done
}

# Selects a leg, the legs that call it, and the jobs that any of these need.
select_path() {
  local spec=${1%/*} id
  WF_SELECTED[$1]=${WF_SELECTED[$1]:-part}
  [[ -z ${WF_SELECTED[$spec]-} ]] || return 0
  WF_SELECTED[$spec]=part
  for id in ${WF_ANCESTORS[$spec]}; do
    select_job "${spec%/*}/$id"
  done
  [[ -z ${spec%/*} ]] || select_path "${spec%/*}"
}

drop_unselected() {
  local jobs=("${WF_JOB_SPECS[@]}") legs=("${WF_LEG_SPECS[@]}") spec
  WF_JOB_SPECS=() WF_LEG_SPECS=() WF_CHILDREN=() WF_LEGS=()
  for spec in "${jobs[@]}"; do
    [[ ${WF_SELECTED[$spec]-} ]] || continue
    WF_JOB_SPECS+=("$spec")
    WF_CHILDREN[${spec%/*}/]+=" ${spec##*/}"
  done
  for spec in "${legs[@]}"; do
    [[ ${WF_SELECTED[$spec]-} ]] || continue
    WF_LEG_SPECS+=("$spec")
    WF_LEGS[${spec%/*}]+=" ${spec##*/}"
  done
}
