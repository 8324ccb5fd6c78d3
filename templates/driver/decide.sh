# shellcheck shell=bash
# requires: driver/table driver/tree driver/states driver/decide-leg

# Works out from the states what is to be done next, and sets WF_ACTIONS. It reads no file and writes
# none. An action stays on the list until the states show that it has happened.
#
# A gate says what the legs behind it may do: run (`open`), wait in the back end's queue for the
# legs that come before them (`early`), or nothing (`shut`).

# For each job, once it has been looked at:
declare -A WF_OUTCOME=()  # what it counts as, if it is done or about to be
declare -A WF_UPSTREAM=() # the unfinished legs of it and of all its ancestors
declare -A WF_STANDING=() # of those legs, the one that is least far: `done`, `queued` or `behind`
declare -A WF_BLAME=()    # the ancestor that keeps its `success()` from being true

decide() {
  local has_queue=$1 gate=open
  start_deciding "$has_queue"
  WF_OUTCOME=() WF_UPSTREAM=() WF_STANDING=() WF_BLAME=()
  if [[ $WF_RUN_CANCELLATION ]]; then
    gate=shut
  elif [[ $WF_RUN_TURN == awaited && $WF_RUN_STATE == open ]]; then
    act take-turn
    gate=shut
  fi
  decide_scope . "$gate" "$WF_RUN_CANCELLATION" ''

  if [[ $WF_RUN_STATE == open ]] && combine_results "${WF_JOBS_IN[.]}"; then
    # Its last jobs may have ended well before they learnt of the cancellation.
    if [[ $WF_RUN_CANCELLATION && $REPLY != failure ]]; then
      REPLY=cancelled
    fi
    act finish-run "$REPLY"
  fi
}

# A cancellation is a reason, or empty. `after` lists the legs that an early leg is to wait for.
decide_scope() {
  local scope=$1 gate=$2 cancellation=$3 after=$4 job
  for job in ${WF_JOBS_IN[$scope]}; do
    decide_job "$job" "$gate" "$cancellation" "$after"
  done
}

decide_job() {
  local job=$1 gate=$2 cancellation=$3 after=$4 spec=${WF_SPEC_OF[$1]}
  look_at_needs "$job"
  case ${WF_STATE_OF[$job]} in
    released) after= ;;
    waiting)
      if [[ $cancellation && ${WF_LEGS_OF[$job]} == "$job/%" ]] && ! combine_results "$job/%"; then
        # Only closing the whole job keeps its matrix from being expanded meanwhile.
        act close-job "$job" cancelled "$cancellation"
        gate=shut cancellation=
      elif [[ $gate == open && ${WF_STANDING[$job]} == 'done' ]] && ! combine_results "${WF_LEGS_OF[$job]}"; then
        judge "$job"
        gate=shut
      elif [[ $gate != shut && ${WF_STANDING[$job]} != behind ]] && may_queue_early "$spec"; then
        gate=early after+=${WF_UPSTREAM[$job]}
      else
        gate=shut
      fi
      ;;
  esac

  if [[ ${WF_KINDS[$spec]} == call ]]; then
    decide_calls "$job" "$gate" "$cancellation" "$after"
  else
    decide_legs "$job" "$gate" "$cancellation" "$after"
    add_upstream "$job" "$WF_UNFINISHED" "$WF_UNFINISHED_STANDING"
  fi

  if [[ ${WF_STATE_OF[$job]} == 'done' ]]; then
    WF_OUTCOME[$job]=${WF_COUNTS_AS[$job]}
  elif combine_results "${WF_LEGS_OF[$job]}"; then
    WF_OUTCOME[$job]=$REPLY
    act finish-job "$job" "$REPLY"
  else
    add_upstream "$job" '' queued
  fi
}

