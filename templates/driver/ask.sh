# shellcheck shell=bash
# requires: runtime/evaluator runtime/call driver/labels
# embed: WF_MATRIX_PROGRAM driver/matrix.awk

# A job's condition and strategy exist once, in the `about` of its script.
declare -A WF_ANSWER=()
WF_NOT_ALONE=
WF_THAWED=

# ask PLACE LEG_SPEC QUESTION [ARGUMENT]...: evaluates `about` in a subshell, calls the function
# QUESTION there, and takes over its WF_ANSWER. On failure WF_ANSWER[error] says why.
ask() {
  local answer
  thaw_context
  answer=$(print_answer "$@" 2>/dev/null)
  WF_ANSWER=([error]="cannot read ${WF_LEG_FILES[$2]}")
  eval "$answer"
  [[ -z ${WF_ANSWER[error]} ]]
}

print_answer() {
  WF_ANSWER=()
  WF_PLACE=$1 WF_SCOPE=$WF_TRY/jobs WF_LEG=$WF_TRY/jobs/$1 WF_QUESTION=$3 WF_LAST_ERROR=''
  load_about "$2"
  about
  [[ $WF_LAST_ERROR ]] || "${@:3}"
  WF_ANSWER[error]=$WF_LAST_ERROR
  print_table WF_ANSWER
}

# No decision may read a secret, so the driver never loads them.
thaw_context() {
  [[ -z $WF_THAWED ]] || return 0
  WF_THAWED=1
  # shellcheck source=/dev/null
  source "$WF_RUN/context"
  wf_set github run_attempt "$WF_ATTEMPT"
}

load_about() {
  local file=$WF_RUN/scripts/$WF_WORKFLOW/${WF_LEG_FILES[$1]} line text=''
  if is_call "${1%/*}"; then
    text=$(<"$file")
  else
    while IFS= read -r line && text+=$line$'\n' && [[ $line != '}' ]]; do :; done <"$file"
  fi
  eval "$text"
  WF_CLAUSES=() WF_GROUPS=() WF_LATE_FLAGS=() WF_LATE_LABELS=() WF_OUTPUTS=()
  declare -gA WF_LABELS=()
  WF_MATRIX='' WF_FAIL_FAST=true WF_MAX_PARALLEL=''
  # What a job asks before its needs are done cannot depend on the inputs of a call.
  [[ $WF_QUESTION != answer_early_strategy ]] || WF_NOT_ALONE=early
}

# A calling job's file has replaced the table's `job`, which takes arguments, by its own.
enter_call() { job "${WF_PLACE##*/}"; }

wf_if() {
  [[ $1 != --guard || -z $WF_FORCE ]] || set -- true
  WF_CLAUSES+=("${*: -1}")
}

wf_matrix() { WF_MATRIX=$1; }
wf_fail_fast() { WF_FAIL_FAST=$1; }
wf_max_parallel() { WF_MAX_PARALLEL=$1; }
wf_sbatch() { WF_LATE_FLAGS+=("$1"); }
wf_runs_on() { WF_LATE_LABELS+=("$1"); }
wf_label() { WF_LABELS[${1,,}]=$(printf '%s\n' "${@:2}"); }
wf_left_out_label() { WF_LABELS[${1,,}]=--left-out=$2; }
wf_output() { WF_OUTPUTS+=("$1" "$2"); }
wf_needs_a_run() { :; }
wf_fail_job() { WF_LAST_ERROR=$1${WF_LAST_ERROR:+: $WF_LAST_ERROR}; }

# A called workflow's group reads its own inputs, so each group is evaluated where it stands.
wf_concurrency() {
  [[ $WF_QUESTION == answer_leg ]] || return 0
  wf_text "$1" && WF_GROUPS+=("$REPLY")
  wf_text "${2-false}" && WF_GROUPS+=("$REPLY")
}

