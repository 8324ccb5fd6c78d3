# shellcheck shell=bash
# requires: driver/view driver/summary

declare -A WF_SHOWN=()
WF_DRAWN_LINES=0
WF_IS_LIVE=

# Sleeps without starting a process, on a pipe that never has anything to read.
exec {WF_PAUSE}<> <(:)
pause() { read -rt "$1" -u "$WF_PAUSE" _ || true; }

# Shows progress from the run's files, and asks Slurm at most once in ten seconds.
follow_run() {
  local ticks=0 checked=$SECONDS changed=1
  trap 'WF_INTERRUPTED=1' INT TERM HUP
  [[ ! -t 1 || ${TERM:-dumb} == dumb ]] || WF_IS_LIVE=1
  [[ $WF_LEADER == "process $WF_PROCESS" ]] || check_run

  while true; do
    [[ -z $WF_INTERRUPTED ]] || run_is_over || stop_following
    if leads_local_run; then
      ! collect_local_legs || changed=1
      ((!changed && ticks % 25)) || start_local_legs
    fi
    if ((SECONDS - checked > 10)); then
      erase_live_table
      check_holder
      check_run
      checked=$SECONDS changed=1
    fi
    if run_is_over && ((${#WF_LOCAL_PIDS[@]} == 0)); then
      break
    fi
    ((!changed && ticks % 25)) || show_progress
    changed=0 ticks=$((ticks + 1))
    # A long run is looked at less often, to spare the shared disk.
    if ((SECONDS < 120)); then pause 0.02; else pause 0.2; fi
  done
  show_progress final
  summarise_run
}

stop_following() {
  WF_INTERRUPTED=
  if leads_local_run || [[ $WF_UNDER_RUNNER ]]; then
    cancel_part . 'cancelled by the user'
    return
  fi
  make_command wait
  printf '\nRun %s goes on. Follow it: %s\n' "$WF_RUN_ID" "$REPLY"
  make_command cancel
  echo "Cancel it: $REPLY"
  exit 130
}

show_progress() {
  list_rows
  measure_titles
  if [[ $WF_IS_LIVE ]]; then
    draw_live_table "${1-}"
  else
    print_changes
  fi
}

print_changes() {
  local row
  for row in "${WF_ROWS[@]}"; do
    [[ ${WF_SHOWN[$row]-} != 'done' ]] || continue
    describe_leg "$row"
    [[ ${WF_ROW[state]} != "${WF_SHOWN[$row]-}" ]] || continue
    WF_SHOWN[$row]=${WF_ROW[state]}
    [[ ${WF_ROW[state]} == pending || ${WF_ROW[state]} == running ]] || WF_SHOWN[$row]='done'
    [[ ${WF_ROW[state]} != running ]] || WF_ROW+=([why]='' [time]='')
    format_row
    printf '%s\n' "$REPLY"
  done
}

# A table that is taller than the terminal cannot be redrawn, so then only the busy legs are shown.
draw_live_table() {
  local row height lines=() busy=() screen=''
  read -r height _ < <(stty size </dev/tty 2>/dev/null)
  ((${height:-0} > 5)) || height=24
  for row in "${WF_ROWS[@]}"; do
    describe_leg "$row"
    format_row
    lines+=("$REPLY")
    [[ ${WF_ROW[state]} != running && ${WF_ROW[state]} != failure ]] || busy+=("$REPLY")
  done
  if [[ -z $1 ]] && ((${#lines[@]} > height - 2)); then
    count_states
    lines=("${busy[@]:0:height-3}" "$REPLY")
  fi

  ((WF_DRAWN_LINES == 0)) || screen=$'\r\e['${WF_DRAWN_LINES}A
  printf -v REPLY '\e[K%s\n' "${lines[@]}"
  if [[ $1 ]]; then
    printf '%s\e[J%s' "$screen" "$REPLY"
  else
    # Long lines are cut, not wrapped, so that their number is known.
    printf '%s\e[?7l%s\e[J\e[?7h' "$screen" "$REPLY"
  fi
  WF_DRAWN_LINES=${#lines[@]}
}

# Makes room for whatever a check has to say.
erase_live_table() {
  ((WF_DRAWN_LINES == 0)) || printf '\r\e[%sA\e[J' "$WF_DRAWN_LINES"
  WF_DRAWN_LINES=0
}
