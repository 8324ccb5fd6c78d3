# shellcheck shell=bash
# requires: runtime/core/about runtime/terms runtime/evaluator runtime/call store/leg store/run store/jobs
# requires: driver/tree driver/labels driver/table driver/workflow
# embed: WF_MATRIX_PROGRAM driver/matrix.awk

# A job's condition and strategy exist once, in the `about` of its script. This asks that.
declare -A WF_ANSWER=()
WF_CALL_OUTPUTS=() # name, template, ...
WF_UNSEEN_LABELS=()
WF_THAWED_ATTEMPT=

# ask PLACE QUESTION [ARGUMENT]...: calls `about` and then the function QUESTION in a subshell, and
# takes over the WF_ANSWER that they leave. On failure WF_ANSWER[error] says why.
ask() {
  local place=$1 key value
  thaw_context
  WF_ANSWER=([error]="cannot read ${WF_LEG_FILES[${WF_SPEC_OF[$place]}]}")
  while IFS= read -rd '' key && IFS= read -rd '' value; do
    WF_ANSWER[$key]=$value
  done < <(print_answer "$@" 2>/dev/null)
  [[ -z ${WF_ANSWER[error]} ]]
}

# No decision may read a secret, so the driver never loads them.
thaw_context() {
  [[ $WF_THAWED_ATTEMPT != "$WF_ATTEMPT" ]] || return 0
  WF_THAWED_ATTEMPT=$WF_ATTEMPT
  wf_thaw_context
}

print_answer() {
  local place=$1 key
  shift
  trap '' INT TERM HUP # A signal that is meant for a follower must not fail the job.
  WF_ANSWER=()
  wf_note_error ''
  wf_open_try "$place" 1
  load_about "$place"
  about
  [[ $WF_LAST_ERROR ]] || "$@"
  WF_ANSWER[error]=$WF_LAST_ERROR
  for key in "${!WF_ANSWER[@]}"; do
    printf '%s\0' "$key" "${WF_ANSWER[$key]}"
  done
}

# Of a script this reads only the first function. A calling job's file has only `about` and `call`.
load_about() {
  local place=$1 file line text=''
  find_script "${WF_SPEC_OF[$place]}"
  file=$REPLY
  if is_call "$place"; then
    # shellcheck source=/dev/null
    source "$file"
    return
  fi
  while IFS= read -r line; do
    text+=$line$'\n'
    [[ $line != '}' ]] || break
  done <"$file"
  eval "$text"
}

wf_call_output() { WF_CALL_OUTPUTS+=("$1" "$2"); }

