# shellcheck shell=bash
# requires: driver/view driver/environment driver/backend/time-limit store/run store/debug driver/debug-job

# `make shell`: a shell with the resources, workspace and variables of a leg that did not succeed.
open_shell() {
  local folder=$1 place script command
  choose_leg_to_debug "$folder" && place=$REPLY
  find_script "${WF_SPEC_OF[$place]}" && script=$REPLY
  store_debug_code "$place" < <(
    declare -f wf_debug_job wf_debug_shell wf_thaw_variables
    echo "wf_debug_job ${WF_RUN@Q} $WF_ATTEMPT ${place@Q} ${WF_TRY_OF[$place]-1}"
  ) || wf_die "cannot write to $WF_JOBS; is the state folder full?"
  command=("$BASH" "$script" --source "$REPLY")

  capture_environment "${WF_MANIFEST[backend]}"
  if [[ ${WF_MANIFEST[backend]} == slurm ]]; then
    [[ ! -t 0 ]] || command=(--pty "${command[@]}")
    find_salloc_flags "$place"
    # The submitter's default for srun would end the shell before its allocation.
    command=(env -u SLURM_TIMELIMIT srun --interactive --preserve-env "${command[@]}")
    command=(salloc "${WF_SALLOC_FLAGS[@]}" "${command[@]}")
  fi
  exec_as_submitter "${command[@]}"
}

find_salloc_flags() {
  local place=$1 flag minutes='' cluster=${WF_MANIFEST[cluster]}
  find_more_flags "$place" "${WF_OPTIONS[SBATCH_FLAGS]-}"
  read_asked "$place"
  ! fit_time "$place" || minutes=$REPLY
  WF_SALLOC_FLAGS=(${cluster:+"--clusters=$cluster"})
  for flag in "${WF_HEADER[@]}" "${WF_MORE_FLAGS[@]}" ${minutes:+"--time=$minutes"}; do
    [[ $flag == --*requeue ]] || WF_SALLOC_FLAGS+=("$flag")
  done
}

# Sets REPLY to the one leg that the Makefile's folder and LEG leave to choose from.
choose_leg_to_debug() {
  local folder=$1 place found=() commands=''
  for place in "${WF_PLACES[@]}"; do
    describe_leg "$place"
    if is_asked_for "$folder" && [[ ${WF_ROW[state]} == @(failure|cancelled) ]] && has_workspace "$place"; then
      found+=("$place")
      make_leg_command shell
      commands+=$'\n  '$REPLY
    fi
  done
  case ${#found[@]} in
    0) wf_die "no leg here left a workspace in run ${WF_MANIFEST[id]}; one that failed or was cancelled does" ;;
    1) REPLY=${found[0]} ;;
    *) wf_die "several legs did not succeed; choose one:$commands" ;;
  esac
}
