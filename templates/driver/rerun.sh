# shellcheck shell=bash

rerun() {
  local name
  for name in ${WF_GIVEN-}; do
    [[ $name != @(INPUT*|VAR*|EVENT|PAYLOAD|SCHEDULE|DIRTY|FORCE|LEG) ]] ||
      wf_warn "$name has no effect: a rerun keeps the commit, event, inputs and legs of its run"
  done
  check_run
  read_result ../result || wf_die "run $WF_RUN_ID is not over; \`make wait\` or \`make cancel\` first"
  if [[ $WF_RESULT == success || $WF_RESULT == skipped ]]; then
    echo "Nothing to run again: no job of run $WF_RUN_ID failed or was cancelled."
    return 0
  fi
  check_backend
  read_secrets
  make_attempt $((WF_ATTEMPT + 1)) ||
    wf_die "cannot start the next attempt: another rerun has begun, or the state folder is full"
  WF_THAWED=
  lead_attempt rerun
}

# Copies into the next attempt what need not run again.
keep_results() { keep_scope "$1" '' ''; }

# keep_scope TARGET FOLDER/ SPEC: a job whose ancestor runs again runs again whole.
keep_scope() {
  local id ancestor again=' '
  for id in ${WF_CHILDREN[$3/]-}; do
    for ancestor in ${WF_ANCESTORS[$3/$id]}; do
      [[ $again == *" $ancestor "* ]] || continue
      again+="$id "
      continue 2
    done
    went_well "$2$id.result" || again+="$id "
    keep_job "$1" "$2$id" "$3/$id" || return
  done
}

went_well() {
  read_result "$1" && [[ $WF_COUNTS_AS == success || $WF_COUNTS_AS == skipped ]]
}

keep_job() {
  local target=$1 job=$2 name
  if went_well "$job.result"; then
    keep_files "$target" "$job".{result,outputs,legs,go} || return
  elif [[ -e $job.go ]]; then
    keep_files "$target" "$job".{legs,go} || return
  else
    return 0
  fi

  list_legs "$job" "$3"
  for name in "${WF_NAMES[@]}"; do
    keep_files "$target" "$job/$name/leg.matrix" || return
    if went_well "$job/$name/leg.result"; then
      keep_files "$target" "$job/$name"/leg.{result,outputs,claim,id,size,steps,summary} || return
      : >"$target/$job/$name/leg.kept"
    fi
    leg_spec "$3" "$name"
    ! is_call "$3" || keep_scope "$target" "$job/$name/" "$REPLY" || return
  done
}

keep_files() {
  local file present=()
  for file in "${@:2}"; do
    [[ ! -e $file ]] || present+=("$file")
  done
  ((${#present[@]} == 0)) || cp --parents "${present[@]}" "$1"
}
