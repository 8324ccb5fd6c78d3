# shellcheck shell=bash
# requires: driver/workflow driver/select driver/request driver/stale driver/attempt store/runs store/run
# requires: driver/colleagues store/sharing

# The target is `run`, `submit` or `local`, and the folder is that of a job's Makefile, or empty.
start_run() {
  local target=$1 folder=$2 backend=slurm run
  [[ $target != local ]] || backend=local
  select_jobs "$folder" "${WF_OPTIONS[LEG]-}"
  "${backend}_check"
  read_request
  check_scripts "$WF_COMMIT" "$WF_WORKFLOW"

  check_state_folder
  claim_run "$WF_RUN_ID"
  run=$REPLY
  number_run "$run"
  if ! freeze_request "$run" "$backend" "$folder" || ! start_attempt "$run" 1 || ! publish_run "$run"; then
    remove_run "$run"
    wf_die "cannot write to the state folder $WF_STATE; is it full?"
  fi
  lead_attempt "$target"
}

check_state_folder() {
  if [[ $WF_STATE == *[\\$'\n']* ]]; then
    wf_die "Slurm cannot log to a path with a backslash: $WF_STATE"
  elif [[ $WF_STATE == *[[:blank:]]* ]]; then
    wf_warn "the state folder's path has a blank, so steps must quote \$GITHUB_OUTPUT and their other paths"
  fi
  refuse_closed_state
  if [[ $WF_TEAM ]]; then
    make_shared_home "$WF_TEAM"
  else
    wf_make_home
  fi
}

number_run() {
  local run=$1
  id_of_run "$run"
  wf_set_run_id "$REPLY"
  claim_run_number "$WF_WORKFLOW"
  [[ -z $WF_NUMBERED_BY_GITHUB ]] || return 0
  wf_set github run_number "$REPLY"
  wf_set github run_id "$WF_RUN_ID"
}

freeze_request() {
  local run=$1 backend=$2 folder=$3 force='' snapshot_of='' ref head_ref actor
  ! option_is_on FORCE || force=1
  ! option_is_on DIRTY || snapshot_of=$WF_PARENT
  wf_get github.ref_name && ref=$REPLY
  wf_get github.head_ref && head_ref=$REPLY
  wf_get github.actor && actor=$REPLY
  freeze_run "$run" "$WF_OUT" "$WF_WORKFLOW" "$(print_context)" \
    id "$WF_RUN_ID" \
    workflow "$WF_WORKFLOW" \
    backend "$backend" \
    repository "$WF_REPOSITORY" \
    ref "$ref" \
    head-ref "$head_ref" \
    commit "$WF_COMMIT" \
    snapshot-of "$snapshot_of" \
    event "$WF_EVENT" \
    actor "$actor" \
    state "$WF_STATE" \
    home "${WF_HOME##*/}" \
    makefiles "$WF_OUT/$WF_WORKFLOW" \
    folder "$folder" \
    leg "${WF_OPTIONS[LEG]-}" \
    late-leg "$WF_LATE_LEG" \
    only "$WF_ONLY" \
    given "$(print_given_names)" \
    force "$force" \
    group "$WF_RUN_GROUP" \
    group-cancels "$WF_RUN_GROUP_CANCELS" || return
  [[ -z $WF_TEAM ]] || share_run "$run" "$WF_TEAM"
}

# The names of make's variables that another run of the same kind would need.
print_given_names() {
  local name names=''
  for name in ${WF_GIVEN-}; do
    [[ $name == @(LEG|DIRTY|STALE) ]] || names+=", $name"
  done
  echo "${names#, }"
}

# Prints shell that restores the contexts, and what else a job must know of the request.
print_context() {
  local name
  for name in WF_VALUES WF_TYPES WF_TAINTS WF_RECORDS; do
    print_table "$name"
  done
  for name in WF_{STATE,HOME,TOP,SOURCE,REPOSITORY,SERVER,COMMIT,RUN_ID,EVENT,PAYLOAD,CONFIG}; do
    printf '%s=%q\n' "$name" "${!name}"
  done
}

print_table() {
  local name=$1 key
  local -n table=$1
  for key in "${!table[@]}"; do
    printf '%s[%s]=%q\n' "$name" "${key@Q}" "${table[$key]}"
  done
}
