# shellcheck shell=bash
# requires: runtime/core/shell

# Reads named lists of patterns from YAML, as much of it as such files use: block and flow lists,
# quotes, comments, anchors, and `added|modified: PATTERN`. Anything else is an error.
# Sets WF_GROUP_NAMES, and WF_GROUP_RULES[NAME] to lines of `KINDS PATTERN`, with `any` for KINDS.
wf_read_groups() {
  local yaml=${1//$'\r'/} line indent top='' group='' kinds=any kinds_indent=0 value
  local name='^(["'\'']?)([A-Za-z0-9_./ -]+)["'\'']?:( +&([^ ]+))?( +(.*))?$'
  local by_kind='^- +([a-z| ]+):( +(.*))?$'
  declare -gA WF_GROUP_RULES=() WF_GROUP_ANCHORS=()
  WF_GROUP_NAMES=()
  while IFS= read -r line; do
    indent=${line%%[! ]*}
    line=${line#"$indent"}
    [[ -n $line && $line != '#'* && $line != --- ]] || continue
    ((${#indent} > kinds_indent)) || kinds=any
    if [[ $line != '- '* && ${#indent} == "${top:=${#indent}}" && $line =~ $name ]]; then
      group=${BASH_REMATCH[2]} value=${BASH_REMATCH[6]}
      wf_group_start "$group" "${BASH_REMATCH[4]}"
    elif [[ -n $group && $line =~ $by_kind ]]; then
      kinds=${BASH_REMATCH[1]// /} kinds_indent=${#indent} value=${BASH_REMATCH[3]}
    elif [[ -n $group && $line == '- '* ]]; then
      value=${line:2}
    else
      wf_group_refuse "$line"
    fi
    wf_group_add "$group" "$kinds" "$value" || wf_group_refuse "$line"
  done <<<"$yaml"
}

wf_group_start() {
  local group=$1 anchor=$2
  WF_GROUP_NAMES+=("$group")
  WF_GROUP_RULES[$group]=''
  if [[ -n $anchor ]]; then
    WF_GROUP_ANCHORS[$anchor]=$group
  fi
}

# Adds a value, which is one item or a list of them in brackets. Fails if it is neither.
wf_group_add() {
  local group=$1 kinds=$2 rest item plain='[^]["'\''#&>|{ ]( *[^ #]|#)*' after='(#.*)?$'
  read -r rest <<<"$3"
  if [[ $rest == '['* ]]; then
    rest=${rest:1} plain='[^]["'\''#&>|{ ,]( *[^] ,])*' after='[],] *(.*)$'
  fi
  while [[ -n $rest && $rest != [\]#]* ]]; do
    [[ $rest =~ ^\ *(\'[^\']*\'|\"[^\"\\]*\"|$plain)\ *$after ]] || return 1
    item=${BASH_REMATCH[1]} rest=${BASH_REMATCH[3]}
    case $item in
      \**) wf_group_add_alias "$group" "$kinds" "${item:1}" || return 1 ;;
      [\'\"]*) WF_GROUP_RULES[$group]+="$kinds ${item:1:-1}"$'\n' ;;
      *) WF_GROUP_RULES[$group]+="$kinds $item"$'\n' ;;
    esac
  done
}

wf_group_add_alias() {
  local group=$1 kinds=$2 anchor=$3 rules
  [[ -n $anchor && -n ${WF_GROUP_ANCHORS[$anchor]-} ]] || return 1
  rules=$'\n'${WF_GROUP_RULES[${WF_GROUP_ANCHORS[$anchor]}]}
  rules=${rules//$'\n'any /$'\n'$kinds }
  WF_GROUP_RULES[$group]+=${rules:1}
}

wf_group_refuse() { wf_die "cannot read this line of the patterns: $1"; }
