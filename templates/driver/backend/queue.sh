# shellcheck shell=bash
# requires: runtime/core/shell driver/caller driver/states store/files store/tries

# What Slurm last said of this user's jobs, by id.
declare -A WF_QUEUED_FOLDER=() WF_QUEUED_STATE=() WF_QUEUED_REASON=()
WF_SLURM_IS_SILENT=

# ask_slurm COMMAND...: asks the run's own cluster, whatever the caller's variables say.
ask_slurm() {
  local name settings=(-u SLURM_CLUSTERS)
  for name in "${!SQUEUE_@}" "${!SCANCEL_@}" "${!SACCT_@}"; do
    settings+=(-u "$name")
  done
  [[ -z ${WF_MANIFEST[cluster]} ]] || settings+=("SLURM_CLUSTERS=${WF_MANIFEST[cluster]}")
  env "${settings[@]}" "$@"
}

# Fails if Slurm does not answer, which must never be read as an empty queue.
slurm_list() {
  local listing id state reason folder
  if ! listing=$(ask_slurm squeue --noheader --all --user="$UID" --format='%i|%T|%r|%Z' 2>&1); then
    if [[ -z $WF_SLURM_IS_SILENT ]]; then
      wf_say "Slurm does not answer, so no job is taken for lost; waiting (${listing##*$'\n'})"
    fi
    WF_SLURM_IS_SILENT=1
    return 1
  fi

  [[ -z $WF_SLURM_IS_SILENT ]] || wf_say 'Slurm answers again'
  WF_SLURM_IS_SILENT='' WF_QUEUED_FOLDER=() WF_QUEUED_STATE=() WF_QUEUED_REASON=()
  while IFS='|' read -r id state reason folder; do
    [[ $folder ]] || continue
    WF_QUEUED_FOLDER[$id]=$folder WF_QUEUED_STATE[$id]=$state WF_QUEUED_REASON[$id]=$reason
  done <<<"$listing"
}

# An id counts only with the leg's folder, as Slurm gives ids out again.
slurm_has_job() {
  local place=$1 id=${WF_ID_OF[$1]:-none}
  may_be_leg_folder "${WF_QUEUED_FOLDER[$id]-}" "$place"
}

# Sets REPLY to the job of a leg whose id was never learnt, and fails if the listing has none.
# Another repository's run may have the same id, so only the very folder tells a job as ours.
find_listed_job() {
  local place=$1 folder
  find_leg_folder "$place"
  folder=$REPLY
  for REPLY in "${!WF_QUEUED_FOLDER[@]}"; do
    [[ $REPLY != "$WF_OWN_JOB" ]] || continue
    if [[ ${WF_QUEUED_FOLDER[$REPLY]} -ef $folder && ${WF_QUEUED_STATE[$REPLY]} != COMPLETING ]]; then
      return 0
    fi
  done
  return 1
}
