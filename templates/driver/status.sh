# shellcheck shell=bash
# requires: driver/view

show_status() {
  local row
  check_run
  case ${WF_OPTIONS[FORMAT]:-table} in
    tsv)
      list_rows
      for row in "${WF_ROWS[@]}"; do
        describe_leg "$row"
        printf '%s\t%s\t%s\t%s\t%s\n' "${WF_ROW[job]}" "${WF_ROW[leg]}" "${WF_ROW[state]}" \
          "${WF_ROW[id]}" "${WF_ROW[why]}"
      done
      ;;
    table)
      read_result ../result || WF_RESULT=unfinished
      echo "Run $WF_RUN_ID of $WF_WORKFLOW, attempt $WF_ATTEMPT: ${WF_RESULT/skipped/nothing ran}"
      print_table_of_legs
      ;;
    *) wf_die "FORMAT is \`table\` or \`tsv\`, not \`${WF_OPTIONS[FORMAT]}\`" ;;
  esac
}

# A job's Makefile shows that job's logs, and LEG narrows them further.
show_logs() {
  local row chosen=() known=''
  list_rows
  for row in "${WF_ROWS[@]}"; do
    describe_leg "$row"
    ! is_in_folder "$1" || known+=" ${WF_ROW[leg]}"
    ! is_asked_for "$1" || chosen+=("$row")
  done
  ((${#chosen[@]})) || wf_die "run $WF_RUN_ID has no leg \`${WF_OPTIONS[LEG]-}\` here, only:$known"

  if option_is_on FOLLOW && ! run_is_over; then
    follow_logs "$1"
    return
  fi
  for row in "${chosen[@]}"; do
    describe_leg "$row"
    echo "======== ${WF_ROW[title]}: ${WF_ROW[state]}${WF_ROW[why]:+ (${WF_ROW[why]})}"
    ! find_log "${WF_ROW[place]}" || cat "$REPLY"
  done
  check_run
}

# Prints what the logs gain until their legs are done. Legs may appear on the way.
follow_logs() {
  local row size last='' unfinished=1 checked=$SECONDS
  local -A shown=()
  while [[ $unfinished ]]; do
    unfinished=
    list_rows
    for row in "${WF_ROWS[@]}"; do
      describe_leg "$row"
      is_asked_for "$1" || continue
      [[ -e ${WF_ROW[place]}/leg.result ]] || unfinished=1
      find_log "${WF_ROW[place]}" || continue
      size=$(wc -c <"$REPLY")
      ((size > ${shown[$row]:=0})) || continue
      [[ $row == "$last" ]] || echo "======== ${WF_ROW[title]}"
      tail -c "+$((${shown[$row]} + 1))" "$REPLY" | head -c "$((size - ${shown[$row]}))"
      shown[$row]=$size last=$row
    done
    [[ -z $unfinished ]] || pause 0.5
    if ((SECONDS - checked > 10)); then
      check_run
      checked=$SECONDS
    fi
  done
}
