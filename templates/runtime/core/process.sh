# shellcheck shell=bash

WF_STOP_STEP=wf_signal_group
WF_BACKGROUND_GROUPS=()
WF_SIGNAL=
WF_STEP_TIMED_OUT=
WF_JOB_TIMER=
WF_SLURM_IS_KILLING=
WF_CAUSE=

# Traps only take note. They also end the `wait` for a step, which acts on the note.
wf_catch_signals() {
  trap 'WF_SIGNAL=cancel' TERM INT HUP
  trap 'WF_SIGNAL=timeout' USR1
  trap 'WF_STEP_TIMED_OUT=1' USR2
  trap : PIPE
}

wf_signal_group() { kill -"$1" -- -"$2" 2>/dev/null; }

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

wf_make_step_files() { : >"$1.env" && : >"$1.output" && : >"$1.path" && : >"$1.state" && : >"$1.summary"; }

wf_await_step() {
  local status
  while true; do
    [[ $WF_SIGNAL$WF_STEP_TIMED_OUT ]] || wait "$1" 2>/dev/null
    status=$?
    [[ $WF_SIGNAL$WF_STEP_TIMED_OUT ]] || return "$status"
    wf_step_survives_signal || break
  done
  wf_stop_group "$1"
  return 1
}

wf_step_survives_signal() {
  if [[ $WF_STEP_TIMED_OUT ]]; then
    WF_STEP_TIMED_OUT=
    WF_LAST_ERROR='it ran longer than its timeout-minutes'
    return 1
  fi
  # As on GitHub, a step whose condition holds in a cancelled job goes on.
  wf_notice_cancellation
  if [[ $WF_SKIP_ALL ]] || ! wf_evaluate test "${WF_STEP[if]}" || [[ $REPLY != true ]]; then
    WF_STEP[cancelled]=1
    return 1
  fi
}

wf_stop_group() {
  local tenths=75
  # Slurm may give as little as five seconds between its TERM and its KILL.
  [[ -z $WF_SLURM_IS_KILLING ]] || tenths=20
  "$WF_STOP_STEP" TERM "$1"
  while ((tenths-- > 0)) && kill -0 -- -"$1" 2>/dev/null; do
    sleep 0.1
  done 2>/dev/null
  wf_signal_group KILL "$1"
  wait "$1" 2>/dev/null
}

wf_notice_cancellation() {
  local signal=$WF_SIGNAL status=cancelled reason='cancelled by a signal'
  [[ $signal ]] || return 0
  WF_SIGNAL=
  if [[ $WF_STATUS == cancelled ]]; then
    [[ $signal != timeout ]] || WF_SKIP_ALL=1
    return 0
  fi

  if [[ $signal == timeout ]]; then
    reason='the job ran longer than its timeout-minutes' WF_CAUSE='time'
  elif wf_read_cancellation; then
    reason=$REPLY
  elif [[ ${SLURM_JOB_ID-} ]]; then
    WF_SLURM_IS_KILLING=1
    case $(wf_print_slurms_reason) in
      TimeLimit* | *'DUE TO TIME LIMIT'*) reason="the job reached Slurm's time limit" WF_CAUSE='time' ;;
      NodeDown* | *'DUE TO NODE FAILURE'*) reason='a node of the job went down' status=failure ;;
      *) reason='cancelled through Slurm' ;;
    esac
  fi
  wf_say "$reason"
  wf_set_status cancelled
  WF_VERDICT=$status WF_REASON=$reason

  # Steps that clean up get five minutes, as on GitHub.
  wf_stop_timer "$WF_JOB_TIMER"
  wf_start_timer USR1 5
  WF_JOB_TIMER=$REPLY
}

# A busy controller does not answer in the seconds that are left, but the node writes why to the log.
wf_print_slurms_reason() {
  local log=/proc/$$/fd/$WF_RAW_LOG notice=''
  if [[ -f $log ]]; then
    notice=$(tail -c 1000000 "$log" | awk "/JOB $SLURM_JOB_ID ON .* DUE TO/")
  fi
  if [[ $notice ]]; then
    echo "$notice"
  else
    timeout 1 squeue --noheader --jobs="$SLURM_JOB_ID" --format=%r
  fi
} 2>/dev/null

wf_timeout() {
  wf_start_timer USR1 "$1" || wf_fail_job "the job's timeout-minutes is not valid"
  WF_JOB_TIMER=$REPLY
}

wf_start_step_timer() {
  [[ ${WF_STEP[timeout]-} ]] || return 0
  wf_start_timer USR2 "${WF_STEP[timeout]}" && WF_STEP[timer]=$REPLY
}

wf_stop_step_timer() {
  wf_stop_timer "${WF_STEP[timer]}"
  WF_STEP_TIMED_OUT=
}

# wf_start_timer SIGNAL MINUTES: sets REPLY to the timer, which is empty for no limit.
wf_start_timer() {
  wf_text "$2" || return
  local minutes=$REPLY
  REPLY=
  [[ $minutes == *[^0.]* ]] || return 0
  if [[ ! $minutes =~ ^[0-9]*\.?[0-9]+$ ]]; then
    wf_error "timeout-minutes must be a number, not '$minutes'"
    return 1
  fi
  set -m
  (set +m && WF2SLURM_LEG=$WF_LEG sleep "${minutes}m" && kill -"$1" $$) &>/dev/null {WF_RAW_LOG}>&- &
  REPLY=$!
  set +m
  disown "$REPLY"
}

wf_stop_timer() { [[ -z $1 ]] || wf_signal_group KILL "$1"; }
