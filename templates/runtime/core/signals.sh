# shellcheck shell=bash
# requires: runtime/core/current runtime/core/expression runtime/core/log runtime/core/verdict store/leg
# embed: WF_HANDLERS runtime/core/handlers.awk

WF_SIGNAL=
WF_SIGNAL_FOR_STEP=
WF_STEP_TIMED_OUT=
WF_JOB_TIMER=
WF_SLURM_IS_KILLING=

# Traps only take note. They also end the `wait` for a step, which acts on the note.
wf_catch_signals() {
  trap 'WF_SIGNAL=cancel' TERM INT HUP
  trap 'WF_SIGNAL=timeout' RTMIN+1
  # only-for: wf_start_step_timer
  trap 'WF_STEP_TIMED_OUT=1' RTMIN+2
  trap 'WF_SIGNAL_FOR_STEP=${WF2SLURM_SIGNAL:-USR1}' USR1
  trap 'WF_SIGNAL_FOR_STEP=USR2' USR2
  trap : PIPE
}

wf_signal_group() {
  local signal=$1 group=$2
  kill -"$signal" -- -"$group" 2>/dev/null
}

# Only those of a step's processes that handle the signal get it, as it would end the others.
wf_pass_signal_on() {
  local step=$1 name=$WF_SIGNAL_FOR_STEP number=$WF_SIGNAL_FOR_STEP handlers
  WF_SIGNAL_FOR_STEP=
  [[ $name != *[^0-9]* ]] || number=$(kill -l "$name")
  mapfile -t handlers < <(cat /proc/[0-9]*/status 2>/dev/null | awk -v step="$step" -v signal="$number" "$WF_HANDLERS")
  wf_say "the job got the signal $name; processes of the step that handle it: ${#handlers[@]}"
  ((${#handlers[@]} == 0)) || kill -"$number" "${handlers[@]}" 2>/dev/null
}

wf_step_survives_signal() {
  local step=$1
  [[ -z $WF_SIGNAL_FOR_STEP ]] || wf_pass_signal_on "$step"
  [[ $WF_SIGNAL$WF_STEP_TIMED_OUT ]] || return 0
  # only-for: wf_start_step_timer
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
# lent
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
  elif [[ $WF_PLACE ]] && wf_read_cancellation; then
    reason=$REPLY
  elif [[ ${SLURM_JOB_ID-} ]]; then
    WF_SLURM_IS_KILLING=1
    wf_ask_slurm_why
    read -r verdict cause reason <<<"${REPLY:-cancelled - cancelled through Slurm}"
    # A failed step is never retried, whatever comes after it.
    if [[ $verdict == failure && $WF_STATUS == failure && -z $WF_CAUSE ]]; then
      reason=$WF_REASON cause=''
    fi
  fi
  wf_say "$reason"
  wf_note_cancellation "$verdict" "$reason" "$cause"

  # Steps that clean up get five minutes, as on GitHub.
  wf_stop_timer "$WF_JOB_TIMER"
  wf_start_job_timer 5
}

# A step may die of a preemption or of a node's failure before the job's shell hears of it.
wf_explain_failure_of_step() {
  local reason=$1 verdict cause
  if [[ $WF_STATUS == success && ${SLURM_JOB_ID-} ]]; then
    wf_ask_slurm_why
    if [[ $REPLY == 'failure '* ]]; then
      read -r verdict cause reason <<<"$REPLY"
      wf_note_cause "$cause"
    fi
  fi
  wf_note_failure "$reason"
}

# Sets REPLY to `VERDICT CAUSE REASON` if the cluster is ending this job. A busy controller does not
# answer in the seconds that are left, but the node writes why to the log.
wf_ask_slurm_why() {
  local log=/proc/$$/fd/$WF_RAW_LOG notice='' answer restarts preempted why cause=interrupted
  if [[ -f $log ]]; then
    notice=$(tail -c 1000000 "$log" | awk "/JOB $SLURM_JOB_ID ON / { last = \$0 } END { print last }")
  fi
  answer=$(timeout 1 squeue --noheader --jobs="$SLURM_JOB_ID" --Format=RestartCnt,PreemptTime,Reason)
  read -r restarts preempted why <<<"${answer##*$'\n'}"
  if [[ $notice == *REQUEUE* || ($restarts && $restarts != "${SLURM_RESTART_COUNT:-0}") ]]; then
    cause=requeued
  fi

  case "$why $notice $preempted $cause" in
    TimeLimit* | *'DUE TO TIME LIMIT'*) REPLY="cancelled time the job reached Slurm's time limit" ;;
    NodeDown* | *'DUE TO NODE FAILURE'*) REPLY="failure $cause a node of the job went down" ;;
    *'DUE TO PREEMPTION'* | *[0-9]" $cause") REPLY="failure $cause preempted" ;;
    *requeued) REPLY='failure requeued requeued through Slurm' ;;
    *) REPLY= ;;
  esac
} 2>/dev/null

wf_start_job_timer() { wf_start_timer RTMIN+1 "$1" && WF_JOB_TIMER=$REPLY; }

wf_start_step_timer() {
  [[ ${WF_STEP[timeout]-} ]] || return 0
  wf_start_timer RTMIN+2 "${WF_STEP[timeout]}" && wf_set_option timer "$REPLY"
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
  # only-for: wf_timeout wf_start_step_timer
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
