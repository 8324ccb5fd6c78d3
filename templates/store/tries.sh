# shellcheck shell=bash
# requires: store/files store/leg driver/states

# What the driver reads and writes of one leg. All of it is about the try that was last seen.

# Sets REPLY to the start of the names of that try's files.
find_try() {
  local place=$1
  REPLY=$WF_JOBS/$place/try-${WF_TRY_OF[$place]-1}
}

find_leg_folder() { REPLY=$WF_JOBS/$1; }

# Whether Slurm's working directory for a job is that of this leg. The folder tells a reused id from
# ours. One that this host cannot see may be ours by another path, and must not be taken for lost.
may_be_leg_folder() {
  local listed=$1 place=$2
  [[ $listed == */"${WF_MANIFEST[id]}/private/attempt-$WF_ATTEMPT/jobs/$place" ]] &&
    [[ $listed -ef $WF_JOBS/$place || ! -e $listed ]]
}

# find_log PLACE [TRY] [ATTEMPT]: sets REPLY. No leg's name has a `+`.
find_log() {
  local place=$1 try=${2-${WF_TRY_OF[$1]-1}} attempt=${3-$WF_ATTEMPT}
  REPLY=${WF_RUN%/*}/logs/attempt-$attempt/$place
  ((try == 1)) || REPLY+=+try-$try
  REPLY+=.log
}

# Slurm opens the same file each time that it starts a job. So a job that it may requeue has a log
# under its own id, which each try takes away as its own.
find_log_of_job() {
  local place=$1 id=$2
  find_log "$place" 1
  REPLY=${REPLY%.log}+job-$id.log
}

adopt_log() {
  local place=$1 id=$2 log
  find_log_of_job "$place" "$id" && log=$REPLY
  find_log "$place"
  [[ -e $REPLY ]] || mv "$log" "$REPLY"
}

# Sets WF_LOGS to the logs of all tries. A leg that a rerun kept has them in an earlier attempt.
list_logs() {
  local place=$1 attempt=$WF_ATTEMPT try=1
  while [[ -e $WF_RUN/attempt-$attempt/jobs/$place/leg.kept ]]; do
    attempt=$((attempt - 1))
  done
  WF_LOGS=()
  while ((try == 1)) || [[ -e $WF_RUN/attempt-$attempt/jobs/$place/try-$try.open ]]; do
    find_log "$place" "$try" "$attempt"
    [[ ! -e $REPLY ]] || WF_LOGS+=("$REPLY")
    try=$((try + 1))
  done
}

# Makes the folders of these legs, and those for their logs.
make_leg_folders() {
  local place logs=${WF_RUN%/*}/logs/attempt-$WF_ATTEMPT
  local -A log_folders=()
  for place; do
    log_folders[$logs/${place%/*}]=1
  done
  mkdir -p "${@/#/$WF_JOBS/}" "${!log_folders[@]}"
}

# A late leg is cleared once it holds its concurrency groups. Its late flags are known by then.
store_clearance() {
  local place=$1 flag_lines=$2
  wf_write_once "$WF_JOBS/$place/leg.cleared" "$flag_lines"
  return 0
}

# Only the first caller succeeds.
store_label_warning() {
  local place=$1 text=$2
  wf_write_once "$WF_JOBS/$place/leg.warning" "$text"
}

is_cleared() { [[ -e $WF_JOBS/$1/leg.cleared ]]; }

# Sets WF_LEG_FLAGS to the sbatch flags that were worked out for a late leg.
read_late_flags() {
  local place=$1 flag
  WF_LEG_FLAGS=()
  is_cleared "$place" || return 0
  while IFS= read -r flag; do
    [[ -z $flag ]] || WF_LEG_FLAGS+=("$flag")
  done <"$WF_JOBS/$place/leg.cleared"
}

# Only one caller wins. This starts no process, at the price that a reader may find the file empty.
claim_submitting() {
  local place=$1 submitter=$2 -
  find_try "$place"
  set -o noclobber
  { echo "$submitter" >"$REPLY.submitter"; } 2>/dev/null
}

# Sets REPLY to who is submitting the leg, and fails if that is not known yet.
read_submitter() {
  find_try "$1"
  read_line "$REPLY.submitter"
}

submitting_is_older_than() {
  local place=$1 seconds=$2
  find_try "$place"
  is_older_than "$REPLY.submitter" "$seconds"
}

store_id() {
  local place=$1 id=$2
  find_try "$place"
  echo "$id" >"$REPLY.id" && note_id "$place" "$id"
}

is_claimed() {
  find_try "$1"
  [[ -e $REPLY.claim ]]
}

# Sets REPLY to the claim.
read_claim() {
  find_try "$1"
  read_line "$REPLY.claim"
}

try_has_result() {
  find_try "$1"
  [[ -e $REPLY.result ]]
}

# close_try PLACE STATE REASON [COUNTS_AS]: gives a leg its result unless its job has started.
close_try() {
  local place=$1 state=$2 reason=$3 counts_as=${4-$2} claim
  find_try "$place"
  claim=$REPLY.claim
  [[ -d $WF_JOBS/$place ]] || mkdir -p "$WF_JOBS/$place"
  wf_format_result "$state" "$counts_as" "$reason"
  if wf_write_once "$claim" "$REPLY"; then
    ln "$claim" "$WF_JOBS/$place/leg.result" 2>/dev/null
  fi
}

# This is for a job that started, and will never write its own result.
store_lost_try() (
  local place=$1 state=$2 reason=$3 cause=$4
  wf_open_try "$place" "${WF_TRY_OF[$place]-1}"
  wf_store_result "$state" "$state" "$reason" "$cause"
)

# Takes the result of a try that has ended as the leg's.
conclude_leg() {
  local place=$1 result
  find_try "$place"
  result=$REPLY.result
  [[ -e $result ]] || result=$REPLY.claim
  ln "$result" "$WF_JOBS/$place/leg.result" 2>/dev/null
}

# open_next_try PLACE [ID]: with the id of a job that Slurm has requeued, the try is queued already.
open_next_try() {
  local place=$1 id=${2-}
  local files=$WF_JOBS/$place/try-$((${WF_TRY_OF[$place]-1} + 1))
  [[ -z $id ]] || wf_write_once "$files.id" "$id"
  : >"$files.open"
}

store_leg_cancellation() {
  local place=$1 reason=$2
  [[ -d $WF_JOBS/$place ]] || mkdir -p "$WF_JOBS/$place"
  wf_write_once "$WF_JOBS/$place/leg.cancel" "${reason//[[:cntrl:]]/ }"
}

# The back end has taken the request to end the try's job, so nobody need ask again.
store_told() {
  find_try "$1"
  : >"$REPLY.told"
}

read_leg_result() { read_result "$WF_JOBS/$1/leg.result"; }

# Sets WF_STEP_LINES. Each has a time, an outcome and a title, with tabs between them.
read_steps() {
  find_try "$1"
  WF_STEP_LINES=()
  [[ ! -e $REPLY.steps ]] || mapfile -t WF_STEP_LINES <"$REPLY.steps"
}

# Sets REPLY to the file with the steps' summaries, and fails if there are none.
find_summary() {
  find_try "$1"
  REPLY+=.summary
  [[ -s $REPLY ]]
}

has_workspace() {
  find_try "$1"
  [[ -d $REPLY.work ]]
}

# These may hold secrets, and a job that was killed could not remove them.
remove_temporary_files() {
  local place=$1 work
  for work in "$WF_JOBS/$place"/try-*.work; do
    [[ ! -e $work/_temp ]] || wf_remove_temporary "$work"
  done
}
