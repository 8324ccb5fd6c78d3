# shellcheck shell=bash
# requires: runtime/core/shell runtime/core/context

# What a job reads and writes in its run's folder. Only the files in `store/` know that layout.

wf_work_folder() { REPLY=$WF_LEG/leg.work; }

wf_thaw_context() {
  local secrets=$WF_RUN/attempt-$WF_ATTEMPT/secrets
  # shellcheck source=/dev/null
  source "$WF_RUN/context" || wf_die "cannot read the run in $WF_RUN"
  # shellcheck source=/dev/null
  [[ ! -e $secrets ]] || source "$secrets"
  wf_set github run_attempt "$WF_ATTEMPT"
}

# Sets REPLY to why the driver has cancelled this leg, and fails if it has not.
wf_read_cancellation() { [[ -e $WF_LEG/leg.cancel ]] && REPLY=$(<"$WF_LEG/leg.cancel"); }

wf_store_step() {
  local outcome=$1 title=$2
  printf '%(%s)T\t%s\t%s\n' -1 "$outcome" "$title" >>"$WF_LEG/leg.steps"
}

wf_store_output() {
  local name=$1 value=$2 taint=$3
  printf '%s %s\n%s\0' "$taint" "$name" "$value" >>"$WF_LEG/leg.outputs"
}

# These two keep what the command that they are given prints.
wf_store_summary() { "$@" >>"$WF_LEG/leg.summary"; }
wf_store_variables() { "$@" >"$WF_LEG/leg.variables"; }

wf_store_result() {
  local state=$1 counts_as=$2 reason=$3 line
  printf -v line '%s\t%s\t%(%s)T\t%s' "$state" "$counts_as" -1 "$reason"
  wf_write_once "$WF_LEG/leg.result" "$line"
}
