# shellcheck shell=bash
# requires: driver/settle store/held

# What the driver does for one of the run's Slurm jobs as that starts and ends.

# A leg that Slurm started before its job was judged waits here for the verdict.
admit_leg() {
  local place=$1 waited=0
  settle
  until job_is_released "${place%/*}" || is_claimed "$place"; do
    # An ancestor that was killed outright leaves no result, and only Slurm can tell.
    if ((waited++ % 50 == 0)); then
      check_run 0
    else
      pause 0.2
    fi
  done
}

# Prints the number of the try that a job which Slurm may requeue is to serve.
enter_try() {
  local place=$1
  refresh_attempt
  read_states
  if [[ ${WF_RUNNER_OF[$place]-} == "slurm $WF_OWN_JOB" ]]; then
    note_gone "$place" try
    settle
  fi
  if ! has_retries_left "$place"; then
    scontrol update JobId="$WF_OWN_JOB" Requeue=0 &>/dev/null
  fi
  adopt_log "$place" "$WF_OWN_JOB"
  echo "${WF_TRY_OF[$place]-1}"
}

# The room that a job leaves in the queue goes to its own run, and then to those that have none.
leave_run() {
  local holder attempt run
  settle
  stay_for_held_legs
  run_is_over || return 0
  list_held_attempts
  for holder in "${WF_HELD_ATTEMPTS[@]}"; do
    read -r attempt run <<<"$holder"
    poke "$run" "$attempt" room
  done
}

# A job counts towards the user's limit until it has gone. So of those that end together, one stays
# until the others have left it room. It gives up if the queue is full of something else.
stay_for_held_legs() {
  local deadline=$((SECONDS + 30))
  while lacks_job_for_held_legs && ((SECONDS < deadline)) && claim_staying "$WF_OWN_JOB"; do
    pause 2
    check_run 0
    end_staying
    # Whoever ended meanwhile has left it to this job.
    settle
  done
}

lacks_job_for_held_legs() { [[ $WF_QUEUE_IS_FULL ]] && has_held_legs && ! has_active_legs; }
