# shellcheck shell=bash
# requires: runtime/core/shell runtime/core/context runtime/core/about runtime/core/state
# requires: driver/options driver/workflow driver/start driver/rerun driver/cancel driver/status
# requires: driver/logs driver/debug driver/pull driver/clean driver/help driver/dispatch driver/scrontab
# requires: driver/for-job driver/artifacts driver/colleagues

# run.sh TARGET WORKFLOW [FOLDER] is what a Makefile calls.
# A run is served by its own frozen copy of this file, through --on and --within.
driver_main() {
  wf_prepare_shell
  find_output_folder
  case ${1-} in
    --on) serve_user "${@:2}" ;;
    --within) serve_job "${@:2}" ;;
    dispatch) dispatch "${@:2}" ;;
    scrontab) print_scrontab ;;
    *) if (($# > 1)); then serve_make "$@"; else show_usage; fi ;;
  esac
}

serve_make() {
  local target=$1 workflow=$2 folder=${3-}
  load_workflow "$workflow"
  if [[ $target == help ]]; then
    show_help "$folder"
    return
  fi
  wf_find_repository "$WF_OUT"
  wf_find_state
  case $target in
    run | submit | local) read_options && start_run "$target" "$folder" ;;
    pull) read_options && pull_for_legs "$folder" ;;
    clean) read_options && clean_runs ;;
    *) find_run "$folder" && serve_run "$REPLY" "$target" "$folder" ;;
  esac
}

serve_run() {
  local run=$1 target=$2 folder=$3
  if is_of_colleague "$run"; then
    begin_visit "$run" "$target"
    serve_user "$run" "$target" "$folder"
  elif [[ $target == artifacts ]]; then
    read_options && copy_artifacts "$run"
  else
    hand_over_to_run "$run" "$target" "$folder"
  fi
}

# Sets REPLY to the run that RUN names, or else to the latest that includes this workflow or job.
find_run() {
  local folder=$1
  if [[ " ${WF_GIVEN-} " == *' RUN '* && $RUN ]]; then
    refuse_closed_run "$RUN"
    find_run_by_id "$RUN" || wf_die "there is no run $RUN in $WF_RUNS"
  elif ! find_latest_run "$WF_WORKFLOW" "$folder"; then
    list_numbers "$WF_RUNS"
    refuse_closed_run "${WF_NUMBERS[0]-}"
    wf_die "there is no run of $WF_WORKFLOW${folder:+/$folder} in $WF_RUNS; \`make\` starts one"
  fi
}

# Every target also moves the run on.
serve_user() {
  local run=$1 target=$2 folder=$3 makefiles=$PWD${3:+/..}
  read_options
  open_run "$run"
  find_latest_attempt "$run"
  enter_attempt "$run" "$REPLY"
  # `logs` does so last, so that they can be read while Slurm is slow.
  [[ $target == logs ]] || check_run
  case $target in
    status) show_status ;;
    wait) follow_run ;;
    shell) open_shell "$folder" ;;
    logs) show_logs "$folder" ;;
    cancel) cancel_by_user ;;
    rerun) rerun "$folder" "$makefiles" ;;
    *) wf_die "this run knows no target \`$target\`" ;;
  esac
}

# The caller is one of the run's jobs, or the driver of another run, which may be of another format.
serve_job() {
  local run=$1 attempt=$2 own_job=$3 request=$4
  shift 4
  # Whoever asked may be cancelled by what is decided here.
  trap '' TERM INT HUP
  act_for_job "$own_job"
  open_run "$run"
  enter_attempt "$run" "$attempt"
  take_on_environment
  case $request in
    settle) settle ;;
    check) check_run "${1-0}" ;;
    enter) enter_try "$@" ;;
    admit) admit_leg "$@" ;;
    leave) leave_run ;;
    room) settle && stay_for_held_legs ;;
    cancel) cancel_part "$@" ;;
  esac
}
