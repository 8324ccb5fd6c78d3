# shellcheck shell=bash
# requires: runtime/actions/changes/picomatch

# wf_match EXTGLOBS PATTERN PATH...
# Sets WF_HITS to the positions of the paths that match, leaving aside a leading `!`, and WF_NEGATED
# to whether there is one. EXTGLOBS holds the characters that are special before `(`, if any.
wf_match() {
  local LC_ALL=C extglobs=$1 written=$2 pattern=${2#./} paths=("${@:3}") i regex
  local by_extension='^\*\*(\.[[:alnum:]_]+)+$'
  WF_HITS=() WF_NEGATED=0
  # Only in this form does `**` cross folders without being a whole part of the path.
  [[ ! $pattern =~ $by_extension ]] || pattern="**/${pattern:1}"
  while [[ $pattern == '!'[!\(]* || ($pattern == '!('* && $pattern == "${written#./}" && -z $extglobs) ]]; do
    WF_NEGATED=$((!WF_NEGATED))
    pattern=${pattern:1}
  done
  wf_picomatch "${pattern#./}" "${extglobs:-$WF_UNLESS}"
  regex=$REPLY
  for i in "${!paths[@]}"; do
    if [[ ${paths[i]} == "$written" ]] || wf_match_regex "${paths[i]}" "$regex"; then
      WF_HITS+=("$i")
    fi
  done
}

wf_match_regex() {
  local text=$1 regex=$2 before unwanted after i
  if [[ $regex != *"$WF_UNLESS"* ]]; then
    [[ $text =~ ^($regex)$ ]]
    return
  fi
  before=${regex%%"$WF_UNLESS"*} after=${regex#*"$WF_UNLESS"}
  unwanted=${after%%"$WF_UNLESS"*} after=${after#*"$WF_UNLESS"}
  [[ $text =~ ^($before) ]] || return 1
  for ((i = ${#BASH_REMATCH[0]}; i >= 0; i--)); do
    # Only the whole text has an end.
    ((i == ${#text})) || before=${before//'|$)'/)}
    if [[ ${text:0:i} =~ ^($before)$ && ! ${text:i} =~ ^$unwanted ]] && wf_match_regex "${text:i}" "$after"; then
      return 0
    fi
  done
  return 1
}

# wf_match_list PATTERNS PATH...
# Selects as micromatch does, from one pattern per line: the last that matches a path decides. Sets
# WF_CHOSEN_PATHS to positions, in the order in which they were first matched.
wf_match_list() {
  local patterns=$1 paths=("${@:2}") pattern i order=() dropped=() seen=() has_positive=''
  while IFS= read -r pattern; do
    [[ $pattern ]] || continue
    wf_match '' "$pattern" "${paths[@]}"
    ((WF_NEGATED)) || has_positive=1
    for i in "${WF_HITS[@]}"; do
      dropped[i]=$WF_NEGATED
      if ((!WF_NEGATED && !${seen[i]-0})); then
        order+=("$i")
        seen[i]=1
      fi
    done
  done <<<"$patterns"
  [[ $has_positive ]] || order=("${!paths[@]}")
  WF_CHOSEN_PATHS=()
  for i in "${order[@]}"; do
    ((${dropped[i]-0})) || WF_CHOSEN_PATHS+=("$i")
  done
}
