# shellcheck shell=bash
# requires: driver/attempt driver/fix store/keep

WF_REPEATED=' ' # With LEG: the places that are to run again, each between blanks.

# The folder is that of a job's Makefile, and `makefiles` is the workflow's in the user's checkout.
rerun() {
  local folder=$1 makefiles=$2 id=${WF_MANIFEST[id]} name result
  for name in ${WF_GIVEN-}; do
    if [[ $name == @(INPUT*|VAR*|EVENT|PAYLOAD|SCHEDULE|DIRTY|FORCE) ]]; then
      wf_warn "$name has no effect: a rerun keeps the commit, event, inputs and variables of its run"
    fi
  done
  read_run_result || wf_die "run $id is not over; \`make wait\` or \`make cancel\` first"
  result=${WF_RESULT[state]}
  read_states
  warn_if_code_has_changed "$makefiles"
  if [[ $result == @(success|skipped) ]]; then
    echo "Nothing to run again: no job of run $id failed or was cancelled."
    return 0
  elif [[ ${WF_OPTIONS[LEG]-} ]] && ! choose_legs_to_repeat "$folder"; then
    echo "Nothing to run again: no leg that LEG names failed or was cancelled in run $id."
    return 0
  fi

  backend check
  read_secrets
  if ! start_attempt "$WF_RUN" $((WF_ATTEMPT + 1)) keep_what_stands; then
    wf_die 'cannot start the next attempt: another rerun has begun, or the state folder is full'
  fi
  lead_attempt rerun
}

choose_legs_to_repeat() {
  local folder=$1 place
  list_asked_legs "$folder"
  for place in "${WF_ASKED_PLACES[@]}"; do
    went_well "$place" || WF_REPEATED+="$place "
  done
  [[ $WF_REPEATED != ' ' ]]
}

# Copies into the draft what need not run again. A job whose ancestor runs again runs again whole.
keep_what_stands() {
  local draft=$1 scope=${2-.} job needed
  local -A runs_again=()
  for job in ${WF_JOBS_IN[$scope]}; do
    for needed in ${WF_NEEDS_OF[$job]}; do
      [[ -z ${runs_again[$needed]-} ]] || runs_again[$job]=1
    done
    [[ -z ${runs_again[$job]-} ]] || continue

    if stands "$job"; then
      keep_job_result "$draft" "$job" || return
    else
      runs_again[$job]=1
      job_is_released "$job" || continue
    fi
    keep_job "$draft" "$job" && keep_legs "$draft" "$job" || return
  done
}

keep_legs() {
  local draft=$1 job=$2 place
  for place in ${WF_LEGS_OF[$job]}; do
    keep_leg "$draft" "$place" || return
    if stands "$place"; then
      keep_leg_result "$draft" "$place" || return
    fi
    if is_call "$place"; then
      keep_what_stands "$draft" "$place" || return
    fi
  done
}

# Whether the result of a job or a leg stands. With LEG, so does a failure that was not asked for.
stands() {
  local path=$1
  went_well "$path" || [[ ${WF_OPTIONS[LEG]-} && $WF_REPEATED != *" $path"[/\ ]* ]]
}

went_well() { [[ ${WF_COUNTS_AS[$1]} == @(success|skipped) ]]; }
