# shellcheck shell=bash
# requires: runtime/core/current runtime/core/expression runtime/core/log runtime/core/verdict store/leg

WF_SIGNAL=
WF_STEP_TIMED_OUT=
WF_JOB_TIMER=
WF_SLURM_IS_KILLING=

# Traps only take note. They also end the `wait` for a step, which acts on the note.
wf_catch_signals() {
  trap 'WF_SIGNAL=cancel' TERM INT HUP
  trap 'WF_SIGNAL=timeout' USR1
  trap 'WF_STEP_TIMED_OUT=1' USR2
  trap : PIPE
}

wf_signal_group() {
  local signal=$1 group=$2
  kill -"$signal" -- -"$group" 2>/dev/null
}

wf_step_survives_signal() {
  if [[ $WF_STEP_TIMED_OUT ]]; then
    WF_STEP_TIMED_OUT=
    wf_note_error 'it ran longer than its timeout-minutes'
    return 1
  fi
  # As on GitHub, a step whose condition holds in a cancelled job goes on.
  wf_notice_cancellation
  if [[ $WF_SKIP_ALL ]] || ! wf_evaluate test "${WF_STEP[if]}" || [[ $REPLY != true ]]; then
    wf_set_option cancelled 1
    return 1
  fi
}

# The driver's signal can be lost, so no step begins without a look.
wf_look_for_cancellation() {
  wf_read_cancellation && WF_SIGNAL=${WF_SIGNAL:-cancel}
}

wf_notice_cancellation() {
  local signal=$WF_SIGNAL verdict=cancelled reason='cancelled by a signal' cause=''
  [[ $signal ]] || return 0
  WF_SIGNAL=
  if [[ $WF_STATUS == cancelled ]]; then
    if [[ $signal == timeout ]]; then # The time to clean up is over.
      wf_set_skip_all 1
    fi
    return 0
  fi

  if [[ $signal == timeout ]]; then
    reason='the job ran longer than its timeout-minutes' cause='time'
  elif wf_read_cancellation; then
    reason=$REPLY
  elif [[ ${SLURM_JOB_ID-} ]]; then
    WF_SLURM_IS_KILLING=1
    case $(wf_print_slurms_reason) in
      TimeLimit* | *'DUE TO TIME LIMIT'*) reason="the job reached Slurm's time limit" cause='time' ;;
      NodeDown* | *'DUE TO NODE FAILURE'*) reason='a node of the job went down' verdict=failure ;;
      *) reason='cancelled through Slurm' ;;
    esac
  fi
  wf_say "$reason"
  wf_note_cancellation "$verdict" "$reason" "$cause"

  # Steps that clean up get five minutes, as on GitHub.
  wf_stop_timer "$WF_JOB_TIMER"
  wf_start_job_timer 5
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

wf_start_job_timer() { wf_start_timer USR1 "$1" && WF_JOB_TIMER=$REPLY; }

wf_start_step_timer() {
  [[ ${WF_STEP[timeout]-} ]] || return 0
  wf_start_timer USR2 "${WF_STEP[timeout]}" && wf_set_option timer "$REPLY"
}

wf_stop_step_timer() {
  wf_stop_timer "${WF_STEP[timer]}"
  WF_STEP_TIMED_OUT=
}

# Sets REPLY to the timer, which is empty for no limit.
wf_start_timer() {
  local signal=$1 template=$2
  wf_text "$template" || return
  local minutes=$REPLY
  REPLY=
  [[ $minutes == *[^0.]* ]] || return 0
  if [[ ! $minutes =~ ^[0-9]*\.?[0-9]+$ ]]; then
    wf_error "timeout-minutes must be a number, not '$minutes'"
    return 1
  fi
  set -m
  (set +m && WF2SLURM_LEG=$WF_LEG sleep "${minutes}m" && kill -"$signal" $$) &>/dev/null {WF_RAW_LOG}>&- &
  REPLY=$!
  set +m
  disown "$REPLY"
}

wf_stop_timer() {
  local timer=$1
  [[ -z $timer ]] || wf_signal_group KILL "$timer"
}
