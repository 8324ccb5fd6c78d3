# shellcheck shell=bash
# requires: driver/attempt store/keep

rerun() {
  local id=${WF_MANIFEST[id]} name
  for name in ${WF_GIVEN-}; do
    if [[ $name == @(INPUT*|VAR*|EVENT|PAYLOAD|SCHEDULE|DIRTY|FORCE|LEG) ]]; then
      wf_warn "$name has no effect: a rerun keeps the commit, event, inputs and legs of its run"
    fi
  done
  read_run_result || wf_die "run $id is not over; \`make wait\` or \`make cancel\` first"
  if [[ ${WF_RESULT[state]} == @(success|skipped) ]]; then
    echo "Nothing to run again: no job of run $id failed or was cancelled."
    return 0
  fi

  backend check
  read_secrets
  read_states
  if ! start_attempt "$WF_RUN" $((WF_ATTEMPT + 1)) keep_what_went_well; then
    wf_die 'cannot start the next attempt: another rerun has begun, or the state folder is full'
  fi
  lead_attempt rerun
}

# Copies into the draft what need not run again. A job whose ancestor runs again runs again whole.
keep_what_went_well() {
  local draft=$1 scope=${2-.} job needed
  local -A runs_again=()
  for job in ${WF_JOBS_IN[$scope]}; do
    for needed in ${WF_NEEDS_OF[$job]}; do
      [[ -z ${runs_again[$needed]-} ]] || runs_again[$job]=1
    done
    [[ -z ${runs_again[$job]-} ]] || continue

    if went_well "$job"; then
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
    if went_well "$place"; then
      keep_leg_result "$draft" "$place" || return
    fi
    if is_call "$place"; then
      keep_what_went_well "$draft" "$place" || return
    fi
  done
}

went_well() { [[ ${WF_COUNTS_AS[$1]} == @(success|skipped) ]]; }
