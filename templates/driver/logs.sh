# shellcheck shell=bash
# requires: driver/view driver/settle

declare -A WF_BYTES_SHOWN=()
WF_LOG_SHOWN_LAST=

# A job's Makefile shows that job's logs, and LEG narrows them further.
show_logs() {
  local folder=$1 place
  read_states
  list_asked_legs "$folder"

  if option_is_on FOLLOW && ! run_is_over; then
    follow_logs "$folder"
    return
  fi
  for place in "${WF_ASKED_PLACES[@]}"; do
    print_logs "$place"
  done
  check_run
}

print_logs() {
  local place=$1 log count=0
  describe_leg "$place"
  echo "======== ${WF_ROW[title]}: ${WF_ROW[state]}${WF_ROW[why]:+ (${WF_ROW[why]})}"
  list_logs "$place"
  for log in "${WF_LOGS[@]}"; do
    ((${#WF_LOGS[@]} == 1)) || echo "-------- try $((++count))"
    cat "$log"
  done
}

# Prints what the logs gain until their legs are done. Legs may appear on the way.
follow_logs() {
  local folder=$1 place log unfinished=1 checked=$((SECONDS - 11))
  while [[ $unfinished ]]; do
    unfinished=
    for place in "${WF_PLACES[@]}"; do
      name_leg "$place"
      is_asked_for "$folder" || continue
      [[ ${WF_STATE_OF[$place]} == 'done' ]] || unfinished=1
      list_logs "$place"
      for log in "${WF_LOGS[@]}"; do
        print_what_is_new "$log"
      done
    done

    [[ -z $unfinished ]] || pause 0.5
    if ((SECONDS - checked > 10)); then
      check_run
      checked=$SECONDS
    else
      settle
    fi
  done
}

print_what_is_new() {
  local log=$1 shown=${WF_BYTES_SHOWN[$1]-0} size
  size=$(wc -c <"$log")
  ((size > shown)) || return 0
  [[ $log == "$WF_LOG_SHOWN_LAST" ]] || echo "======== ${WF_ROW[title]}"
  tail -c "+$((shown + 1))" "$log" | head -c "$((size - shown))"
  WF_BYTES_SHOWN[$log]=$size WF_LOG_SHOWN_LAST=$log
}
