# shellcheck shell=bash
# requires: driver/caller driver/environment store/run store/tries
# requires: driver/backend/asked driver/backend/queue driver/backend/refusal driver/backend/time-limit

WF_LAST_AFTER='' WF_LAST_IDS=''
WF_OWN_FLAGS=()

# `after` lists the legs whose jobs must have ended before this one starts.
slurm_submit() {
  local place=$1 after=${2-} minutes try=${WF_TRY_OF[$1]-1} flags
  find_more_flags "$place"
  read_asked "$place"
  if [[ $WF_OWN_JOB ]] && ! learn_site_limits; then
    weigh_refusal "$place" 'sacctmgr does not answer there'
    return
  elif ! fit_time "$place"; then
    refuse_run "$place" "$REPLY"
    return 1
  fi
  minutes=$REPLY
  find_own_flags "$place" "$after"
  flags=("${WF_SAID_AGAIN[@]}" "${WF_MORE_FLAGS[@]}" ${minutes:+"--time=$minutes"} "${WF_OWN_FLAGS[@]}")

  ! has_retries_left "$place" || try=latest
  find_script "${WF_SPEC_OF[$place]}"
  call_sbatch "$place" "${flags[@]}" "$REPLY" --leg "$WF_RUN" "$WF_ATTEMPT" "$place" "$try" && return
  weigh_refusal "$place" "$REPLY"
}

# Sets WF_OWN_FLAGS to those that the run depends on, so they come last.
find_own_flags() {
  local place=$1 after=$2 log
  WF_OWN_FLAGS=(--parsable --export=ALL)
  find_leg_folder "$place" && WF_OWN_FLAGS+=(--chdir="$REPLY")
  if has_retries_left "$place"; then
    find_log_of_job "$place" ID && log=${REPLY//%/%%}
    WF_OWN_FLAGS+=(--requeue --output="${log%ID.log}%j.log")
  else
    find_log "$place"
    WF_OWN_FLAGS+=(--no-requeue --output="${REPLY//%/%%}")
  fi
  list_ids "$after"
  [[ -z $REPLY ]] || WF_OWN_FLAGS+=(--dependency="afterany$REPLY")

  # Slurm signals either the job's shell or its sruns. The shell gets USR1, and passes the real one on.
  if [[ ${WF_ASKED[signal]-} =~ ^((R?)B?(R?):)?([A-Za-z0-9]+)(@[0-9]+)?$ ]]; then
    WF_OWN_FLAGS+=(
      --signal="${BASH_REMATCH[2]}${BASH_REMATCH[3]}B:USR1${BASH_REMATCH[5]}"
      --export="ALL,WF2SLURM_SIGNAL=${BASH_REMATCH[4]}"
    )
  fi
}

# Sets REPLY to the ids of these legs, each after a colon. One that was closed in time has none.
# Along a chain each list only adds to the last, so that one is not gone through again.
list_ids() {
  local after="$1 " place
  if [[ ${after:0:${#WF_LAST_AFTER}} != "$WF_LAST_AFTER" ]]; then
    WF_LAST_AFTER='' WF_LAST_IDS=''
  fi
  for place in ${after:${#WF_LAST_AFTER}}; do
    WF_LAST_IDS+=${WF_ID_OF[$place]:+:${WF_ID_OF[$place]}}
  done
  WF_LAST_AFTER=$after REPLY=$WF_LAST_IDS
}

# call_sbatch PLACE ARGUMENT...: sets REPLY to the job's id, or to why there is none.
call_sbatch() {
  local place=$1 said delay may_ask=1
  local passing='timed out|unable to contact|temporarily|rate limit|try again|connection|zero bytes'
  shift
  for delay in 1 2 4 8 15 30 30 30 ''; do
    if [[ $may_ask ]]; then
      run_sbatch "$@"
      said=$REPLY
      ! read_job_id "$said" || return 0
    fi
    [[ $delay && ${said,,} =~ $passing && $said != *'sleeping and retrying'* && -z $WF_INTERRUPTED ]] || break
    wf_say "${said##*$'\n'}; trying again in $delay s"
    pause "$delay"

    # A request that timed out may still have arrived, so it is not repeated while Slurm cannot say.
    may_ask=1
    slurm_list || may_ask=
    ! find_listed_job "$place" || return 0
    if read_claim "$place" && [[ $REPLY == 'slurm '* ]]; then
      REPLY=${REPLY#slurm }
      return 0
    fi
  done
  REPLY=${said:-sbatch printed no job id}
  return 1
}

# Sets REPLY to all that sbatch says. A signal must not come between Slurm's taking the job and its
# id being recorded. So when a full controller makes sbatch wait for minutes, it is ended instead.
run_sbatch() {
  local command=(sbatch "$@") output line said=''
  ((${#WF_UNSET_FLAGS[@]} == 0)) || command=(env "${WF_UNSET_FLAGS[@]}" "${command[@]}")
  exec {output}< <(trap '' INT TERM HUP && exec_as_submitter "${command[@]}" 2>&1 </dev/null)
  while IFS= read -ru "$output" line || [[ $line ]]; do
    said+=$line$'\n'
    if [[ $line == *'sleeping and retrying'* ]]; then
      kill -KILL $! 2>/dev/null
      break
    fi
  done
  exec {output}<&-
  REPLY=${said%$'\n'}
}

# Sets REPLY to the id in what sbatch printed, and passes a site's notices on. Fails if there is none.
read_job_id() {
  local said=$1 line notices=''
  REPLY=$said
  [[ -z $said || $said == *[^0-9]* ]] || return 0
  REPLY=
  while IFS= read -r line; do
    if [[ $line =~ ^(Submitted batch job )?([0-9]+)(\;.*)?$ ]]; then
      REPLY=${BASH_REMATCH[2]}
    elif [[ $line == sbatch:* ]]; then
      notices+=$line$'\n'
    fi
  done <<<"$said"
  printf %s "${REPLY:+$notices}" >&2
  [[ $REPLY ]]
}