# Answers with why to `skip` the job, or else with its strategy. The status is that of its
# ancestors, and comes with why it is not `success`.
answer_condition() {
  local status=$1 why_not_success=$2 index clause direct_needs=${WF_VERSION[needs]}
  wf_set_status "$status"
  if ((${#WF_NEEDS_OF_IF[@]})); then
    wf_new_context needs
    wf_needs "${WF_NEEDS_OF_IF[@]}"
  fi
  ((${#WF_CLAUSES[@]})) || wf_if 'success()'
  for index in "${!WF_CLAUSES[@]}"; do
    clause=${WF_CLAUSES[index]}
    [[ -z ${WF_GUARDS[index]} || -z ${WF_MANIFEST[force]} ]] || continue
    wf_evaluate test "$clause" || return
    if [[ $REPLY == false ]]; then
      explain_false_clause "$clause" "$why_not_success"
      WF_ANSWER[skip]=$REPLY
      return
    fi
  done
  wf_use_version needs "$direct_needs"
  answer_strategy && answer_matrix
}

explain_false_clause() {
  local clause=$1 why_not_success=$2
  if [[ ${clause,,} == 'success()' ]]; then
    REPLY=$why_not_success
  elif [[ $clause == false ]]; then
    REPLY='its `if` is always false, as written or with the inputs that it is called with'
  else
    wf_ask_evaluator explain "$clause"
    REPLY="\`$clause\` is false${REPLY:+: $REPLY}"
  fi
}

answer_strategy() {
  local fail_fast max_parallel
  wf_text "$WF_FAIL_FAST" && fail_fast=${REPLY:-true} || return
  wf_text "$WF_MAX_PARALLEL" && max_parallel=${REPLY:-0} || return
  if [[ $fail_fast != true && $fail_fast != false ]]; then
    wf_error "fail-fast must be true or false, not '$fail_fast'"
    return 1
  elif [[ $max_parallel == *[^0-9]* ]]; then
    wf_error "max-parallel must be a whole number, not '$max_parallel'"
    return 1
  fi
  WF_ANSWER[fail-fast]=$fail_fast WF_ANSWER[max-parallel]=$((10#$max_parallel))
}

# Answers with the `legs` of a late matrix, a line `NAME<tab>JSON` for each, and their `taint`.
answer_matrix() {
  [[ $WF_MATRIX ]] || return 0
  wf_text "$WF_MATRIX" || return
  WF_ANSWER[taint]=$WF_TAINT
  wf_new_context matrix
  wf_set - matrix "$REPLY" "$WF_TAINT" json
  wf_extend_evaluator "$WF_MATRIX_PROGRAM"
  if ! wf_ask_evaluator matrix matrix; then
    wf_error "the matrix is not valid: ${WF_LAST_ERROR#*\`: }"
  fi
  WF_ANSWER[legs]=$REPLY
}

# Answers with a late leg's concurrency groups, as `group-N` and `cancels-N`, and with its sbatch
# `flags`, one a line. A label may also leave it out, and then `left-out` says why, or
# bring a `warning`.
answer_terms() {
  local template
  WF_ANSWER[flags]='' WF_ANSWER[groups]=0
  answer_groups || return
  if is_call "$WF_PLACE"; then
    # The called workflow's own group reads the inputs that it is given.
    call && answer_groups || return
  fi
  for template in "${WF_LATE_LABELS[@]}"; do
    answer_labels "$template" || return
  done
  for template in "${WF_LATE_FLAGS[@]}"; do
    answer_flag "$template" || return
  done
  answer_unseen_labels
}

answer_groups() {
  local index
  for ((index = WF_ANSWER[groups]; 2 * index < ${#WF_GROUPS[@]}; index++)); do
    wf_text "${WF_GROUPS[2 * index]}" && WF_ANSWER[group-$index]=$REPLY || return
    wf_text "${WF_GROUPS[2 * index + 1]}" && WF_ANSWER[cancels-$index]=$REPLY || return
  done
  WF_ANSWER[groups]=$index
}

answer_labels() {
  local template=$1 label labels
  wf_text "$template" || return
  labels=("$REPLY")
  if [[ $WF_TYPE == array || $WF_TYPE == object ]]; then
    wf_split "$template"
    wf_ask_evaluator value "${WF_PIECES[1]}"
    REPLY=${REPLY//'"group":'/} REPLY=${REPLY//'"labels":'/}
    IFS=, read -ra labels <<<"${REPLY//[]\[\{\}\"]/}"
  fi
  if [[ ${labels[*]} != *[^\ ]* ]]; then
    wf_error "a label of \`runs-on\` is empty: $template"
    return 1
  fi
  for label in "${labels[@]}"; do
    [[ -z $label ]] || answer_label "$label" || return
  done
}

answer_label() {
  local label=$1
  if [[ ${WF_LABEL_FLAGS[${label,,}]+known} ]]; then
    WF_ANSWER[flags]+=${WF_LABEL_FLAGS[${label,,}]}$'\n'
    return 0
  elif [[ ${WF_LEFT_OUT_LABELS[${label,,}]-} ]]; then
    WF_ANSWER[left-out]=${WF_LEFT_OUT_LABELS[${label,,}]}
    return 0
  fi
  WF_UNSEEN_LABELS+=("$label")
}

answer_unseen_labels() {
  local label class size gres template
  for label in "${WF_UNSEEN_LABELS[@]}"; do
    if ask_label processor "$label" && [[ ${WF_ANSWER[flags]} != *--constraint=* ]] &&
      ! has_trait "${WF_SPEC_OF[$WF_PLACE]}" chooses-nodes; then
      warn_of_label "$label" "is for $REPLY processors, but the job may get any node; set \`constraint\`"
    fi
  done
  choose_label "${WF_UNSEEN_LABELS[@]}" || return 0
  read -r class size gres label <<<"$REPLY"
  if [[ $class == other-system ]]; then
    WF_ANSWER[left-out]='it runs on Windows or macOS'
    return 0
  fi
  # Only a count adds to what another label has said of accelerators.
  [[ $class == counted || ${WF_ANSWER[flags]} != *--@(gres|gpus)* ]] || return 0

  case $class:${WF_LEG_GPUS[${WF_SPEC_OF[$WF_PLACE]}]} in
    unknown:0) warn_of_label "$label" 'is unknown, so the job gets no GPU or other accelerator; set `gpus`' ;;
    uncounted:0 | guessed:*) warn_of_label "$label" 'does not say how many GPUs, so that is a guess; set `gpus`' ;;
  esac
  wf_set runner size "$size"
  while IFS= read -r template; do
    [[ -z $template ]] || answer_flag "${template/KIND:/$gres:}" || return
  done <<<"${WF_OTHER_LABEL_FLAGS[${class/guessed/counted}]-}"
}

warn_of_label() {
  local label=$1 problem=$2
  WF_ANSWER[warning]+="${WF_ANSWER[warning]:+; }the label \`$label\` $problem under [labels.\"$label\"] in $WF_CONFIG"
}

# Only digits reach the arithmetic, whatever the expressions in it gave.
answer_flag() {
  local template=$1 sum='^(.*)\$\(\(([-0-9+*/%()<>?: ]+)\)\)$' flag total
  wf_text "$template" || return
  flag=$REPLY
  if [[ $template == *'$(('* && $flag =~ $sum ]] && total=$( (echo $((BASH_REMATCH[2]))) ); then
    flag=${BASH_REMATCH[1]}$total
  fi
  if [[ $flag == *[=:] || $flag == *[[:cntrl:]]* || $flag == *'$(('* ]]; then
    wf_error "the job's size is not valid: $flag"
    return 1
  fi
  WF_ANSWER[flags]+=$flag$'\n'
}

# Stores the outputs of a called workflow, which it makes from those of its jobs.
answer_outputs() {
  local job index outputs=()
  call
  for job in ${WF_JOBS_IN[$WF_PLACE]}; do
    wf_load_job "jobs.${job##*/}" "$job"
  done
  for ((index = 0; index < ${#WF_CALL_OUTPUTS[@]}; index += 2)); do
    wf_text "${WF_CALL_OUTPUTS[index + 1]}" || return
    [[ -z $REPLY ]] || outputs+=("${WF_CALL_OUTPUTS[index]}" "$REPLY" "$WF_TAINT")
  done
  store_call_outputs "$WF_PLACE" "${outputs[@]}"
}
