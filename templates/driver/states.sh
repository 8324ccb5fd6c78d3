# shellcheck shell=bash
# requires: driver/table driver/tree

# What is known of an attempt. The store and the back ends fill this in, and `decide` reads it.
#
#   a job    waiting, released, done
#   a call   new, cleared, done
#   a leg    new, held (it could not be submitted yet), submitting, queued, running,
#            ended (its try has a result), done
WF_RUN_STATE=open
WF_RUN_TURN=held
WF_RUN_CANCELLATION=
declare -A WF_STATE_OF=() WF_COUNTS_AS=() WF_VERDICT_OF=() WF_CANCELLATION_OF=()
declare -A WF_FAILS_FAST=() WF_LIMIT_OF=()
declare -A WF_IS_FINAL=() # Legs of which nothing more is to be learnt.
declare -A WF_IS_KEPT=()  # Legs whose result is that of an earlier attempt.
# These are about a leg's present try.
declare -A WF_TRY_OF=() WF_ID_OF=() WF_RUNNER_OF=() WF_CAUSE_OF=() WF_IS_TOLD=() WF_WAS_HELD=() WF_GONE=()

forget_states() {
  WF_STATE_OF=() WF_COUNTS_AS=() WF_VERDICT_OF=() WF_CANCELLATION_OF=()
  WF_FAILS_FAST=() WF_LIMIT_OF=() WF_IS_FINAL=() WF_IS_KEPT=()
  WF_TRY_OF=() WF_ID_OF=() WF_RUNNER_OF=() WF_CAUSE_OF=() WF_IS_TOLD=() WF_WAS_HELD=() WF_GONE=()
}

# The run is `open` or `over`, and its turn in its concurrency group is `held` or `awaited`.
note_run() { WF_RUN_STATE=$1 WF_RUN_TURN=$2 WF_RUN_CANCELLATION=$3; }

# note_state PATH STATE [COUNTS_AS [VERDICT CAUSE]]
note_state() {
  WF_STATE_OF[$1]=$2
  (($# == 2)) || note_result "$@"
}

note_result() {
  local path=$1 state=$2 counts_as=$3 verdict=${4-$3} cause=${5--}
  WF_COUNTS_AS[$path]=$counts_as WF_VERDICT_OF[$path]=$verdict WF_CAUSE_OF[$path]=$cause
  if [[ $state == 'done' && ${WF_RUNNER_OF[$path]-}${WF_IS_TOLD[$path]-} ]]; then
    WF_IS_FINAL[$path]=1
  fi
}

note_strategy() {
  local job=$1 fail_fast=$2 max_parallel=$3
  WF_FAILS_FAST[$job]=$fail_fast WF_LIMIT_OF[$job]=$max_parallel
}

note_try() {
  local place=$1 try=$2
  WF_TRY_OF[$place]=$try
  WF_ID_OF[$place]='' WF_RUNNER_OF[$place]='' WF_IS_TOLD[$place]='' WF_GONE[$place]=''
}

# The runner is `slurm ID` or `local PROCESS`. A job may start before its id is written.
note_runner() {
  local place=$1 runner=$2
  WF_RUNNER_OF[$place]=$runner
  [[ $runner != 'slurm '* ]] || note_id "$place" "${runner#slurm }"
}

note_id() { WF_ID_OF[$1]=$2; }
note_held() { WF_WAS_HELD[$1]=1; }
note_kept() { WF_IS_KEPT[$1]=1; }
note_told() { WF_IS_TOLD[$1]=1; }
note_cancellation() { WF_CANCELLATION_OF[$1]=$2; }

# What has gone is the leg's `job`, its `submitter`, its `try` (Slurm has requeued the job), or the
# `hope` that Slurm will start it.
note_gone() { WF_GONE[$1]=$2; }

has_held_legs() { [[ " ${WF_STATE_OF[*]} " == *' held '* ]]; }
has_active_legs() { [[ " ${WF_STATE_OF[*]} " == *' '@(queued|running)' '* ]]; }

# Whether the present try may be followed by another.
has_retries_left() {
  local place=$1
  ((${WF_TRY_OF[$place]-1} <= ${WF_LEG_RETRIES[${WF_SPEC_OF[$place]}]}))
}
