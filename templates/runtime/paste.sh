# shellcheck shell=bash
# requires: runtime/core/script

# Sets REPLY to a script with its expressions pasted. PLACES has a word for the quoting around each.
# A tainted value goes through a variable that is quoted for its place, so that the shell never
# reads it as code.
wf_paste_script() {
  local template=$1 places pieces script i
  read -ra places <<<"$2"
  wf_split "$template"
  pieces=("${WF_PIECES[@]}")
  script=${pieces[0]}
  WF_LITERALS=()

  for ((i = 1; i < ${#pieces[@]}; i += 2)); do
    wf_evaluate text "${pieces[i]}" || return
    if ((WF_TAINT)) || wf_holds_given_secret "$REPLY"; then
      wf_taint_step
      wf_guard_value "${places[i / 2]:-plain}" "${pieces[i]}" "$REPLY" || return
    fi
    script+=$REPLY${pieces[i + 1]}
  done
  REPLY=$script
  ((${#WF_LITERALS[@]} == 0)) || wf_fill_here_documents "$script"
}

wf_holds_given_secret() {
  local text=$1 secret
  for secret in "${WF_SECRETS[@]}"; do
    [[ -z $secret || $text != *"$secret"* ]] || return 0
  done
  return 1
}

# Sets REPLY to what stands for a tainted value in the script, or fails if nothing safely can.
wf_guard_value() {
  local place=$1 expression=$2 value=$3
  case $place in
    bare | double | single | ansi | heredoc | comment)
      wf_pass_in_variable "$place" "$expression" "$value"
      return 0
      ;;
  esac

  if ! wf_is_safe_to_paste "$place" "$value"; then
    wf_error "\`$expression\` is a secret or text that outsiders can write, and in this place it \
could run as code; pass it in through \`env\`"
    return 1
  fi
  # A mark holds its place until the here-documents have been checked.
  REPLY=$WF_TOKEN-${#WF_LITERALS[@]}-
  WF_LITERALS+=("$value")
}

# In these places no variable can stand, so the value itself must be harmless there.
wf_is_safe_to_paste() {
  local place=$1 value=$2
  case $place in
    # A quoted here-document expands nothing.
    literal) true ;;
    # Arithmetic takes a word for a variable, and evaluates what that holds.
    number) [[ ${value#-} != *[^0-9]* ]] ;;
    # Anywhere else it may be read as code.
    *) wf_is_plain "$value" ;;
  esac
}

wf_pass_in_variable() {
  local place=$1 expression=$2 value=$3 variable=WF_VALUE_${#WF_STEP_ENV[@]}
  if [[ $place == bare && ${expression,,} == 'tojson('* && $value == \"*\" ]]; then
    wf_pass_json_string "$variable" "$value"
    return
  fi
  # A plain word can do no harm, unless it ends a here-document or is a secret that gets written down.
  if [[ $place != comment && $place != heredoc ]] && wf_is_plain "$value" && ! wf_holds_secret "$value"; then
    REPLY=$value
    return
  fi

  wf_add_step_env "$variable" "$value" 1
  case $place in
    bare | double | heredoc) REPLY="\${$variable}" ;;
    single) REPLY="'\"\${$variable}\"'" ;;
    ansi) REPLY="'\"\${$variable}\"\$'" ;;
    comment) REPLY= ;;
  esac
  case $place:$value in
    bare:*[\"\'\\\$\`\;\|\&\<\>]* | double:*[\$\`]*)
      wf_warn "\`$expression\` comes from a secret or from outsiders' text, so it is passed as text: \
unlike on GitHub, the shell syntax in it has no effect"
      ;;
  esac
}

# A bare toJSON of a string is a way to quote it, and the shell would take those quotes off.
wf_pass_json_string() {
  local variable=$1 text=${2:1:-1}
  text=${text//\\\\/$'\1'}
  text=${text//'\"'/\"}
  wf_add_step_env "$variable" "${text//$'\1'/\\}" 1
  REPLY="\"\${$variable}\""
}

# Sets REPLY to the script with the values in place of their marks. If one has a line that could
# end a here-document, the document gets another marker first.
wf_fill_here_documents() {
  local script=$1 rest=$1 opener="<<-?[[:blank:]]*[\\'\"]?([^[:space:]'\";|&<>()]+)" marker before
  while [[ $rest =~ $opener ]]; do
    marker=${BASH_REMATCH[1]}
    rest=${rest#*"${BASH_REMATCH[0]}"}
    wf_count_lines "$script" "$marker"
    before=$REPLY
    wf_with_literals "$script"
    wf_count_lines "$REPLY" "$marker"
    if ((REPLY != before)); then
      wf_rename_marker "$script" "$marker"
      script=$REPLY
    fi
  done
  wf_with_literals "$script"
}

wf_with_literals() {
  local i
  REPLY=$1
  for i in "${!WF_LITERALS[@]}"; do
    REPLY=${REPLY/"$WF_TOKEN-$i-"/"${WF_LITERALS[i]}"}
  done
}

# Inside $(…), bash also takes `END)` for the marker, and some versions join continued lines.
wf_count_lines() {
  local script=$1 marker=$2 line
  REPLY=0
  while IFS=$'\t' read -r line; do
    if [[ $line == "$marker"* ]]; then
      REPLY=$((REPLY + 1))
    fi
  done <<<"$script"$'\n'"${script//$'\\\n'/}"
}

wf_rename_marker() {
  local script=$1 marker=$2 renamed=$2_$RANDOM$RANDOM$RANDOM line
  local opener="^(.*<<-?[[:blank:]]*[\\'\"]?)" ending="([[:space:]'\";|&<>()].*)?$"
  REPLY=
  while IFS= read -r line; do
    if [[ ${line//$'\t'/} == "$marker" ]]; then
      line=${line/"$marker"/$renamed}
    fi
    while [[ $line =~ $opener"$marker"$ending ]]; do
      line=${BASH_REMATCH[1]}$renamed${BASH_REMATCH[2]}
    done
    REPLY+=$line$'\n'
  done <<<"${script%$'\n'}"
}
