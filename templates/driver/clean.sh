# shellcheck shell=bash
# requires: driver/options driver/caller driver/pulled store/runs store/sharing runtime/core/workflow

# Removes this workflow's finished runs, or only the one that RUN names.
clean_runs() {
  local id run attempt removed=0 kept=0
  list_numbers "$WF_RUNS"
  for id in "${WF_NUMBERS[@]}"; do
    [[ $id == "${WF_OPTIONS[RUN]:-$id}" ]] || continue
    ! is_of_colleague "$WF_RUNS/$id/private" || continue
    remove_if_abandoned "$id"
    find_run_by_id "$id" || continue
    run=$REPLY
    run_includes "$run" "$WF_WORKFLOW" '' || continue

    # Even a finished run may have a job to take out of the queue.
    find_latest_attempt "$run" && attempt=$REPLY
    poke "$run" "$attempt" check 1
    if attempt_is_over "$run" "$attempt"; then
      remove_run "$run"
      removed=$((removed + 1))
    else
      kept=$((kept + 1))
    fi
  done

  if [[ -z ${WF_OPTIONS[RUN]-} ]]; then
    remove_finished_lone_runs
    remove_old_run_numbers "$WF_WORKFLOW"
  fi
  echo "Finished runs removed: $removed. Unfinished runs kept: $kept."
  if ! option_is_on PULLED; then
    show_pulled_size
  elif ((kept > 0)); then
    wf_die 'the pulled packages stay, as an unfinished run may need them'
  else
    remove_pulled
  fi
}
