# shellcheck shell=bash

# The driver works in an attempt's `jobs` folder. There a job is a folder of legs with JOB.* files
# beside it, and a leg is a folder with leg.* files and, if it calls a workflow, that one's jobs.

# list_legs JOB SPEC: sets WF_NAMES.
list_legs() {
  if has_late_matrix "$2" && [[ -e $1.legs ]]; then
    read -ra WF_NAMES <"$1.legs"
  else
    read -ra WF_NAMES <<<"${WF_LEGS[$2]}"
  fi
}

# leg_spec SPEC NAME
leg_spec() {
  REPLY=$1/$2
  ! has_late_matrix "$1" || REPLY=$1/%
}

# Sets WF_ROWS to "PLACE SPEC NAME" for every leg of the run that has steps.
list_rows() {
  local id
  WF_ROWS=()
  for id in ${WF_CHILDREN[/]-}; do
    add_job_rows "$id" "/$id" ''
  done
}

# add_job_rows JOB SPEC PREFIX
add_job_rows() {
  local name
  list_legs "$1" "$2"
  for name in "${WF_NAMES[@]}"; do
    leg_spec "$2" "$name"
    add_leg_rows "$1/$name" "$REPLY" "$3"
  done
}

# add_leg_rows PLACE SPEC PREFIX: a script's name lacks only its callers' run-time legs.
add_leg_rows() {
  local id prefix=$3
  if ! is_call "${2%/*}"; then
    WF_ROWS+=("$1 $2 $prefix${1##*/}")
    return
  fi
  [[ $2 != */% ]] || prefix+=${1##*/}-
  for id in ${WF_CHILDREN[$2/]-}; do
    add_job_rows "$1/$id" "$2/$id" "$prefix"
  done
}

# Sets WF_RESULT, WF_COUNTS_AS, WF_ENDED and WF_WHY from a result file, and fails if there is none.
read_result() {
  [[ -e $1 ]] && IFS=$'\t' read -r WF_RESULT WF_COUNTS_AS WF_ENDED WF_WHY <"$1"
}

# result_line STATE REASON [COUNTS_AS]
result_line() {
  printf -v REPLY '%s\t%s\t%(%s)T\t%s' "$1" "${3:-$1}" -1 "${2//[[:cntrl:]]/ }"
}

# Sets REPLY to a file's first line, or to nothing while that is not whole.
read_line() {
  REPLY=
  [[ -e $1 ]] && IFS= read -r REPLY <"$1" && return
  REPLY=
  return 1
}

# A leg is claimed either by its job, or with its result by whoever skips or cancels it.
has_started() {
  read_line "$1/leg.claim" && [[ $REPLY == 'slurm '* || $REPLY == 'local '* ]]
}

# Sets REPLY to the result of a whole from the result files of its parts, once all are there.
combine_results() {
  local file seen=''
  for file; do
    read_result "$file" || return 1
    seen+=" $WF_COUNTS_AS"
  done
  for REPLY in failure cancelled success skipped; do
    [[ $seen != *$REPLY* ]] || return 0
  done
}

# Sets REPLY to a leg's log. One that a rerun kept has its log in an earlier attempt.
find_log() {
  local attempt
  for ((attempt = WF_ATTEMPT; attempt > 0; attempt--)); do
    REPLY=${WF_RUN%/*}/logs/attempt-$attempt/$1.log
    [[ ! -e $REPLY ]] || return 0
    [[ -e $WF_RUN/attempt-$attempt/jobs/$1/leg.kept ]] || return 1
  done
  return 1
}
