# shellcheck shell=bash
# requires: runtime/core/commands runtime/core/environment runtime/core/signals
# if-present: runtime/container/engine

WF_BACKGROUND_GROUPS=()

# Runs a function in a process group of its own, and applies what it asked of the runner.
wf_run_process() {
  local wf_pid wf_status
  [[ -e $WF_STEP_FILES.summary ]] || wf_make_step_files "$WF_STEP_FILES" || return
  set -m
  (set +m && wf_enter_step && "$@") </dev/null {WF_LOG_ANSWERS}<&- {WF_RAW_LOG}>&- &
  wf_pid=$!
  set +m
  # The next step's files are made while this one runs.
  wf_make_step_files "$WF_FILES/$((WF_STEP_COUNT + 1))" 2>/dev/null

  wf_await_step "$wf_pid"
  wf_status=$?
  if kill -0 -- -"$wf_pid" 2>/dev/null; then
    WF_BACKGROUND_GROUPS+=("$wf_pid")
  fi
  if ! wf_flush_log; then
    wf_fail_job "$WF_LOG_PROBLEM"
    return 1
  fi
  if [[ -s $WF_FILES/commands || -s $WF_STEP_FILES.env || -s $WF_STEP_FILES.output ||
    -s $WF_STEP_FILES.state || -s $WF_STEP_FILES.path || -s $WF_STEP_FILES.summary ]]; then
    wf_apply_commands || return
  fi
  return "$wf_status"
}

# Descriptors that are not in use cost less, as bash has nothing to put back.
wf_make_step_files() {
  local stem=$1
  : 3>"$stem.env" 4>"$stem.output" 5>"$stem.path" 6>"$stem.state" 7>"$stem.summary"
}

# A signal ends the `wait`, and may also have come before it.
wf_await_step() {
  local pid=$1 status
  while true; do
    [[ $WF_SIGNAL$WF_STEP_TIMED_OUT$WF_SIGNAL_FOR_STEP ]] || wait "$pid" 2>/dev/null
    status=$?
    [[ $WF_SIGNAL$WF_STEP_TIMED_OUT$WF_SIGNAL_FOR_STEP ]] || return "$status"
    wf_step_survives_signal "$pid" || break
  done
  wf_stop_group "$pid"
  return 1
}

wf_stop_group() {
  local group=$1 tenths=75
  # Slurm may give as little as five seconds between its TERM and its KILL.
  if [[ $WF_SLURM_IS_KILLING ]]; then
    tenths=20
  fi
  if [[ -z $WF_CONTAINER ]]; then
    wf_signal_group TERM "$group"
  # only-for: wf_set_container
  else
    wf_signal_in_container TERM "$group"
  fi
  while ((tenths-- > 0)) && kill -0 -- -"$group" 2>/dev/null; do
    sleep 0.1
  done 2>/dev/null
  wf_signal_group KILL "$group"
  wait "$group" 2>/dev/null
}
