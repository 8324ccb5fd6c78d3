# shellcheck shell=bash
# requires: driver/view driver/environment driver/workflow driver/table driver/tree store/run

# Ends `run`, `local`, `wait` and `rerun`: says what went wrong and what to do, and gives the status.
summarise_run() {
  local id=${WF_MANIFEST[id]} result duration counts checks
  read_run_result
  result=${WF_RESULT[state]}
  format_duration $((WF_RESULT[time] - WF_MANIFEST[started])) && duration=$REPLY
  explain_failures
  describe_result "$result"
  [[ -z $WF_GITHUB_SUMMARY ]] || print_markdown_summary "$REPLY" >>"$WF_GITHUB_SUMMARY"

  echo
  if ! any_leg_was_not_skipped; then
    echo "Run $id: nothing ran, as every job was skipped. FORCE=1 passes conditions on the event."
    return 0
  fi
  count_states && counts=$REPLY
  count_checks_left_out && checks=$REPLY
  describe_result "$result"
  paint "$result" "$REPLY"
  echo "Run $id: $REPLY after $duration ($counts)$checks"
  [[ $result == @(failure|cancelled) ]] || return 0
  make_command rerun
  echo "Run what did not succeed again: $REPLY"
  return 1
}

# Sets REPLY to the end of a sentence, if the legs that ran lack steps that could have failed them.
count_checks_left_out() {
  local place count=0
  for place in "${WF_PLACES[@]}"; do
    if [[ ${WF_VERDICT_OF[$place]} != skipped && ${WF_LEG_TRAITS[${WF_SPEC_OF[$place]}]} =~ checks-left-out=([0-9]+) ]]; then
      count=$((count + BASH_REMATCH[1]))
    fi
  done
  case $count in
    0) REPLY= ;;
    1) REPLY='; 1 check was left out' ;;
    *) REPLY="; $count checks were left out" ;;
  esac
}

any_leg_was_not_skipped() {
  local place
  for place in "${WF_PLACES[@]}"; do
    [[ ${WF_VERDICT_OF[$place]} == skipped ]] || return 0
  done
  return 1
}

# A leg that ran out of time is `cancelled`, as on GitHub, but its log is of as much interest.
explain_failures() {
  local place explained=0
  for place in "${WF_PLACES[@]}"; do
    if [[ ${WF_COUNTS_AS[$place]} == failure || ${WF_CAUSE_OF[$place]} == 'time' ]] && ((explained++ < 3)); then
      explain_failure "$place"
    fi
  done
}

explain_failure() {
  local place=$1
  describe_leg "$place"
  paint failure "${WF_ROW[title]}"
  printf '\n%s: %s\n' "$REPLY" "${WF_ROW[why]}"
  if [[ ${WF_CAUSE_OF[$place]} == @(interrupted|requeued) ]]; then
    echo "  \`retries\` in $WF_CONFIG says how often such a leg starts again."
  fi
  list_logs "$place"
  ((${#WF_LOGS[@]})) || return 0
  print_end_of_failed_step "${WF_LOGS[-1]}"
  make_leg_command logs
  echo "  Its whole log: $REPLY"
  make_leg_command shell
  echo "  A shell there: $REPLY"
}

# That is not the end of the log if other steps ran after it.
print_end_of_failed_step() {
  local log=$1
  tail -c 1000000 "$log" | awk '
    /^wf2slurm: going on/ { failed = 0 }
    failed || /^wf2slurm: (job ended|its workspace)/ { next }
    /^wf2slurm: step failed/ { failed = 1; next }
    /^==> / { count = 0 }
    { line[count++ % 15] = substr($0, 1, 300) }
    END { for (i = count > 15 ? count - 15 : 0; i < count; i++) print "  | " line[i % 15] }'
}

print_markdown_summary() {
  local result=$1 place why
  count_checks_left_out
  result+=$REPLY
  printf '### %s: %s\n\n| Job | State | Time | Reason |\n|---|---|---|---|\n' "${WF_MANIFEST[workflow]}" "$result"
  for place in "${WF_PLACES[@]}"; do
    describe_leg "$place"
    why=${WF_ROW[why]//</&lt;}
    echo "| ${WF_ROW[title]} | ${WF_ROW[state]} | ${WF_ROW[time]} | ${why//|/\\|} |"
  done
  for place in "${WF_PLACES[@]}"; do
    name_leg "$place"
    if find_summary "$place"; then
      printf '\n#### %s\n\n' "${WF_ROW[title]}"
      cat "$REPLY"
    fi
  done
}
