# shellcheck shell=bash
# requires: runtime/core/shell runtime/core/log runtime/core/context runtime/core/about
# requires: runtime/core/workspace runtime/core/step runtime/core/script runtime/core/alone
# requires: runtime/core/join
# requires: runtime/core/ending runtime/leave-conda runtime/leave-venv
# requires: runtime/launch/port runtime/launch/variables
# if-present: runtime/container/image runtime/offline/pull/main

# Runs this job: as a leg of a run (--leg RUN ATTEMPT PLACE TRY), or alone.
wf_main() {
  wf_prepare_shell
  wf_look_for_port
  # shellcheck source=/dev/null
  case ${1-} in
    --leg) wf_borrow_functions "$2" && wf_join_run "${@:2}" ;;
    --source) source "$2" ;; # The driver's own way in, for `make shell`.
    # only-for: runtime/container/image
    --pull) wf_pull ;;
    # only-for: runtime/offline/main
    --rehearse) wf_start_rehearsal "${@:2}" ;;
    '') wf_start_alone ;;
    *) wf_die "unknown argument '$1'; this script takes none" ;;
  esac

  wf_make_workspace
  wf_publish_variables
  wf_leave_venv
  wf_leave_conda
  wf_port
  wf_adjust_slurm_variables
  job
  wf_run_post_steps
  wf_end_job
}
