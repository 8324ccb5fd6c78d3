# shellcheck shell=bash
# requires: driver/table driver/tree driver/states

# The part of `decide` that is about the legs of one job.
WF_ACTIONS=() # Each is a verb and its arguments, with tabs between them.
WF_HAS_QUEUE=
WF_UNFINISHED=          # The legs of the job that was last looked at which are not done,
WF_UNFINISHED_STANDING= # and how far the last of them is: `done`, `queued` or `behind`.

start_deciding() { WF_ACTIONS=() WF_HAS_QUEUE=$1; }

act() {
  local IFS=$'\t'
  WF_ACTIONS+=("$*")
}

# For max-parallel, legs take turns in that many lanes.
decide_legs() {
  local job=$1 gate=$2 cancellation=$3 after=$4 place limit index=-1 lane lanes=() stuck_lanes=() own_gate
  find_limit "$job" && limit=$REPLY
  find_cancellation_of_legs "$job" "$cancellation" && cancellation=$REPLY
  WF_UNFINISHED='' WF_UNFINISHED_STANDING='done'

  for place in ${WF_LEGS_OF[$job]}; do
    index=$((index + 1))
    [[ -z ${WF_IS_FINAL[$place]-} ]] || continue
    if [[ ${WF_STATE_OF[$place]} == 'done' ]]; then
      decide_finished_leg "$place"
      continue
    fi

    lane=$((limit > 0 ? index % limit : index)) own_gate=$gate
    [[ -z ${stuck_lanes[lane]-} ]] || own_gate=shut
    WF_UNFINISHED+=" $place"
    if decide_leg "$place" "$own_gate" "${cancellation:-${WF_CANCELLATION_OF[$place]-}}" "$after${lanes[lane]-}" &&
      can_be_waited_for "$place"; then
      lanes[lane]+=" $place"
    else
      stuck_lanes[lane]=1
    fi
  done

  if ((${#stuck_lanes[@]})); then
    WF_UNFINISHED_STANDING=behind
  elif [[ $WF_UNFINISHED ]]; then
    WF_UNFINISHED_STANDING=queued
  fi
}

# Sets REPLY to a job's max-parallel, which is 0 for none.
find_limit() {
  local job=$1
  REPLY=${WF_LIMIT_OF[$job]-${WF_LIMITS[${WF_SPEC_OF[$job]}]}}
}

# Sets REPLY to why all of a job's legs are cancelled: for the reason that is given, or by fail-fast.
find_cancellation_of_legs() {
  local job=$1 place
  REPLY=$2
  [[ -z $REPLY && ${WF_FAILS_FAST[$job]-} == true ]] || return 0
  for place in ${WF_LEGS_OF[$job]}; do
    if [[ ${WF_STATE_OF[$place]} == 'done' && ${WF_COUNTS_AS[$place]} == failure && -z ${WF_IS_KEPT[$place]-} ]]; then
      REPLY="fail-fast, as ${place##*/} failed"
      return 0
    fi
  done
}

# A leg that was closed never started, and may have left a job in the queue.
decide_finished_leg() {
  local place=$1
  [[ -z ${WF_ID_OF[$place]-} ]] || act withdraw "$place"
}

# Succeeds if the leg is in the back end's hands, or is about to be.
decide_leg() {
  local place=$1 gate=$2 cancellation=$3 after=$4
  case ${WF_STATE_OF[$place]}:${cancellation:+cancelled}:${WF_GONE[$place]-} in
    ended:*) decide_ended_leg "$place" ;;
    running:*:job | running:*:try | queued::job) act lose "$place" ;;
    queued::hope) act refuse "$place" ;;
    running:cancelled:*)
      [[ ${WF_CANCELLATION_OF[$place]-} ]] || act stop "$place" "$cancellation"
      [[ ${WF_IS_TOLD[$place]-} ]] || act signal "$place"
      return 0
      ;;
    *:cancelled:*) act close-leg "$place" cancelled "$cancellation" ;;
    running:* | queued:*) return 0 ;;
    submitting::submitter) decide_abandoned_leg "$place" ;;
    new:* | held:*)
      if [[ $gate != shut ]]; then
        act submit "$place" ${after:+"${after# }"}
        return 0
      fi
      ;;
  esac
  return 1
}

# Who kills `make` as it begins may mean to stop the run. Whoever came later was only passing by.
decide_abandoned_leg() {
  local place=$1
  if [[ ${WF_WAS_HELD[$place]-} || ${WF_TRY_OF[$place]-1} != 1 ]]; then
    act hold "$place"
  else
    act close-leg "$place" cancelled 'never submitted, as submitting was cut off; `make rerun` finishes the run'
  fi
}

# Only a try that the cluster cut short is followed by another. A job that was requeued serves it.
decide_ended_leg() {
  local place=$1 cause=${WF_CAUSE_OF[$1]}
  if [[ $cause != @(interrupted|requeued) ]] || ! has_retries_left "$place"; then
    act conclude "$place"
  elif [[ $cause == requeued || ${WF_GONE[$place]-} == try ]]; then
    act retry "$place" "${WF_ID_OF[$place]}"
  else
    act retry "$place"
  fi
}

# The queue can hold a leg back until a job has ended, but not until a leg's last try has.
can_be_waited_for() {
  local place=$1
  [[ $WF_HAS_QUEUE ]] && ! has_retries_left "$place"
}
