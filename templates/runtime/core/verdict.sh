# shellcheck shell=bash
# requires: runtime/core/shell runtime/core/context

WF_VERDICT= # The leg's state, where that is not the job's status.
WF_REASON=
WF_CAUSE=
WF_SKIP_ALL= # While this is set, no step runs, whatever its condition.

wf_set_skip_all() { WF_SKIP_ALL=$1; }

wf_fail_job() {
  local reason=$1
  wf_error "$reason"
  wf_set_skip_all 1
  wf_note_failure "$reason"
}

# The first failure is the cause of those after it.
wf_note_failure() {
  WF_REASON=${WF_REASON:-$1}
  wf_set_status failure
}

wf_note_cause() { WF_CAUSE=$1; }

wf_note_cancellation() {
  WF_VERDICT=$1 WF_REASON=$2 WF_CAUSE=$3
  wf_set_status cancelled
}
