# shellcheck shell=bash
# requires: store/files store/leg store/run store/groups driver/tree driver/states

# Reads the state of the open attempt from its files. A file that marks a later state is looked for
# first, so what is read may be out of date, but was true once.
read_states() {
  local cancellation='' turn=held state=open
  ! run_is_over || state=over
  ! read_run_cancellation || cancellation=$REPLY
  if [[ ${WF_MANIFEST[group]} ]] && ! holds_turn . 0; then
    turn=awaited
  fi
  note_run "$state" "$turn" "$cancellation"
  read_scope .
}

# Makes sure that the next reading shows what other hosts have written.
refresh_attempt() {
  local path
  wf_refresh "${WF_JOBS%/*}" "$WF_JOBS"
  for path in "${!WF_SPEC_OF[@]}"; do
    [[ ${WF_IS_FINAL[$path]-} ]] || wf_refresh "$WF_JOBS/$path"
  done
}

read_scope() {
  local scope=$1 job place
  for job in ${WF_JOBS_IN[$scope]}; do
    [[ ${WF_STATE_OF[$job]-} == 'done' ]] || read_job "$job"
    for place in ${WF_LEGS_OF[$job]}; do
      if [[ ${WF_JOBS_IN[$place]+call} ]]; then
        read_call "$place"
      elif [[ -z ${WF_IS_FINAL[$place]-} ]]; then
        read_leg "$place"
      fi
    done
  done
}

read_job() {
  local job=$1 files=$WF_JOBS/$1 fail_fast max_parallel
  if read_result "$files.done"; then
    note_state "$job" 'done' "${WF_RESULT[counts-as]}"
  elif [[ -e $files.go ]] && read -r fail_fast max_parallel <"$files.go"; then
    note_state "$job" released
    note_strategy "$job" "$fail_fast" "$max_parallel"
  else
    note_state "$job" waiting
  fi
  # The legs of a late matrix are written before its job is released or done.
  if [[ ${WF_LEGS_OF[$job]} == "$job/%" ]] && read_line "$files.legs" && [[ $REPLY != % ]]; then
    plant_legs "$job" "$REPLY"
  fi
}

read_call() {
  local place=$1 folder=$WF_JOBS/$1
  if read_result "$folder/leg.result"; then
    note_state "$place" 'done' "${WF_RESULT[counts-as]}"
    [[ ! -e $folder/leg.kept ]] || note_kept "$place"
  elif [[ -e $folder/leg.cleared ]]; then
    note_state "$place" cleared
  else
    note_state "$place" new
  fi
  ! read_line "$folder/leg.cancel" || note_cancellation "$place" "$REPLY"
  read_scope "$place"
}

read_leg() {
  local place=$1 folder=$WF_JOBS/$1 try=${WF_TRY_OF[$1]-1} is_done=''
  if [[ ! -e $folder ]]; then
    note_state "$place" new
    return
  fi
  [[ ! -e $folder/leg.result ]] || is_done=1
  [[ -z $is_done || ! -e $folder/leg.kept ]] || note_kept "$place"
  while [[ -e $folder/try-$((try + 1)).open ]]; do
    try=$((try + 1))
    note_try "$place" "$try"
  done

  local files=$folder/try-$try
  if [[ $is_done || -e $files.claim ]]; then
    read_claimed_try "$place" "$files" "$is_done"
  elif [[ ${WF_ID_OF[$place]-} ]] || read_id "$place" "$files"; then
    note_state "$place" queued
  elif [[ -e $files.submitter ]]; then
    note_state "$place" submitting
    [[ ! -e $files.held ]] || note_held "$place"
  elif [[ -e $files.held ]]; then
    note_state "$place" held
  else
    note_state "$place" new
  fi
  if [[ -z $is_done && -e $folder/leg.cancel ]]; then
    note_cancellation "$place" "$(<"$folder/leg.cancel")"
  fi
}

read_id() {
  local place=$1 files=$2
  read_line "$files.id" && note_id "$place" "$REPLY"
}

# A claim names the job that has started, or else it is the result of a try that was closed.
read_claimed_try() {
  local place=$1 files=$2 is_done=$3 claim='' result=$2.result state=ended
  ! read_line "$files.claim" || claim=$REPLY
  [[ ${WF_ID_OF[$place]-} ]] || read_id "$place" "$files"
  [[ ! -e $files.told ]] || note_told "$place"
  case $claim in
    'slurm '* | 'local '*) note_runner "$place" "$claim" ;;
    *) result=$files.claim ;;
  esac

  [[ -z $is_done ]] || state='done' result=${files%/*}/leg.result
  if read_result "$result"; then
    note_state "$place" "$state" "${WF_RESULT[counts-as]}" "${WF_RESULT[state]}" "${WF_RESULT[cause]}"
  else
    note_state "$place" running
  fi
}
