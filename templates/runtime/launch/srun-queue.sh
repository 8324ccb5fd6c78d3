# shellcheck shell=bash
# requires: runtime/launch/allocation runtime/launch/command runtime/launch/port runtime/launch/srun-flags

# The file that holds the id of the job that sweeps up.
wf_name_sweeper() { export WF_SWEEPER=$WF_FILES/sweeper; }

# Lets srun queue with its flags as they were written, as on a login node.
wf_queue_srun() {
  local wf_name
  echo 'This srun is not part of the job, and queues for its own allocation.' >&2
  wf_start_sweeper
  for wf_name in "${!SLURM_@}" "${!SLURMD_@}"; do
    # These are settings that a workflow or a site makes. The rest describe this job.
    [[ $wf_name =~ ^SLURM_(CONF.*|PARTITION|ACCOUNT|QOS|RESERVATION|CONSTRAINT|GRES|TIMELIMIT|MPI_TYPE)$ ]] ||
      unset "$wf_name"
  done
  wf_free_port $$
  export PET_MASTER_PORT=$REPLY
  wf_hand_over "$WF_SRUN" "${WF_SRUN_WRITTEN[@]}" --comment="wf2slurm-parent-$WF_JOB" "${WF_SRUN_COMMAND[@]}"
}

# Slurm would let a queued job outlive this one. So one small job waits to cancel them all, in case
# this one is killed outright.
wf_start_sweeper() {
  (set -C && : >"$WF_SWEEPER") 2>/dev/null || return 0
  printf '#!/bin/bash\n%s\nwf_cancel_queued %s\n' "$(declare -f wf_cancel_queued)" "$WF_JOB" |
    env -i PATH="$PATH" ${SLURM_CONF:+"SLURM_CONF=$SLURM_CONF"} sbatch --parsable \
      --partition="$SLURM_JOB_PARTITION" ${SLURM_JOB_ACCOUNT:+"--account=$SLURM_JOB_ACCOUNT"} \
      --job-name="sweep.$WF_JOB" --dependency="afterany:$WF_JOB" --time=1 \
      --chdir=/ --output=/dev/null >"$WF_SWEEPER"
}

wf_end_queued() {
  local sweeper
  [[ -e $WF_SWEEPER ]] || return 0
  wf_cancel_queued "$WF_JOB" || return 0
  sweeper=$(awk -F ';' '$1 ~ /^[0-9]+$/ { print $1 }' "$WF_SWEEPER")
  [[ -z $sweeper ]] || scancel "$sweeper"
}

wf_cancel_queued() {
  local parent=$1 jobs id comment
  jobs=$(unset "${!SQUEUE_@}" && squeue --noheader --all --user="$UID" --format='%i %k') || return
  while read -r id comment; do
    if [[ $comment == "wf2slurm-parent-$parent" ]]; then
      scancel "$id" || return
    fi
  done <<<"$jobs"
}
