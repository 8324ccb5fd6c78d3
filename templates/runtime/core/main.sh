# shellcheck shell=bash
# requires: runtime/core/shell runtime/core/log runtime/core/context runtime/core/about
# requires: runtime/core/workspace runtime/core/step runtime/core/script runtime/core/alone
# requires: store/leg runtime/core/ending runtime/leave-conda runtime/launch/port runtime/launch/slots

# Runs this job: as a leg of a run (--leg RUN ATTEMPT PATH), or alone.
wf_main() {
  wf_prepare_shell
  wf_look_for_port
  # shellcheck source=/dev/null
  case ${1-} in
    --leg) wf_join_run "$2" "$3" "$4" ;;
    --source) source "$2" ;; # The driver's own way in, for `make shell`.
    --pull) wf_pull ;;
    '') wf_start_alone ;;
    *) wf_die "unknown argument '$1'; this script takes none" ;;
  esac

  wf_make_workspace
  wf_publish_variables
  wf_leave_conda
  wf_port
  wf_mpi_slots
  job
  wf_run_post_steps
  wf_end_job
}

wf_enter_leg() {
  WF_RUN=$1 WF_ATTEMPT=$2 WF_PLACE=$3
  WF_SCOPE=$WF_RUN/attempt-$WF_ATTEMPT/jobs
  WF_LEG=$WF_SCOPE/$WF_PLACE
  [[ -w $WF_LEG ]] || wf_die "cannot write to $WF_LEG; the state folder must be shared with this node"
}

wf_join_run() {
  wf_enter_leg "$@"
  [[ -e ${WF_LEG%/*}.go ]] || wf_call_driver admit "$WF_PLACE" || exit

  wf_catch_signals
  local claim="local $WF_PROCESS"
  if [[ ${SLURM_JOB_ID-} ]]; then claim="slurm $SLURM_JOB_ID"; else WF_IS_LOCAL=1; fi
  if ! wf_write_once "$WF_LEG/leg.claim" "$claim"; then
    wf_say 'this job was skipped or cancelled before it started'
    exit 0
  fi
  [[ -z ${SLURM_GPUS_ON_NODE-} ]] || echo "${SLURM_JOB_NUM_NODES:-1} $SLURM_GPUS_ON_NODE" >"$WF_LEG/leg.size"

  wf_start_log
  wf_thaw_context
  wf_mask_secrets
  about
}

# The driver starts from the submitter's saved environment, not from this job's.
wf_call_driver() {
  env -i "$BASH" "$WF_RUN/scripts/run.sh" --within "$WF_RUN" "$WF_ATTEMPT" "${SLURM_JOB_ID-}" "$@"
}

wf_pull() {
  WF_PULLING=1
  wf_start_alone
  wf_make_workspace
  wf_pull_images
  local status=$?
  wf_stop_log
  wf_remove "$WF_RUN"
  exit "$status"
}
