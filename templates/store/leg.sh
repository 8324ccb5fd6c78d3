# shellcheck shell=bash
# requires: runtime/core/shell runtime/core/context

# What a job reads and writes in its run's folder. Only the files in `store/` know that layout.
WF_RUN=
WF_ATTEMPT=1
WF_JOBS=  # The folder that holds the attempt's jobs.
WF_PLACE= # The leg's path in that folder. It is empty for a script that runs alone.
WF_LEG=
WF_TRY_NUMBER=1
WF_TRY= # The start of the names of this try's files.

# What only a leg of a run needs is not in its script. The driver leaves it in the run.
wf_borrow_functions() {
  local run=$1
  # shellcheck source=/dev/null
  source "$run/functions" || wf_die "cannot read $run; the state folder must be shared with this node"
}

wf_open_attempt() {
  WF_RUN=$1 WF_ATTEMPT=$2
  WF_JOBS=$WF_RUN/attempt-$WF_ATTEMPT/jobs
}

wf_open_try() {
  local place=$1 try=$2
  WF_PLACE=$place WF_LEG=$WF_JOBS/$place
  WF_TRY_NUMBER=$try WF_TRY=$WF_LEG/try-$try
}

wf_read_label_warning() { [[ -e $WF_LEG/leg.warning ]] && REPLY=$(<"$WF_LEG/leg.warning"); }

# A script that runs alone has one folder for its run and its leg.
wf_open_lone_run() {
  local home=$1 id=$2
  mkdir -p "$home/alone"
  WF_RUN=$(mktemp -d "$home/alone/$id.XXXX") || wf_die "cannot write to $home"
  WF_LEG=$WF_RUN WF_TRY=$WF_RUN/try-1
}

# NFS goes on saying that a name is missing for up to a minute, unless its folder is listed.
wf_refresh() {
  local folder
  for folder; do
    : "$folder"/*
  done
}

wf_exists() {
  local file=$1
  [[ -e $file ]] || { wf_refresh "${file%/*}" && [[ -e $file ]]; }
}

wf_work_folder() { REPLY=$WF_TRY.work; }

# Asks a run's own copy of the driver. That starts from the submitter's environment, not from ours.
wf_call_driver_of() {
  local run=$1 attempt=$2 own_job=$3
  shift 3
  env -i PATH="$PATH" ${SLURM_CONF:+"SLURM_CONF=$SLURM_CONF"} \
    "$BASH" "$run/scripts/run.sh" --within "$run" "$attempt" "$own_job" "$@"
}

wf_thaw_context() {
  # shellcheck source=/dev/null
  source "$WF_RUN/context" || wf_die "cannot read the run in $WF_RUN"
  wf_set github run_attempt "$WF_ATTEMPT"
}

wf_thaw_secrets() {
  local secrets=${WF_JOBS%/*}/secrets
  # shellcheck source=/dev/null
  [[ ! -e $secrets ]] || source "$secrets"
}

# Sets `matrix` and `strategy` for a leg that came about during the run.
wf_thaw_matrix() {
  local file=$WF_JOBS/$1/leg.matrix
  # shellcheck source=/dev/null
  [[ ! -e $file ]] || source "$file"
}

# Puts the result and the outputs of a job that has ended in a context, such as `needs.build`.
# lent
wf_load_job() {
  local context=$1 files=$WF_JOBS/$2 counts_as name taint value
  wf_exists "$files.done" || return 0
  IFS=$'\t' read -r _ counts_as _ <"$files.done"
  wf_set "$context" result "$counts_as"
  wf_set "$context" outputs '{}' 0 json
  [[ -e $files.outputs ]] || return 0
  while read -r taint name && IFS= read -rd '' value; do
    wf_set "$context.outputs" "$name" "$value" "$taint"
  done <"$files.outputs"
}

wf_job_is_released() { [[ -e $WF_JOBS/${WF_PLACE%/*}.go ]]; }

# Fails if the try has been closed, that is, skipped or cancelled before it could start.
wf_claim_try() { wf_write_once "$WF_TRY.claim" "$1"; }

# In a shared run, what a step could write a secret to is closed before there is anything in it.
# lent
wf_keep_try_from_group() {
  [[ -e $WF_RUN/shared ]] || return 0
  (umask 077 && mkdir -p "$WF_TRY.work" && touch "$WF_TRY".{outputs,variables}) || wf_die "cannot write to $WF_LEG"
}

# Sets REPLY to why this leg is cancelled, and fails if it is not.
# lent
wf_read_cancellation() { wf_exists "$WF_LEG/leg.cancel" && REPLY=$(<"$WF_LEG/leg.cancel"); }

wf_store_size() {
  local nodes=$1 gpus_per_node=$2
  echo "$nodes $gpus_per_node" >"$WF_TRY.size"
}

wf_store_step() {
  local outcome=$1 title=$2
  printf '%(%s)T\t%s\t%s\n' -1 "$outcome" "$title" >>"$WF_TRY.steps"
}

wf_print_output() {
  local name=$1 value=$2 taint=$3
  printf '%s %s\n%s\0' "$taint" "$name" "$value"
}

wf_store_output() { wf_print_output "$@" >>"$WF_TRY.outputs"; }

# These two keep what the command that they are given prints.
wf_store_summary() { "$@" >>"$WF_TRY.summary"; }
# lent
wf_store_variables() { "$@" >"$WF_TRY.variables"; }

# Sets REPLY to the one line of a result file.
wf_format_result() {
  local state=$1 counts_as=$2 reason=${3-} cause=${4:--}
  printf -v REPLY '%s\t%s\t%(%s)T\t%s\t%s' "$state" "$counts_as" -1 "$cause" "${reason//[[:cntrl:]]/ }"
}

# wf_store_result STATE COUNTS_AS REASON [CAUSE]: the cause is `time`, `interrupted` or `requeued`.
# After the last two, the driver decides whether the leg starts again. Any other try is its last.
wf_store_result() {
  local cause=${4-}
  wf_format_result "$@"
  if wf_write_once "$WF_TRY.result" "$REPLY" && [[ $cause != interrupted && $cause != requeued ]]; then
    ln "$WF_TRY.result" "$WF_LEG/leg.result" 2>/dev/null
  fi
}
