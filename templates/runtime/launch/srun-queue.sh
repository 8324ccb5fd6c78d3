# shellcheck shell=bash
# requires: runtime/launch/port

# Lets srun queue with its flags as `written`, as on a login node. Slurm would let that job
# outlive this one, so a small job waits to cancel it, in case this one is killed outright.
# shellcheck disable=SC2154 # The arrays are wf_srun_main's.
wf_queue_srun() {
  local name sweeper=${0%/*}/.sweeper
  echo 'This srun is not part of the job, and queues for its own allocation.' >&2
  if (set -C && : >"$sweeper") 2>/dev/null; then
    printf '#!/bin/bash\n%s\nwf_cancel_queued %s\n' "$(declare -f wf_cancel_queued)" "$WF_JOB" |
      env -i PATH="$PATH" ${SLURM_CONF:+"SLURM_CONF=$SLURM_CONF"} sbatch --parsable \
        --partition="$SLURM_JOB_PARTITION" ${SLURM_JOB_ACCOUNT:+"--account=$SLURM_JOB_ACCOUNT"} \
        --job-name="sweep.$WF_JOB" --dependency="afterany:$WF_JOB" --time=1 \
        --chdir=/ --output=/dev/null >"$sweeper"
  fi

  for name in "${!SLURM_@}" "${!SLURMD_@}"; do
    # These are settings that a workflow or a site makes. The rest describe this job.
    [[ $name =~ ^SLURM_(CONF.*|PARTITION|ACCOUNT|QOS|RESERVATION|CONSTRAINT|GRES|TIMELIMIT|MPI_TYPE)$ ]] ||
      unset "$name"
  done
  wf_free_port $$
  PET_MASTER_PORT=$REPLY exec "$WF_SRUN" "${written[@]}" --comment="wf2slurm-parent-$WF_JOB" "${command[@]}"
}

wf_end_queued() {
  local sweeper
  [[ -e $WF_BIN/.sweeper ]] || return 0
  wf_cancel_queued "$WF_JOB" || return 0
  sweeper=$(awk -F ';' '$1 ~ /^[0-9]+$/ { print $1 }' "$WF_BIN/.sweeper")
  [[ ! $sweeper ]] || scancel "$sweeper"
}

# wf_cancel_queued PARENT
wf_cancel_queued() {
  local jobs id comment
  jobs=$(unset "${!SQUEUE_@}" && squeue --noheader --all --user="$UID" --format='%i %k') || return
  while read -r id comment; do
    if [[ $comment == "wf2slurm-parent-$1" ]]; then scancel "$id" || return; fi
  done <<<"$jobs"
}