# answer_condition STATUS WHY_NOT_SUCCESS: gives `skip` a reason, or else `legs` if they are late.
answer_condition() {
  local clause
  WF_STATUS=$1
  ((${#WF_CLAUSES[@]})) || WF_CLAUSES=('success()')
  for clause in "${WF_CLAUSES[@]}"; do
    wf_evaluate test "$clause" || return
    [[ $REPLY == false ]] || continue
    if [[ ${clause,,} == 'success()' ]]; then
      WF_ANSWER[skip]=$2
    elif [[ $clause == false ]]; then
      WF_ANSWER[skip]='its `if` is always false, as written or with the inputs that it is called with'
    else
      wf_ask_evaluator explain "$clause"
      WF_ANSWER[skip]="\`$clause\` is false${REPLY:+: $REPLY}"
    fi
    return
  done

  [[ $WF_MATRIX ]] || return 0
  answer_strategy || return
  wf_text "$WF_MATRIX" || return
  wf_new_context matrix
  wf_set - matrix "$REPLY" "$WF_TAINT" json
  WF_ANSWER[taint]=$WF_TAINT
  WF_EVALUATOR+=$WF_MATRIX_PROGRAM
  if ! wf_ask_evaluator matrix matrix; then
    WF_LAST_ERROR="the matrix is not valid: ${WF_LAST_ERROR#*\`: }"
  fi
  WF_ANSWER[legs]=$REPLY
}

answer_early_strategy() {
  WF_FAIL_FAST=true
  answer_strategy
}

answer_strategy() {
  wf_text "$WF_FAIL_FAST" && WF_ANSWER[fail-fast]=${REPLY:-true} || return
  wf_text "$WF_MAX_PARALLEL" && WF_ANSWER[max-parallel]=${REPLY:-0} || return
  if [[ ${WF_ANSWER[fail-fast]} != true && ${WF_ANSWER[fail-fast]} != false ]]; then
    wf_error "fail-fast must be true or false, not '${WF_ANSWER[fail-fast]}'"
  elif [[ $REPLY == *[^0-9]* ]]; then
    wf_error "max-parallel must be a whole number, not '$REPLY'"
  fi
  [[ -z $WF_LAST_ERROR ]]
}

# Gives a leg's concurrency `groups` and its late sbatch `flags`, one per line.
answer_leg() {
  local template flag_lines=''
  [[ ${1-} != call ]] || enter_call
  for template in "${WF_LATE_LABELS[@]}"; do
    flags_of_labels "$template" || return
    flag_lines+=$REPLY
  done
  for template in "${WF_LATE_FLAGS[@]}"; do
    late_flag "$template" || return
    flag_lines+=$REPLY$'\n'
  done
  WF_ANSWER[flags]=$flag_lines
  WF_ANSWER[groups]=${WF_GROUPS[*]@Q}
}

flags_of_labels() {
  local label flag_lines='' labels
  wf_text "$1" || return
  labels=("$REPLY")
  if [[ $WF_TYPE == array || $WF_TYPE == object ]]; then
    wf_split "$1"
    wf_ask_evaluator value "${WF_PIECES[1]}"
    REPLY=${REPLY//'"group":'/} REPLY=${REPLY//'"labels":'/}
    IFS=, read -ra labels <<<"${REPLY//[]\[\{\}\"]/}"
  fi
  if [[ ${labels[*]} != *[^\ ]* ]]; then
    wf_error "a label of \`runs-on\` is empty: $1"
    return 1
  fi
  for label in "${labels[@]}"; do
    classify_label "$label"
    if [[ $label && ${WF_LABELS[${label,,}]+known} ]]; then
      flag_lines+=${WF_LABELS[${label,,}]}$'\n'
    elif [[ $REPLY == other-system ]]; then
      flag_lines+=$'--left-out=it runs on Windows or macOS\n'
    elif [[ $REPLY == accelerator ]]; then
      wf_error "the label \`$label\` was not known at build time; give it a [labels.\"$label\"] table in wf2slurm.toml"
      return 1
    fi
  done
  REPLY=$flag_lines
}

# Only digits reach the arithmetic, whatever the expressions in it gave.
late_flag() {
  local sum='^(.*)\$\(\(([-0-9+*/%()<>?: ]+)\)\)$' total
  wf_text "$1" || return
  if [[ $1 == *'$(('* ]]; then
    [[ $REPLY =~ $sum ]] && total=$( (echo $((BASH_REMATCH[2]))) ) && REPLY=${BASH_REMATCH[1]}$total
  fi
  [[ $REPLY != *[=:] && $REPLY != *[[:cntrl:]]* && $REPLY != *'$(('* ]] && return
  wf_error "the job's size is not valid: $REPLY"
  return 1
}

# answer_outputs PLACE ID...: writes the outputs of a called workflow from those of its jobs.
answer_outputs() {
  local id i
  enter_call
  for id in "${@:2}"; do
    wf_load_job "jobs.$id" "$WF_TRY/jobs/$1/$id"
  done
  for ((i = 0; i < ${#WF_OUTPUTS[@]}; i += 2)); do
    wf_text "${WF_OUTPUTS[i + 1]}" || return
    [[ -z $REPLY ]] || printf '%s %s\n%s\0' "$WF_TAINT" "${WF_OUTPUTS[i]}" "$REPLY"
  done >"$1/leg.outputs.$HOSTNAME.$BASHPID"
  mv "$1/leg.outputs.$HOSTNAME.$BASHPID" "$1/leg.outputs"
}
