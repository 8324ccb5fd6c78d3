# shellcheck shell=bash
# requires: driver/backend/queue driver/backend/refusal

# What Slurm's listing means for a leg that it was given.
WF_HOPELESS='Partition(Time|Node)Limit|Max[A-Za-z]*Per(Job|Node|Limit)|^(QOS|Assoc)Min|BadConstraints'
WF_HOPELESS+='|(QOS|Account)NotAllowed|not permitted to use this partition|DependencyNeverSatisfied'
declare -A WF_HAS_HOPE=() # By id, for the jobs that Slurm has been asked about.

slurm_survey() {
  local place=$1 id=${WF_ID_OF[$1]-}
  if ! slurm_has_job "$place"; then
    note_gone "$place" job
  elif [[ ${WF_QUEUED_STATE[$id]} != @(PENDING|REQUEUE*|SPECIAL_EXIT) ]]; then
    return 0
  elif [[ ${WF_STATE_OF[$place]} == running ]]; then
    note_gone "$place" try
  elif waits_without_hope "$id"; then
    note_gone "$place" hope
  fi
}

waits_without_hope() {
  local id=$1 reason=${WF_QUEUED_REASON[$1]} details partitions qos asked
  [[ -z ${WF_HAS_HOPE[$id]-} ]] || return 1
  # While a job of the user's runs, that may be what fills a limit for each user.
  if [[ $reason != QOSMax*PerUser* || " ${WF_QUEUED_STATE[*]} " == *' RUNNING '* ]]; then
    [[ $reason =~ $WF_HOPELESS ]] || return 1
  fi
  details=$(ask_slurm squeue --noheader --jobs="$id" --Format='partition:500,qos:100,tres-alloc:500') || return 1
  read -r partitions qos asked <<<"${details##*$'\n'}"

  # Of several partitions, the reason is only about one.
  if [[ $partitions == *,* ]] || { [[ $reason == *PerUser* ]] && fits_limits_of_user "$qos" "$asked"; }; then
    WF_HAS_HOPE[$id]=1
    return 1
  fi
}

# Both lists look like `cpu=8,gres/gpu=2`. Amounts with a unit are not compared.
fits_limits_of_user() {
  local qos=$1 asked=,$2, limits limit
  limits=$(timeout 10 sacctmgr --noheader --parsable2 show qos "$qos" format=maxtrespu 2>/dev/null)
  for limit in ${limits//,/ }; do
    if [[ ${limit#*=} == +([0-9]) && $asked =~ ,"${limit%=*}"=([0-9]+), ]]; then
      ((BASH_REMATCH[1] <= ${limit#*=})) || return 1
    fi
  done
}

slurm_refuse() {
  local place=$1 id=${WF_ID_OF[$1]}
  refuse_run "$place" "job $id would wait for ever: ${WF_QUEUED_REASON[$id]}"
}

slurm_explain_loss() {
  local place=$1 id=${WF_ID_OF[$1]}
  if [[ ${WF_STATE_OF[$place]} != running ]]; then
    REPLY="failure - Slurm job $id ended before its script began: it was cancelled by hand, or the state"
    REPLY+=" folder ${WF_MANIFEST[state]} is not shared with the nodes, or cannot be written there"
    return
  elif [[ ${WF_GONE[$place]} == try ]]; then
    REPLY='failure requeued requeued by Slurm, as it was preempted or lost a node'
    return
  fi
  case $(print_last_state "$id" 2>/dev/null) in
    *PREEMPTED*) REPLY='failure interrupted preempted' ;;
    *NODE_FAIL*) REPLY='failure interrupted a node of the job went down' ;;
    *) REPLY="failure - job $id was lost: it was killed, its node went down, or the state folder is full" ;;
  esac
}

# The controller remembers a job for some minutes, and accounting for longer.
print_last_state() {
  local id=$1
  ask_slurm squeue --noheader --states=all --jobs="$id" --format=%T ||
    ask_slurm timeout 10 sacct --noheader --allocations --parsable2 --jobs="$id" --format=state
}
