# shellcheck shell=bash
# requires: driver/tree store/jobs store/tries

# To close a leg is to give it a result before it starts. One that has started is left alone.

# close_job JOB STATE REASON [COUNTS_AS]
close_job() {
  local job=$1 place
  shift
  if [[ ${WF_LEGS_OF[$job]} == "$job/%" ]]; then
    # If its matrix was expanded meanwhile, the next round finds the legs.
    store_leg_names "$job" % || return 0
  fi
  for place in ${WF_LEGS_OF[$job]}; do
    close_leg "$place" "$@"
  done
}

# close_leg PLACE STATE REASON [COUNTS_AS]
close_leg() {
  local place=$1 job
  shift
  if is_call "$place"; then
    for job in ${WF_JOBS_IN[$place]}; do
      close_job "$job" "$@"
    done
  else
    close_try "$place" "$@"
  fi
}
