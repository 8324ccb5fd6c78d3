# shellcheck shell=bash

# `make shell`: a shell with the resources, workspace and variables of a leg that did not succeed.
open_shell() {
  local place spec flags=()
  choose_leg_to_debug "$1"
  read -r place spec _ <<<"$REPLY"
  local script=$WF_RUN/scripts/$WF_WORKFLOW/${WF_LEG_FILES[$spec]}
  {
    declare -f debug_job debug_shell
    echo "debug_job ${WF_RUN@Q} $WF_ATTEMPT ${place@Q}"
  } >"$place/leg.debug" || wf_die "cannot write to $WF_TRY; is the state folder full?"
  local command=("$BASH" "$script" --source "$WF_TRY/jobs/$place/leg.debug")

  capture_environment
  [[ $WF_BACKEND == slurm ]] || exec_as_submitter "${command[@]}"
  read_header "$script"
  flags=("${WF_WORDS[@]}")
  [[ ! -e $place/leg.flags ]] || mapfile -t -O "${#flags[@]}" flags <"$place/leg.flags"
  split_given_flags "$spec" "${flags[@]}"
  flags+=("${WF_WORDS[@]}")
  split_words "${WF_OPTIONS[SBATCH_FLAGS]-}"
  [[ ! -t 0 ]] || command=(--pty "${command[@]}")
  exec_as_submitter salloc "${flags[@]}" "${WF_WORDS[@]}" srun --interactive --preserve-env "${command[@]}"
}

# Sets REPLY to the row of the one leg that FOLDER and LEG leave to choose from.
choose_leg_to_debug() {
  local row found=() commands=''
  list_rows
  for row in "${WF_ROWS[@]}"; do
    describe_leg "$row"
    is_asked_for "$1" || continue
    [[ ${WF_ROW[state]} == failure || ${WF_ROW[state]} == cancelled ]] || continue
    [[ -d ${WF_ROW[place]}/leg.work ]] || continue
    found+=("$row")
    make_leg_command shell
    commands+=$'\n  '$REPLY
  done
  ((${#found[@]})) || wf_die "no leg here left a workspace in run $WF_RUN_ID; one that failed or was cancelled does"
  ((${#found[@]} == 1)) || wf_die "several legs did not succeed; choose one:$commands"
  REPLY=${found[0]}
}

# Sets WF_WORDS to the flags of a script's header that salloc takes too.
read_header() {
  local line flags=()
  while IFS= read -r line && [[ $line == '#'* ]]; do
    [[ $line =~ ^#SBATCH\ (--[^=\ ]+)(=\"(.*)\"\ +#\ |=([^\ ]*))? ]] || continue
    [[ ${BASH_REMATCH[1]} != --no-requeue ]] || continue
    line=${BASH_REMATCH[3]//\\\"/\"}
    flags+=("${BASH_REMATCH[1]}${BASH_REMATCH[2]:+=}${line//\\\\/\\}${BASH_REMATCH[4]}")
  done <"$1"
  WF_WORDS=("${flags[@]}")
}

# The rest runs in the leg's own script. It sets the job up as before, and its first step is the shell.
debug_job() {
  exec {WF_USER_INPUT}<&0 {WF_USER_ERRORS}>&2
  unset "${!SLURM_STEP@}" SLURM_PROCID SLURM_LOCALID
  wf_enter_leg "$@"
  wf_start_log
  wf_thaw_context
  about
  wf_instead_of_steps debug_shell
}

# shellcheck disable=SC2153 # The job has these variables.
debug_shell() {
  local status=1
  # shellcheck source=/dev/null
  [[ ! -e $WF_LEG/leg.variables ]] || source "$WF_LEG/leg.variables"
  wf_say "this is ${WF_PLACE%/*} on $HOSTNAME, with the variables of the step that failed and no secrets"
  wf_flush_log

  WF_ARGV=(sh -c 'command -v bash >/dev/null || exec sh
    exec bash --rcfile "${WF_CONDA:-/dev/null}${WF_CONDA:+/hook.sh}"')
  trap : INT
  if [[ -z $WF_SKIP_ALL ]]; then
    # bash 4.4 would copy `1>&"$WF_RAW_LOG"` into the leg's folder as a redirection to a file.
    eval "(wf_enter_step && wf_launch) <&$WF_USER_INPUT 1>&$WF_RAW_LOG 2>&$WF_USER_ERRORS"
    status=$?
  fi
  wf_stop_processes
  wf_remove_temporary "$WF_WORK"
  exit "$status"
}
