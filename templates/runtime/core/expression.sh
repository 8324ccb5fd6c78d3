# shellcheck shell=bash
# requires: runtime/core/shell runtime/core/context
# if-present: runtime/evaluator

# Answers with an expression's `text`, or for a `test` with true or false. Else it logs an error and
# fails. A script has the evaluator only if one of its expressions gets as far as that.
wf_evaluate() {
  local mode=$1 expression=$2
  case ${expression,,} in
    'success()') wf_answer_whether wf_status_is success ;;
    # rest-only-for: expressions
    true | 'always()') wf_answer true boolean 0 ;;
    false) wf_answer false boolean 0 ;;
    'failure()') wf_answer_whether wf_status_is failure ;;
    'cancelled()') wf_answer_whether wf_status_is cancelled ;;
    '!cancelled()') wf_answer_whether test "$WF_STATUS" != cancelled ;;
    *)
      if wf_is_in_table "$expression"; then
        wf_evaluate_path "$mode" "$expression"
      elif [[ ${WF_EVALUATOR-} ]]; then
        wf_ask_evaluator "$mode" "$expression"
      else
        wf_die "this script has no evaluator for: $expression"
      fi
      ;;
  esac
}

wf_answer_whether() {
  if "$@"; then
    wf_answer true boolean 0
  else
    wf_answer false boolean 0
  fi
}

wf_evaluate_path() {
  local mode=$1 path=$2
  wf_get "$path"
  # GitHub prints 15 digits, and 0 for -0. Short whole numbers are right as they are.
  if [[ $WF_TYPE == number && $REPLY == *[0-9]* && ! $REPLY =~ ^(0|-?[1-9][0-9]{0,14})$ ]]; then
    REPLY=$(LC_ALL=C awk -v number="$REPLY" 'BEGIN { printf "%.15G", number + 0 ? number : 0 }')
  fi
  if [[ $mode == test ]]; then
    case $WF_TYPE:$REPLY in
      null: | string: | boolean:false | number:0 | number:NaN) REPLY=false ;;
      *) REPLY=true ;;
    esac
  fi
}

# Splits a template into WF_PIECES: text, expression, text, ..., text.
wf_split() {
  local rest=$1 text expression="^ *(([^'} ]|'[^']*'| +[^'} ]| +'[^']*')*) *\}\}"
  WF_PIECES=()
  while [[ $rest == *'${{'* ]]; do
    text=${rest%%'${{'*}
    [[ ${rest:${#text}+3} =~ $expression ]] || break
    WF_PIECES+=("$text" "${BASH_REMATCH[1]}")
    rest=${rest:${#text}+3+${#BASH_REMATCH[0]}}
  done
  WF_PIECES+=("$rest")
}

# Answers with a template's text. A lone expression keeps its type, and without any it is `text`.
wf_text() {
  local template=$1
  if [[ $template != *'${{'* ]]; then
    wf_answer "$template" text 0
  # only-for: expressions
  else
    wf_split "$template"
    wf_join_pieces "${WF_PIECES[@]}"
  fi
}

# One pass, so that a value is never read as an expression.
wf_join_pieces() {
  local pieces=("$@") text=$1 type=string taint=0 i
  for ((i = 1; i < ${#pieces[@]}; i += 2)); do
    wf_evaluate text "${pieces[i]}" || return
    text+=$REPLY${pieces[i + 1]}
    taint=$((taint | WF_TAINT))
  done
  if [[ ${#pieces[@]} == 3 && -z ${pieces[0]}${pieces[2]} ]]; then
    type=$WF_TYPE
  fi
  wf_answer "$text" "$type" "$taint"
}
