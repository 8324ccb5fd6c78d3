# shellcheck shell=bash
# requires: driver/caller driver/tree driver/workflow store/run store/tries
# embed: WF_REFUSAL_RULES driver/refusals.rules

# What follows when Slurm does not take a leg.
WF_NOT_NOW=75
WF_WAS_REFUSED=
WF_QUEUE_IS_FULL= # Whether this process has had to hold a leg for lack of room.

# Fails with WF_NOT_NOW and the reason in REPLY if the leg is to be held, and else cancels the run.
weigh_refusal() {
  local place=$1 message=$2
  if [[ $message =~ [A-Za-z]*(Max|Grp)SubmitJob[A-Za-z]* ]]; then
    WF_QUEUE_IS_FULL=1
    REPLY="waiting for room, as you may queue no more jobs (${BASH_REMATCH[0]})"
  elif [[ $message == *'sleeping and retrying'* ]]; then
    WF_QUEUE_IS_FULL=1
    REPLY="waiting for room, as Slurm's controller is full"
  elif [[ $WF_INTERRUPTED ]]; then
    REPLY='not submitted yet'
  elif [[ $WF_OWN_JOB ]] || { ! is_leader && [[ ${SLURM_JOB_ID-} || -z $(type -P sbatch) ]]; }; then
    # Sites have many ways to keep nodes from submitting, so only the login node's word counts.
    REPLY="waiting for \`make status\` or \`make wait\` on the login node, as $HOSTNAME could not submit it"
    REPLY+=" (${message##*: })"
  else
    refuse_run "$place" "$message"
    return 1
  fi
  return "$WF_NOT_NOW"
}

# Half a graph is of no use, so one refusal cancels the run.
refuse_run() {
  local place=$1 message=$2 folder key
  find_job_folder "$place" && folder=$REPLY
  find_key_to_mend "$message" && key=$REPLY
  wf_error "Slurm refused ${WF_LEG_FILES[${WF_SPEC_OF[$place]}]}, so the run is cancelled:"
  printf '  %s\n' "${message//$'\n'/$'\n'  }" >&2
  echo "To mend it, set $key under [defaults] or [jobs.\"${WF_MANIFEST[workflow]}/$folder\"]" \
    "in $WF_CONFIG and build again." >&2

  WF_WAS_REFUSED=1
  close_try "$place" failure "Slurm refused it: $message"
  store_run_cancellation "Slurm refused $folder"
}

# Sets REPLY to the keys of the config that bear on a refusal. The last rule fits any.
find_key_to_mend() {
  local message=$1 words
  while IFS='|' read -r words REPLY; do
    [[ ${message,,} != *"$words"* ]] || return 0
  done <<<"$WF_REFUSAL_RULES"
}
