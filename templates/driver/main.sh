# shellcheck shell=bash
# requires: runtime/core/shell runtime/core/context runtime/core/about runtime/core/state
# requires: driver/options driver/table driver/start driver/runs driver/settle driver/follow
# requires: driver/status driver/cancel driver/rerun driver/help driver/debug
# requires: driver/dispatch driver/scrontab

# run.sh TARGET WORKFLOW [FOLDER] is what a Makefile calls.
# A run is served by its own frozen copy of this file, through --on and --within.
driver_main() {
  wf_prepare_shell
  WF_OUT=$(cd -P "${BASH_SOURCE[0]%run.sh}." && pwd)
  case ${1-} in
    --on) serve_user "${@:2}" ;;
    --within) serve_job "${@:2}" ;;
    dispatch) dispatch "${@:2}" ;;
    scrontab) print_scrontab ;;
    *) if (($# > 1)); then serve_make "$@"; else show_usage; fi ;;
  esac
}

serve_make() {
  local target=$1 folder=${3-}
  load_table "$2"
  if [[ $target == help ]]; then
    show_help "$folder"
    return
  fi
  wf_find_repository "$WF_OUT"
  wf_find_state
  case $target in
    run | submit | local)
      read_options
      start_run "$target" "$folder"
      ;;
    pull)
      read_options
      pull_images "$folder"
      ;;
    clean)
      read_options
      clean_runs
      ;;
    *)
      find_run "$folder"
      exec "$BASH" "$WF_RUN/scripts/run.sh" --on "$WF_RUN" "$target" "$folder"
      ;;
  esac
}

# serve_user RUN TARGET FOLDER
serve_user() {
  read_options
  open_run "$1"
  case $2 in
    status) show_status ;;
    logs) show_logs "$3" ;;
    wait) follow_run ;;
    cancel) cancel_by_user ;;
    rerun) rerun ;;
    shell) open_shell "$3" ;;
    *) wf_die "this run knows no target \`$2\`" ;;
  esac
}

# serve_job RUN ATTEMPT SLURM_JOB REQUEST [ARGUMENT]...
serve_job() {
  # Whoever asked may be cancelled by what is decided here.
  trap '' TERM INT HUP
  WF_OWN_JOB=$3
  open_run "$1" "$2"
  eval "$WF_ENVIRONMENT"
  LC_ALL=C
  case $4 in
    settle) settle ;;
    check) check_run ;;
    admit) admit_leg "$5" ;;
    cancel) cancel_part "$5" "$6" ;;
  esac
}

# A script that runs alone takes these from its environment.
pass_input() { [[ $(printenv "INPUT_$1") ]] || given+=("INPUT_$1=$2"); }
pass_variable() { [[ $(printenv "VAR_$1") ]] || given+=("VAR_$1=$2"); }
pass_secret() { [[ $(printenv "SECRET_$1") ]] || export "SECRET_$1=$2"; }

pull_images() {
  local spec status=0 pulled=0 given=()
  read_entries_option INPUTS pass_input
  read_entries_option VARS pass_variable
  read_entries_option SECRETS pass_secret
  select_jobs "$1" "${WF_OPTIONS[LEG]-}"
  for spec in "${WF_LEG_SPECS[@]}"; do
    [[ ${WF_LEG_FLAGS[$spec]} == *--pulls* ]] || continue
    env "${given[@]}" "$BASH" "$WF_OUT/$WF_WORKFLOW/${WF_LEG_FILES[$spec]}" --pull || status=1
    pulled=1
  done
  ((pulled)) || echo 'No job here has a container.'
  return "$status"
}
