# shellcheck shell=bash
# requires: runtime/core/shell driver/caller driver/table store/run store/runs store/sharing

# What becomes of a command that meets another user's runs.
WF_HOW_TO_SHARE='`share-with` in the config opens later runs to a Unix group'

refuse_closed_run() {
  local id=$1
  find_run_by_id "$id"
  if find_who_keeps_closed "$REPLY"; then
    wf_die "${id:+run $id in }$WF_RUNS belongs to $REPLY, who has not shared it with you; $WF_HOW_TO_SHARE"
  fi
}

refuse_closed_state() {
  if find_who_keeps_closed "$WF_RUNS" || { is_of_colleague "$WF_RUNS" && REPLY=$(stat -c %U "$WF_RUNS"); }; then
    wf_die "$WF_RUNS belongs to $REPLY; set WF2SLURM_STATE to a folder of your own, or else $WF_HOW_TO_SHARE"
  fi
}

# A colleague's run is only read, and by this driver: the run's own copy is code that they can change.
begin_visit() {
  local run=$1 target=$2 id
  id_of_run "$run" && id=$REPLY
  if [[ $target != @(status|logs) ]]; then
    wf_die "run $id belongs to $(stat -c %U "$run"), who alone can use \`make $target\` on it"
  elif ! has_format "$run" "$WF_FORMAT"; then
    wf_die "run $id comes from another release of wf2slurm; see it with \`wf2slurm report $id\`"
  fi
  act_as_visitor
}
