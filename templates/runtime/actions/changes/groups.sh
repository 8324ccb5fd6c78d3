# shellcheck shell=bash
# requires: runtime/uses

# Named lists of patterns. The compiler reads all the YAML that it knows, and writes it in a plain form.
# This reads that form, and what else is common: lists, quotes, comments and anchors. The rest is an error.
#
# In WF_GROUP_RULES[NAME], a rule is a line with its kinds of change, such as `added|modified` or `any`,
# and then a line for each of its patterns, which starts with a space.
WF_GROUP_NAMES=()
declare -gA WF_GROUP_RULES=() WF_GROUP_ANCHORS=()

WF_YAML_QUOTED="'([^']|'')*'|\"[^\"\\\\]*\""

# Adds the groups of a file. If the compiler saw the same text, its plain form is among the inputs.
wf_read_groups_from() {
  local text sum
  wf_read_patterns_file "$1"
  text=$REPLY
  sum=$(printf %s "$text" | sha256sum)
  wf_in "file-${sum:0:16}" "$text"
  wf_read_groups "$REPLY"
}

wf_read_patterns_file() {
  local file=$1
  [[ -f $file ]] || wf_die "there is no file of patterns '$file'; does actions/checkout run before this step?"
  REPLY=$(tr -d '\r' <"$file")
  REPLY=${REPLY#$'\xef\xbb\xbf'}
}

wf_read_groups() {
  local yaml=${1//$'\r'/} line more indent top='' group='' kinds='' kinds_indent=0 value
  local name="^($WF_YAML_QUOTED|[A-Za-z0-9_./ -]+):( +&([^ ]+))?( +(.*))?\$"
  local by_kind='^- +([A-Za-z| ]+):( +(.*))?$' open_list='^[^#]*[:-] +\[[^]]*$'
  while IFS= read -r line; do
    indent=${line%%[! ]*}
    line=${line#"$indent"}
    [[ -n $line && $line != '#'* && $line != --- ]] || continue
    while [[ $line =~ $open_list ]] && read -r more; do
      line="${line%% #*} ${more%%#*}"
    done
    ((${#indent} > kinds_indent)) || kinds=''
    if [[ $line != '- '* && ${#indent} == "${top:=${#indent}}" && $line =~ $name ]]; then
      value=${BASH_REMATCH[6]}
      wf_group_start "${BASH_REMATCH[1]}" "${BASH_REMATCH[4]}"
      group=$REPLY
    elif [[ -n $group && $line =~ $by_kind ]]; then
      kinds=${BASH_REMATCH[1]// /} kinds_indent=${#indent} value=${BASH_REMATCH[3]}
      WF_GROUP_RULES[$group]+=${kinds,,}$'\n'
    elif [[ -n $group && $line == '- '* ]]; then
      value=${line:2}
    else
      wf_group_refuse "$line"
    fi
    wf_group_add "$group" "$kinds" "$value" || wf_group_refuse "$line"
  done <<<"$yaml"
}

# Sets REPLY to the group's name. A second file may add to a group.
wf_group_start() {
  local anchor=$2
  wf_group_unquote "$1"
  [[ ${WF_GROUP_RULES[$REPLY]+known} ]] || WF_GROUP_NAMES+=("$REPLY")
  WF_GROUP_RULES[$REPLY]+=''
  if [[ -n $anchor ]]; then
    WF_GROUP_ANCHORS[$anchor]=$REPLY
  fi
}

# Adds a value, which is one item or a list of them in brackets. Fails if it is neither.
wf_group_add() {
  local group=$1 kinds=$2 rest item plain='[^]["'\''#&>|{!@ ]( *[^ #]|#)*' after='(#.*)?$'
  read -r rest <<<"$3"
  if [[ $rest == '['* ]]; then
    read -r rest <<<"${rest:1}"
    plain='[^]["'\''#&>|{!@ ,]( *[^] ,])*' after='[],] *(.*)$'
  fi
  while [[ -n $rest && $rest != [\]#]* ]]; do
    [[ $rest =~ ^\ *($WF_YAML_QUOTED|$plain)\ *$after ]] || return 1
    item=${BASH_REMATCH[1]} rest=${BASH_REMATCH[4]}
    if [[ $item == \** ]]; then
      wf_group_add_alias "$group" "$kinds" "${item:1}" || return 1
    elif [[ $item != [\'\"]* && ($item == *': '* || $item == '- '*) ]]; then
      return 1
    else
      wf_group_unquote "$item"
      [[ $kinds ]] || WF_GROUP_RULES[$group]+=$'any\n'
      WF_GROUP_RULES[$group]+=" $REPLY"$'\n'
    fi
  done
}

wf_group_add_alias() {
  local group=$1 kinds=$2 anchor=$3 rules
  [[ -n $anchor && -n ${WF_GROUP_ANCHORS[$anchor]-} ]] || return 1
  rules=$'\n'${WF_GROUP_RULES[${WF_GROUP_ANCHORS[$anchor]}]}
  [[ -z $kinds ]] || rules=${rules//$'\n'any$'\n'/$'\n'}
  WF_GROUP_RULES[$group]+=${rules:1}
}

wf_group_unquote() {
  local quote=\'
  REPLY=$1
  [[ $1 != [\'\"]* ]] || REPLY=${REPLY:1:-1}
  [[ $1 != \'* ]] || REPLY=${REPLY//$quote$quote/$quote}
}

wf_group_refuse() {
  wf_die "cannot read this line of the patterns: $1 (YAML that the build did not see must be plain lists)"
}
