# shellcheck shell=bash
# requires: driver/view

# Progress is a table that is drawn again on a terminal, and elsewhere a line for each change.
declare -A WF_SHOWN=()
WF_DRAWN_LINES=0
WF_MEASURED_PLACES=

# show_progress [final]
show_progress() {
  if [[ ${WF_PLACES[*]} != "$WF_MEASURED_PLACES" ]]; then
    WF_MEASURED_PLACES=${WF_PLACES[*]}
    measure_titles
  fi
  if [[ -t 1 && ${TERM:-dumb} != dumb ]]; then
    draw_live_table "${1-}"
  else
    print_changes
  fi
}

print_changes() {
  local place
  for place in "${WF_PLACES[@]}"; do
    find_news "$place"
    [[ $REPLY != "${WF_SHOWN[$place]-}" ]] || continue
    WF_SHOWN[$place]=$REPLY
    describe_leg "$place"
    if [[ ${WF_ROW[state]} == running ]]; then
      format_row_with '' '' # A line that stays must not show what changes.
    else
      format_row
    fi
    printf '%s\n' "$REPLY"
  done
}

# Sets REPLY to what makes a new line when it changes: the state, the try, and a reason for waiting.
find_news() {
  local place=$1 id=${WF_ID_OF[$1]:-none} reason=''
  if [[ ${WF_STATE_OF[$place]} == @(held|submitting) ]] && read_hold "$place"; then
    reason=$REPLY
  elif [[ ${WF_STATE_OF[$place]} == queued && ${WF_QUEUED_REASON[$id]-None} != @(None|Dependency) ]]; then
    reason=${WF_QUEUED_REASON[$id]}
  fi
  find_shown_state "$place"
  REPLY+=" ${WF_TRY_OF[$place]-1} $reason"
}

# A table that is taller than the terminal cannot be redrawn, so then only the busy legs are shown.
draw_live_table() {
  local is_final=$1 place height columns lines=() busy=() up='' table
  read -r height columns < <(stty size </dev/tty 2>/dev/null)
  ((${height:-0} > 5)) || height=24 columns=80
  for place in "${WF_PLACES[@]}"; do
    describe_leg "$place"
    if [[ $is_final ]]; then
      format_row
    else
      format_row_within "$columns"
    fi
    lines+=("$REPLY")
    [[ ${WF_ROW[state]} != @(running|failure) ]] || busy+=("$REPLY")
  done
  if [[ -z $is_final ]] && ((${#lines[@]} > height - 2)); then
    count_states
    lines=("${busy[@]:0:height-3}" "$REPLY")
  fi

  ((WF_DRAWN_LINES == 0)) || up=$'\r\e['${WF_DRAWN_LINES}A
  printf -v table '\e[K%s\n' "${lines[@]}"
  if [[ $is_final ]]; then
    printf '%s\e[J%s' "$up" "$table"
  else
    # Long lines are cut, not wrapped, so that their number is known.
    printf '%s\e[?7l%s\e[J\e[?7h' "$up" "$table"
  fi
  WF_DRAWN_LINES=${#lines[@]}
}

# Makes room for whatever the driver has to say.
erase_live_table() {
  ((WF_DRAWN_LINES == 0)) || printf '\r\e[%sA\e[J' "$WF_DRAWN_LINES"
  WF_DRAWN_LINES=0
}
