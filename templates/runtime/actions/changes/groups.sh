# shellcheck shell=bash

# Reads named lists of patterns from YAML, as much of it as such files use: block and flow lists,
# quotes, comments, anchors, and `added|modified: PATTERN`. Anything else is an error.
# Sets WF_GROUPS to the names, and WF_RULES[NAME] to lines of `KINDS PATTERN`, with `any` for KINDS.
wf_read_groups() {
  local line indent top='' group='' anchor='' kinds=any kinds_indent=0
  local name='^(["'\'']?)([A-Za-z0-9_./ -]+)["'\'']?:( +&([^ ]+))?( +(.*))?$'
  local by_kind='^- +([a-z| ]+):( +(.*))?$'
  local -A anchors=()
  declare -gA WF_RULES=()
  WF_GROUPS=()
  while IFS= read -r line; do
    indent=${line%%[! ]*}
    line=${line#"$indent"}
    [[ -n $line && $line != '#'* && $line != --- ]] || continue
    ((${#indent} > kinds_indent)) || kinds=any
    if [[ $line != '- '* && ${#indent} == "${top:=${#indent}}" && $line =~ $name ]]; then
      group=${BASH_REMATCH[2]} anchor=${BASH_REMATCH[4]}
      WF_GROUPS+=("$group")
      WF_RULES[$group]=''
      [[ -z $anchor ]] || anchors[$anchor]=$group
      wf_group_add "${BASH_REMATCH[6]}"
    elif [[ -n $group && $line =~ $by_kind ]]; then
      kinds=${BASH_REMATCH[1]// /} kinds_indent=${#indent}
      wf_group_add "${BASH_REMATCH[3]}"
    elif [[ -n $group && $line == '- '* ]]; then
      wf_group_add "${line:2}"
    else
      wf_group_refuse
    fi
  done <<<"${1//$'\r'/}"
}

# Adds a value, which is one item or a list of them in brackets.
wf_group_add() {
  local rest plain='[^]["'\''#&>|{ ]( *[^ #]|#)*' item after
  read -r rest <<<"$1"
  after='(#.*)?$'
  if [[ $rest == '['* ]]; then
    rest=${rest:1} plain='[^]["'\''#&>|{ ,]( *[^] ,])*' after='[],] *(.*)$'
  fi
  while [[ -n $rest && $rest != [\]#]* ]]; do
    [[ $rest =~ ^\ *(\'[^\']*\'|\"[^\"\\]*\"|$plain)\ *$after ]] || wf_group_refuse
    item=${BASH_REMATCH[1]} rest=${BASH_REMATCH[3]}
    case $item in
      \**) wf_group_add_alias "${item:1}" ;;
      [\'\"]*) WF_RULES[$group]+="$kinds ${item:1:-1}"$'\n' ;;
      *) WF_RULES[$group]+="$kinds $item"$'\n' ;;
    esac
  done
}

wf_group_add_alias() {
  local rules
  [[ -n $1 && -n ${anchors[$1]-} ]] || wf_group_refuse
  rules=$'\n'${WF_RULES[${anchors[$1]}]}
  rules=${rules//$'\n'any /$'\n'$kinds }
  WF_RULES[$group]+=${rules:1}
}

wf_group_refuse() {
  wf_die "cannot read this line of the patterns: $line"
}
