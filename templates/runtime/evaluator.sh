# shellcheck shell=bash
# embed: WF_EVALUATOR runtime/expr/value.awk runtime/expr/json.awk runtime/expr/parse.awk runtime/expr/evaluate.awk runtime/expr/functions.awk runtime/expr/main.awk

# wf_ask_evaluator MODE EXPRESSION: sets REPLY, WF_TYPE and WF_TAINT, or logs an error and fails.
wf_ask_evaluator() {
  local answer status hashes=() patterns
  while true; do
    # The dot keeps the answer's last newlines.
    answer=$(wf_records_for "$1" "$2" "${hashes[@]}" | LC_ALL=C awk "$WF_EVALUATOR" && echo .)
    status=$?
    ((status == 3)) || break
    mapfile -t patterns <<<"$answer"
    wf_hash_files "${patterns[@]}" || return
    hashes+=("$REPLY")
  done
  if ((status != 0)); then
    wf_error "cannot evaluate \`$2\`: $answer"
    return 1
  fi
  local head=${answer%%$'\n'*}
  WF_TYPE=${head% *} WF_TAINT=${head#* }
  REPLY=${answer:${#head}+1:-2}
}

# Prints only the contexts that the expression may read, then the expression.
wf_records_for() {
  local mode=$1 expression=$2 root name i payload='github([^.]|$|\.event([^_]|$)|\.\*)'
  shift 2
  for root in github vars secrets inputs needs jobs matrix strategy steps runner job; do
    [[ ${expression,,} == *$root* ]] || continue
    printf 'json 2 0 - %s\n{}\n%s' "$root" "${WF_RECORDS[${WF_VERSION[$root]-}$root]-}"
  done
  if [[ ${expression,,} =~ $payload ]]; then
    printf %s "${WF_RECORDS[event]-}"
  fi
  if [[ ${expression,,} == *env* ]]; then
    wf_record json 0 - env '{}'
    for name in "${!WF_ENV[@]}"; do
      wf_record string "${WF_ENV_TAINTS[$name]}" env "$name" "${WF_ENV[$name]}"
    done
    for ((i = 0; i < ${#WF_STEP_ENV[@]}; i += 3)); do
      wf_record string "${WF_STEP_ENV[i + 2]}" env "${WF_STEP_ENV[@]:i:2}"
    done
  fi

  for name in success failure cancelled; do
    if wf_status_is "$name"; then
      wf_record json 0 function "$name" true
    else
      wf_record json 0 function "$name" false
    fi
  done
  for ((i = 1; i <= $#; i++)); do
    wf_record string 0 function "hashFiles$i" "${!i}"
  done
  wf_record "$mode" 0 - - "$expression"
}

wf_record() { printf '%s %s %s %s %s\n%s\n' "$1" "${#5}" "$2" "$3" "$4" "$5"; }
