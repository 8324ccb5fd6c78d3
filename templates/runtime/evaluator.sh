# shellcheck shell=bash
# requires: runtime/core/expression
# if-present: runtime/hash-files
# embed: WF_EVALUATOR runtime/expr/value.awk runtime/expr/json.awk runtime/expr/parse.awk runtime/expr/evaluate.awk runtime/expr/functions.awk runtime/expr/main.awk

# Answers as wf_evaluate does, or logs an error and fails. main.awk lists the modes.
wf_ask_evaluator() {
  local mode=$1 expression=$2 answer status hashes=() patterns
  while true; do
    # The dot keeps the answer's last newlines.
    answer=$(wf_print_question "$mode" "$expression" "${hashes[@]}" | LC_ALL=C awk "$WF_EVALUATOR" && echo .)
    status=$?
    ((status == 3)) || break
    # It asks for one hashFiles at a time.
    mapfile -t patterns <<<"$answer"
    wf_hash_files "${patterns[@]}" || return
    hashes+=("$REPLY")
  done
  if ((status != 0)); then
    wf_error "cannot evaluate \`$expression\`: $answer"
    return 1
  fi
  local head=${answer%%$'\n'*}
  wf_answer "${answer:${#head}+1:-2}" "${head% *}" "${head#* }"
}

# Adds awk that answers in a further mode.
wf_extend_evaluator() { WF_EVALUATOR+=$1; }

wf_print_question() {
  local mode=$1 expression=$2 hashes=("${@:3}") name i
  wf_print_what_is_read "$expression"
  for name in success failure cancelled; do
    wf_answer_whether wf_status_is "$name"
    wf_record json 0 function "$name" "$REPLY"
  done
  for i in "${!hashes[@]}"; do
    wf_record string 0 function "hashFiles$((i + 1))" "${hashes[i]}"
  done
  wf_record "$mode" 0 - - "$expression"
}

# A path in the table goes alone, or a job's cost would grow with the square of its steps. Any
# other mention of a context brings all of it.
wf_print_what_is_read() {
  local expression=$1 word root printed=' '
  for word in ${expression//[^A-Za-z0-9_.-]/ }; do
    root=${word%%.*}
    root=${root,,}
    if wf_is_in_table "$word"; then
      wf_print_path "$word"
    elif [[ $printed != *" $root "* ]]; then
      printed+="$root "
      wf_print_context "$root"
    fi
  done
}

wf_print_path() {
  local parent=${1%.*} key=${1##*.}
  wf_get "$parent.$key"
  case $WF_TYPE in
    string) wf_record string "$WF_TAINT" "${parent,,}" "$key" "$REPLY" ;;
    boolean | number) wf_record json "$WF_TAINT" "${parent,,}" "$key" "$REPLY" ;;
  esac
}

wf_print_context() {
  local root=$1 name i
  case $root in
    github | vars | secrets | inputs | needs | jobs | matrix | strategy | steps | runner | job)
      wf_record json 0 - "$root" '{}'
      printf %s "${WF_RECORDS[${WF_VERSION[$root]-}$root]-}"
      ;;&
    github) printf %s "${WF_RECORDS[event]-}" ;;
    env)
      wf_record json 0 - env '{}'
      for name in "${!WF_ENV[@]}"; do
        wf_record string "${WF_ENV_TAINTS[$name]}" env "$name" "${WF_ENV[$name]}"
      done
      for ((i = 0; i < ${#WF_STEP_ENV[@]}; i += 3)); do
        wf_record string "${WF_STEP_ENV[i + 2]}" env "${WF_STEP_ENV[i]}" "${WF_STEP_ENV[i + 1]}"
      done
      ;;
  esac
}

wf_record() {
  local kind=$1 taint=$2 parent=$3 key=$4 value=$5
  printf '%s %s %s %s %s\n%s\n' "$kind" "${#value}" "$taint" "$parent" "$key" "$value"
}
