# shellcheck shell=bash
# requires: driver/caller driver/environment driver/backend/flags driver/backend/queue store/run store/tries
# embed: WF_REFUSAL_RULES driver/refusals.rules

WF_WAS_REFUSED=
WF_LAST_AFTER='' WF_LAST_IDS=''

# `after` lists the legs whose jobs must have ended before this one starts.
slurm_submit() {
  local place=$1 after=${2-} flags
  find_more_flags "$place"
  flags=("${WF_MORE_FLAGS[@]}" --parsable --export=ALL)
  find_leg_folder "$place" && flags+=(--chdir="$REPLY")
  find_log "$place" && flags+=(--output="${REPLY//%/%%}")
  list_ids "$after"
  [[ -z $REPLY ]] || flags+=(--dependency="afterany$REPLY")
  find_script "${WF_SPEC_OF[$place]}"

  call_sbatch "$place" "${flags[@]}" "$REPLY" --leg "$WF_RUN" "$WF_ATTEMPT" "$place" "${WF_TRY_OF[$place]-1}" && return
  [[ $WF_INTERRUPTED ]] || refuse_run "$place" "$REPLY"
  return 1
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
    # A signal must not come between Slurm's taking the job and its id being recorded.
    if [[ $may_ask ]] && said=$(trap '' INT TERM HUP && exec_as_submitter sbatch "$@" 2>&1 </dev/null); then
      read_job_id "$said"
      return
    fi
    [[ $delay && ${said,,} =~ $passing && -z $WF_INTERRUPTED ]] || break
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
  REPLY=${said:-sbatch failed without a message}
  return 1
}

# Sets REPLY to the id in what sbatch printed, and passes a site's notices on.
read_job_id() {
  local said=$1 line id=''
  REPLY=$said
  [[ -z $said || $said == *[^0-9]* ]] || return 0
  while IFS= read -r line; do
    if [[ $line =~ ^(Submitted batch job )?([0-9]+)(\;.*)?$ ]]; then
      id=${BASH_REMATCH[2]}
    elif [[ $line == sbatch:* ]]; then
      printf '%s\n' "$line" >&2
    fi
  done <<<"$said"
  REPLY=${id:-${said:-sbatch printed no job id}}
  [[ $id ]]
}

# Half a graph is of no use, so one refusal cancels the run.
refuse_run() {
  local place=$1 message=$2 folder key
  find_job_folder "$place" && folder=$REPLY
  find_key_to_mend "$message" && key=$REPLY
  wf_error "Slurm refused ${WF_LEG_FILES[${WF_SPEC_OF[$place]}]}, so the run is cancelled:"
  printf '  %s\n' "${message//$'\n'/$'\n'  }" >&2
  echo "To mend it, set $key under [defaults] or [jobs.\"${WF_MANIFEST[workflow]}/$folder\"]" \
    'in wf2slurm.toml and build again.' >&2

  WF_WAS_REFUSED=1
  close_try "$place" failure "Slurm refused it: $message"
  store_run_cancellation "Slurm refused $folder"
}

# Sets REPLY to the keys of the config that bear on a refusal. The last rule fits any.
find_key_to_mend() {
  local message=$1 words
  while IFS='|' read -r words REPLY; do
    [[ ${message,,} != *"$words"* ]] || return 0
  done <<<"$WF_REFUSAL_RULES"
}
