# shellcheck shell=bash
# requires: runtime/core/shell runtime/core/log runtime/core/signals store/leg

# Started by the driver, a script is one try of a leg in a run. For a job that Slurm may requeue, the
# try is `latest`.
# lent
wf_join_run() {
  local run=$1 attempt=$2 place=$3 try=$4 runner
  wf_name_own_process
  runner="local $WF_PROCESS"
  wf_open_attempt "$run" "$attempt"
  wf_open_try "$place" "$try"
  [[ -w $WF_LEG ]] || wf_die "cannot write to $WF_LEG; the state folder must be shared with this node"
  if [[ $try == latest ]]; then
    try=$(wf_call_driver enter "$place") || exit
    wf_open_try "$place" "$try"
  fi
  wf_job_is_released || wf_call_driver admit "$place" || exit

  wf_catch_signals
  [[ -z ${SLURM_JOB_ID-} ]] || runner="slurm $SLURM_JOB_ID"
  if ! wf_claim_try "$runner"; then
    wf_say 'this job was skipped or cancelled before it started'
    exit 0
  fi
  wf_keep_try_from_group
  if [[ ${SLURM_GPUS_ON_NODE-} ]]; then
    wf_store_size "${SLURM_JOB_NUM_NODES:-1}" "$SLURM_GPUS_ON_NODE"
  fi

  wf_watch_for_cancellation &>/dev/null &
  disown
  wf_start_log
  wf_thaw_context
  wf_thaw_secrets
  wf_mask_secrets
  about
}

# The driver's signal can be lost, so the job also looks while a step runs. Its end kills the `sleep`.
wf_watch_for_cancellation() {
  while WF2SLURM_LEG=$WF_LEG sleep 5 && wf_name_process $$ && [[ $REPLY == "$WF_PROCESS" ]]; do
    if wf_read_cancellation; then
      kill -TERM $$
      return
    fi
  done
}

wf_call_driver() { wf_call_driver_of "$WF_RUN" "$WF_ATTEMPT" "${SLURM_JOB_ID-}" "$@"; }

# `make local` sees its jobs end by itself.
# lent
wf_report_end() {
  if [[ ${SLURM_JOB_ID-} ]]; then
    wf_call_driver leave
  fi
}
