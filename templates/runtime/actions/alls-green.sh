# shellcheck shell=bash
# requires: runtime/uses runtime/evaluator

# re-actors/alls-green.
wf_action_alls_green() {
  local id may_fail may_skip result=success
  wf_in allowed-failures
  may_fail=" ${REPLY//[^A-Za-z0-9_-]/ } "
  wf_in allowed-skips
  may_skip=" ${REPLY//[^A-Za-z0-9_-]/ } "
  wf_in jobs
  wf_new_context jobs
  wf_set - jobs "$REPLY" 0 json
  wf_ask_evaluator entries jobs
  [[ -n $REPLY ]] || wf_die "\`jobs\` lists no job; it should be toJSON(needs)"

  while read -r _ id && read -r _; do
    wf_ask_evaluator text "jobs['$id'].result"
    wf_say "$id: $REPLY"
    if [[ $may_skip == *" $id "* ]]; then
      [[ $REPLY == success || $REPLY == skipped ]] || result=failure
    else
      [[ $REPLY == success || $may_fail == *" $id "* ]] || result=failure
    fi
  done <<<"$REPLY"

  wf_out result "$result"
  if [[ $result == failure ]]; then
    wf_out success false
    wf_out failure true
    wf_die 'a required job did not succeed'
  fi
  wf_out success true
  wf_out failure false
}
