# shellcheck shell=bash

# What Slurm last said of this user's jobs, by id.
declare -A WF_QUEUED_FOLDER=() WF_QUEUED_WHY=()
WF_SLURM_PROBLEM=

# Gives a result to every leg that will never write its own, then settles. Asks Slurm once.
# Ids are read before the queue and results after it, so a job that just ended is never taken for lost.
check_run() {
  run_is_over && return
  local row place
  local -A ids=() submitters=()
  list_rows
  local rows=("${WF_ROWS[@]}")
  for row in "${rows[@]}"; do
    place=${row%% *}
    [[ ! -e $place/leg.result ]] || continue
    if read_line "$place/leg.id" || { has_started "$place" && REPLY=${REPLY#slurm }; }; then
      ids[$place]=$REPLY
    elif read_line "$place/leg.submitter" || read_line "${place%/*}.submitter"; then
      submitters[$place]=$REPLY
    fi
  done
  if [[ $WF_BACKEND == slurm ]] && ((${#ids[@]} + ${#submitters[@]})); then
    read_queue || return 0
  fi

  for row in "${rows[@]}"; do
    read -r place row _ <<<"$row"
    [[ ! -e $place/leg.result ]] || continue
    if [[ -e $place/leg.claim ]] && ! has_started "$place"; then
      close_leg "$place" "$row" cancelled '' # Whoever claimed it died before the next step.
    elif [[ $WF_BACKEND == local ]]; then
      check_local_leg "$place" "$row"
    elif [[ ${ids[$place]-} ]]; then
      is_queued "${ids[$place]}" "$place" || lose_leg "$place" "$row" "${ids[$place]}"
    elif [[ ${submitters[$place]-} ]] && ! is_alive "${submitters[$place]}" "${place%/*}" &&
      [[ ! -e $place/leg.id ]] && ! has_started "$place"; then
      close_leg "$place" "$row" cancelled 'never submitted, as submitting was cut off; `make rerun` finishes the run'
    fi
  done
  settle
}

# Fails if Slurm does not answer, which must never be read as an empty queue.
read_queue() {
  local listing id state why folder
  if ! listing=$(unset "${!SQUEUE_@}" && squeue --noheader --all --user="$UID" --format='%i|%T|%r|%Z' 2>&1); then
    [[ $WF_SLURM_PROBLEM ]] || wf_say "Slurm does not answer, so no job is taken for lost; waiting (${listing##*$'\n'})"
    WF_SLURM_PROBLEM=1
    return 1
  fi
  [[ -z $WF_SLURM_PROBLEM ]] || wf_say 'Slurm answers again'
  WF_SLURM_PROBLEM='' WF_QUEUED_FOLDER=() WF_QUEUED_WHY=()
  while IFS='|' read -r id state why folder; do
    [[ $folder ]] || continue
    WF_QUEUED_FOLDER[$id]=$folder
    [[ $state != PENDING ]] || WF_QUEUED_WHY[$id]=$why
  done <<<"$listing"
}

# is_queued ID PLACE: the folder tells a reused id from ours. One that this host cannot see may be
# ours by another path, and a job that runs must not be taken for lost.
is_queued() {
  local listed=${WF_QUEUED_FOLDER[$1]-}
  [[ $listed == */"$WF_RUN_ID/private/attempt-$WF_ATTEMPT/jobs/$2" ]] || return 1
  [[ $listed -ef $WF_TRY/jobs/$2 || ! -e $listed ]]
}

# is_alive "slurm ID" | "KIND PROCESS" [FOLDER]: a process elsewhere shows life by changing FOLDER.
is_alive() {
  local kind host pid REPLY
  read -r kind host pid _ <<<"$1"
  if [[ $kind == slurm ]]; then
    [[ ${WF_QUEUED_FOLDER[$host]-} ]]
  elif [[ $host == "$HOSTNAME" ]]; then
    wf_name_process "$pid" && [[ $1 == "$kind $REPLY" ]]
  else
    [[ -z ${2-} || ! -e $2 ]] || ! is_older_than "$2" 1800
  fi
}

# lose_leg PLACE LEG_SPEC ID
lose_leg() {
  if ! has_started "$1"; then
    close_leg "$1" "$2" failure "Slurm job $3 ended before its script began: it was cancelled by hand, \
or the state folder $WF_STATE is not shared with the nodes, or cannot be written there"
  elif read_line "$1/leg.cancel"; then
    result_line cancelled "$REPLY"
  else
    result_line failure "job $3 was lost: it was killed, its node went down, or the state folder is full"
  fi
  [[ -e $1/leg.result ]] || wf_write_once "$1/leg.result" "$REPLY"
  wf_remove_temporary "$1/leg.work"
}
