# shellcheck shell=bash

# Pastes the expressions of WF_STEP_TEXT. A tainted value goes through a variable that is quoted
# for its place, so that the shell never reads it as code.
wf_paste_script() {
  local pieces places i
  wf_split "$WF_STEP_TEXT"
  pieces=("${WF_PIECES[@]}")
  read -ra places <<<"${WF_STEP[quoting]}"
  WF_STEP_TEXT=${pieces[0]}
  WF_LITERALS=()

  for ((i = 1; i < ${#pieces[@]}; i += 2)); do
    wf_evaluate text "${pieces[i]}" || return
    if ((WF_TAINT)) || wf_holds_given_secret "$REPLY"; then
      WF_STEP_TAINT=1
      wf_guard_value "${places[i / 2]:-plain}" "${pieces[i]}" "$REPLY" || return
    fi
    WF_STEP_TEXT+=$REPLY${pieces[i + 1]}
  done
  ((${#WF_LITERALS[@]} == 0)) || wf_fill_here_documents
}

wf_holds_given_secret() {
  local secret
  for secret in "${WF_SECRETS[@]}"; do
    [[ -z $secret || $1 != *"$secret"* ]] || return 0
  done
  return 1
}

# wf_guard_value PLACE EXPRESSION VALUE: sets REPLY to what stands for the value in the script.
wf_guard_value() {
  local variable=WF_VALUE_${#WF_STEP_ENV[@]} is_plain=''
  ! wf_is_plain "$3" || is_plain=1
  if [[ $1 == bare && ${2,,} == 'tojson('* && $3 == \"*\" ]]; then
    wf_guard_json_string "$variable" "$3"
    return
  fi
  case $1 in
    bare | double | heredoc) REPLY="\${$variable}" ;;
    single) REPLY="'\"\${$variable}\"'" ;;
    ansi) REPLY="'\"\${$variable}\"\$'" ;;
    comment) REPLY= ;;
    *)
      REPLY=$WF_TOKEN-${#WF_LITERALS[@]}-
      WF_LITERALS+=("$3")
      [[ $1 == literal || ($is_plain && ($1 != number || ${3#-} != *[^0-9]*)) ]] && return
      wf_error "\`$2\` is a secret or text that outsiders can write, and in this place it could run \
as code; pass it in through \`env\`"
      return 1
      ;;
  esac

  if [[ $is_plain && $1 != comment && $1 != heredoc ]] && ! wf_holds_secret "$3"; then
    REPLY=$3
    return 0
  fi
  WF_STEP_ENV+=("$variable" "$3" 1)
  if [[ $1 == bare && $3 == *[\"\'\\\$\`\;\|\&\<\>]* || $1 == double && $3 == *[\$\`]* ]]; then
    wf_warn "\`$2\` comes from a secret or from outsiders' text, so it is passed as text: unlike on \
GitHub, the shell syntax in it has no effect"
  fi
}

# A bare toJSON of a string is a way to quote it, and the shell would take those quotes off.
wf_guard_json_string() {
  local text=${2:1:-1}
  text=${text//\\\\/$'\1'}
  text=${text//'\"'/\"}
  WF_STEP_ENV+=("$1" "${text//$'\1'/\\}" 1)
  REPLY="\"\${$1}\""
}

# Where no variable can stand, as in a quoted here-document, values are pasted. If one has a line
# that could end a here-document, the document gets another marker first.
wf_fill_here_documents() {
  local rest=$WF_STEP_TEXT opener="<<-?[[:blank:]]*[\\'\"]?([^[:space:]'\";|&<>()]+)" marker before
  while [[ $rest =~ $opener ]]; do
    marker=${BASH_REMATCH[1]}
    rest=${rest#*"${BASH_REMATCH[0]}"}
    wf_count_lines "$WF_STEP_TEXT" "$marker"
    before=$REPLY
    wf_with_literals
    wf_count_lines "$REPLY" "$marker"
    ((REPLY == before)) || wf_rename_marker "$marker"
  done
  wf_with_literals
  WF_STEP_TEXT=$REPLY
}

wf_with_literals() {
  local i
  REPLY=$WF_STEP_TEXT
  for i in "${!WF_LITERALS[@]}"; do
    REPLY=${REPLY/"$WF_TOKEN-$i-"/"${WF_LITERALS[i]}"}
  done
}

# Inside $(…), bash also takes `END)` for the marker, and some versions join continued lines.
wf_count_lines() {
  local line count=0
  while IFS=$'\t' read -r line; do
    [[ $line != "$2"* ]] || count=$((count + 1))
  done <<<"$1"$'\n'"${1//$'\\\n'/}"
  REPLY=$count
}

wf_rename_marker() {
  local line text='' renamed=$1_$RANDOM$RANDOM$RANDOM
  local opener="^(.*<<-?[[:blank:]]*[\\'\"]?)" ending="([[:space:]'\";|&<>()].*)?$"
  while IFS= read -r line; do
    if [[ ${line//$'\t'/} == "$1" ]]; then
      line=${line/"$1"/$renamed}
    fi
    while [[ $line =~ $opener"$1"$ending ]]; do
      line=${BASH_REMATCH[1]}$renamed${BASH_REMATCH[2]}
    done
    text+=$line$'\n'
  done <<<"${WF_STEP_TEXT%$'\n'}"
  WF_STEP_TEXT=$text
}
