# shellcheck shell=bash
# requires: driver/view store/run

show_status() {
  local format=${WF_OPTIONS[FORMAT]:-table} place result=unfinished
  case $format in
    tsv)
      for place in "${WF_PLACES[@]}"; do
        describe_leg "$place"
        printf '%s\t%s\t%s\t%s\t%s\n' \
          "${WF_ROW[job]}" "${WF_ROW[leg]}" "${WF_ROW[state]}" "${WF_ROW[id]}" "${WF_ROW[why]}"
      done
      ;;
    table)
      if [[ $WF_RUN_STATE == over ]] && read_run_result; then
        result=${WF_RESULT[state]/skipped/nothing ran}
      fi
      describe_result "$result"
      echo "Run ${WF_MANIFEST[id]} of ${WF_MANIFEST[workflow]}, attempt $WF_ATTEMPT: $REPLY"
      print_origin
      print_table_of_legs
      ;;
    *) wf_die "FORMAT is \`table\` or \`tsv\`, not \`$format\`" ;;
  esac
}

print_origin() {
  local base=${WF_MANIFEST[snapshot-of]} commit=${WF_MANIFEST[commit]:0:7}
  [[ -z $base ]] || commit="${base:0:7} with uncommitted changes"
  local origin="${WF_MANIFEST[head-ref]:-${WF_MANIFEST[ref]}}, ${WF_MANIFEST[event]}, started by ${WF_MANIFEST[actor]}"
  echo "Commit $commit on ${origin//[[:cntrl:]]/ }"
}
