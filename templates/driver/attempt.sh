# shellcheck shell=bash
# requires: driver/options driver/secrets driver/environment driver/settle driver/follow store/run

# Opens an attempt for moving it on.
enter_attempt() {
  local run=$1 attempt=$2
  open_attempt "$run" "$attempt"
  read_environment
  set_environment "$REPLY"
  forget_states
  plant_tree
  [[ " ${WF_MANIFEST[sbatch-flags]} " != *' --requeue '* ]] || allow_requeues 0
  [[ " ${WF_MANIFEST[sbatch-gpu-flags]} " != *' --requeue '* ]] || allow_requeues 1
}

# start_attempt RUN NUMBER [COMMAND]: the command is given the draft, to add what a rerun keeps.
start_attempt() {
  local run=$1 number=$2 fill=${3-true} draft started variables status=0
  capture_environment "${WF_MANIFEST[backend]}"
  printf -v started '%(%s)T' -1
  list_sbatch_variables && variables=$REPLY
  describe_secrets
  draft_attempt "$run" "$WF_ENVIRONMENT" "$REPLY" \
    started "$started" \
    leader "process $WF_PROCESS" \
    cluster "${SLURM_CLUSTERS:-${SBATCH_CLUSTERS-}}" \
    sbatch-variables "$variables" \
    sbatch-flags "${WF_OPTIONS[SBATCH_FLAGS]-${WF_MANIFEST[sbatch-flags]-}}" \
    sbatch-gpu-flags "${WF_OPTIONS[SBATCH_GPU_FLAGS]-${WF_MANIFEST[sbatch-gpu-flags]-}}" || status=1
  draft=$REPLY

  if ((status == 0)) && "$fill" "$draft" && publish_attempt "$draft" "$number"; then
    enter_attempt "$run" "$number"
  else
    wf_remove "$draft"
    return 1
  fi
}

# Submits the attempt, then follows it unless the target is `submit`.
lead_attempt() {
  local target=$1 attempt=''
  ((WF_ATTEMPT == 1)) || attempt=", attempt $WF_ATTEMPT"
  find_logs_folder
  echo "Run ${WF_MANIFEST[id]} of ${WF_MANIFEST[workflow]}$attempt. Logs: $REPLY"

  # Half a graph is of no use, so a signal cancels it.
  catch_interrupts
  settle
  if [[ $WF_INTERRUPTED ]]; then
    cancel_part . 'submitting was interrupted'
    wf_die 'submitting was interrupted, so the run is cancelled'
  fi
  # Only the listing tells of a job that Slurm has taken and will never start.
  [[ $target != submit ]] || check_run
  [[ -z $WF_WAS_REFUSED ]] || exit 1

  if [[ $target == submit ]]; then
    print_table_of_legs
    make_command wait
    echo "Follow it: $REPLY"
  else
    follow_run
  fi
}