# A job waits for all its ancestors, since one in the middle may be cancelled before its turn.
look_at_needs() {
  local job=$1 needed count=0
  WF_UPSTREAM[$job]='' WF_STANDING[$job]='done' WF_BLAME[$job]=''
  for needed in ${WF_NEEDS_OF[$job]}; do
    add_upstream "$job" "${WF_UPSTREAM[$needed]}" "${WF_STANDING[$needed]}"
    count=$((count + 1))
    if [[ ${WF_STANDING[$job]} == 'done' ]]; then
      weigh_ancestor "$job" "${WF_BLAME[$needed]}"
      weigh_ancestor "$job" "$needed"
    fi
  done
  ((count < 2)) || drop_repeated_legs "$job"
}

add_upstream() {
  local job=$1 legs=$2 standing=$3
  WF_UPSTREAM[$job]+=$legs
  if [[ $standing != 'done' && ${WF_STANDING[$job]} != behind ]]; then
    WF_STANDING[$job]=$standing
  fi
}

drop_repeated_legs() {
  local job=$1 place legs=''
  local -A seen=()
  for place in ${WF_UPSTREAM[$job]}; do
    [[ ${seen[$place]-} ]] || legs+=" $place"
    seen[$place]=1
  done
  WF_UPSTREAM[$job]=$legs
}

# The first ancestor that failed is to blame, or else the last that did not succeed.
weigh_ancestor() {
  local job=$1 ancestor=$2 blamed=${WF_BLAME[$1]}
  [[ $ancestor && ${WF_OUTCOME[$ancestor]} != success ]] || return 0
  if [[ -z $blamed || ${WF_OUTCOME[$blamed]} != failure ]]; then
    WF_BLAME[$job]=$ancestor
  fi
}

judge() {
  local job=$1 blamed=${WF_BLAME[$1]}
  if [[ $blamed ]]; then
    act judge "$job" "${blamed##*/}" "${WF_OUTCOME[$blamed]}"
  else
    act judge "$job"
  fi
}

may_queue_early() {
  local spec=$1
  [[ $WF_HAS_QUEUE && ${WF_TIMINGS[$spec]} == early && -z ${WF_LEFT_OUT[$spec]} ]]
}

# Each leg of a calling job is a workflow. A call takes one of max-parallel's places until it is done.
decide_calls() {
  local job=$1 gate=$2 cancellation=$3 after=$4 place limit active=0 own_gate
  find_limit "$job" && limit=$REPLY
  find_cancellation_of_legs "$job" "$cancellation" && cancellation=$REPLY

  for place in ${WF_LEGS_OF[$job]}; do
    own_gate=$gate
    if [[ ${WF_STATE_OF[$place]} != 'done' ]] && ((limit > 0 && active++ >= limit)); then
      own_gate=shut
    fi
    decide_call "$place" "$own_gate" "${cancellation:-${WF_CANCELLATION_OF[$place]-}}" "$after"
  done
  drop_repeated_legs "$job"
}

decide_call() {
  local place=$1 gate=$2 cancellation=$3 after=$4 job=${1%/*} inner
  if [[ $cancellation ]]; then
    gate=shut
  elif [[ $gate == open && ${WF_STATE_OF[$place]} == new && ${WF_TIMINGS[${WF_SPEC_OF[$job]}]} == late ]]; then
    act clear "$place"
    gate=shut
  fi
  decide_scope "$place" "$gate" "$cancellation" "$after"

  for inner in ${WF_JOBS_IN[$place]}; do
    add_upstream "$job" "${WF_UPSTREAM[$inner]}" "${WF_STANDING[$inner]}"
  done
  if [[ ${WF_STATE_OF[$place]} != 'done' ]] && combine_results "${WF_JOBS_IN[$place]}"; then
    act finish-call "$place" "$REPLY"
  fi
}

# Sets REPLY to the result of a whole from those of its parts, and fails while one is not done.
combine_results() {
  local parts=$1 part results=''
  for part in $parts; do
    [[ ${WF_STATE_OF[$part]} == 'done' ]] || return 1
    results+=" ${WF_COUNTS_AS[$part]}"
  done
  for REPLY in failure cancelled success skipped; do
    [[ $results != *$REPLY* ]] || return 0
  done
}
