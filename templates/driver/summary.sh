# shellcheck shell=bash

# Ends `run`, `local`, `wait` and `rerun`: says what went wrong and what to do, and gives the status.
summarise_run() {
  local row failures=0 result
  read_result ../result
  result=$WF_RESULT
  format_duration $((WF_ENDED - WF_STARTED))
  local duration=$REPLY

  list_rows
  for row in "${WF_ROWS[@]}"; do
    read_result "${row%% *}/leg.result"
    [[ $WF_COUNTS_AS == failure || $WF_WHY == *time?(out-minutes| limit) ]] || continue
    ((failures++ >= 3)) || explain_failure "$row"
  done
  [[ -z $WF_GITHUB_SUMMARY ]] || print_markdown_summary "$result" >>"$WF_GITHUB_SUMMARY"

  count_states
  local counts=$REPLY
  echo
  if [[ $counts =~ ^[0-9]+\ skipped$ ]]; then
    echo "Run $WF_RUN_ID: nothing ran, as every job was skipped. FORCE=1 passes conditions on the event."
    return 0
  fi
  paint "$result" "$result"
  echo "Run $WF_RUN_ID: $REPLY after $duration ($counts)"
  [[ $result == failure || $result == cancelled ]] || return 0
  make_command rerun
  echo "Run what did not succeed again: $REPLY"
  return 1
}

count_states() {
  local row state text=''
  local -A counts=()
  for row in "${WF_ROWS[@]}"; do
    state=pending
    ! has_started "${row%% *}" || state=running
    ! read_result "${row%% *}/leg.result" || state=$WF_RESULT
    counts[$state]=$((${counts[$state]:-0} + 1))
  done
  for state in success failure cancelled skipped running pending; do
    [[ -z ${counts[$state]-} ]] || text+=", ${counts[$state]} $state"
  done
  REPLY=${text#, }
}

# Shows the end of the failed step, which is not the end of the log if others ran after it.
explain_failure() {
  describe_leg "$1"
  paint failure "${WF_ROW[title]}"
  printf '\n%s: %s\n' "$REPLY" "${WF_ROW[why]}"
  find_log "${WF_ROW[place]}" || return 0
  tail -c 1000000 "$REPLY" | awk '
    /^wf2slurm: going on/ { failed = 0 }
    failed || /^wf2slurm: (job ended|its workspace)/ { next }
    /^wf2slurm: step failed/ { failed = 1; next }
    /^==> / { count = 0 }
    { line[count++ % 15] = substr($0, 1, 300) }
    END { for (i = count > 15 ? count - 15 : 0; i < count; i++) print "  | " line[i % 15] }'
  make_leg_command logs
  echo "  Its whole log: $REPLY"
  make_leg_command shell
  echo "  A shell there: $REPLY"
}

print_markdown_summary() {
  local row why
  printf '### %s: %s\n\n| Job | State | Time | Reason |\n|---|---|---|---|\n' "$WF_WORKFLOW" "$1"
  for row in "${WF_ROWS[@]}"; do
    describe_leg "$row"
    why=${WF_ROW[why]//</&lt;}
    echo "| ${WF_ROW[title]} | ${WF_ROW[state]} | ${WF_ROW[time]} | ${why//|/\\|} |"
  done
  for row in "${WF_ROWS[@]}"; do
    [[ -s ${row%% *}/leg.summary ]] || continue
    describe_leg "$row"
    printf '\n#### %s\n\n' "${WF_ROW[title]}"
    cat "${row%% *}/leg.summary"
  done
}
