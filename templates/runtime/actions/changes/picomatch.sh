# shellcheck shell=bash
# requires: runtime/core/shell

# Turns a pattern into a regular expression that matches what picomatch 2 matches, oddities included.
# The expression is for bytes, so use it in the C locale.

# An extended regular expression cannot say `!(a)`. So what must not come next stands between two of these.
WF_UNLESS=$'\1'
# In UTF-8, the bytes that follow the first one of a character.
WF_OTHER_BYTES=$'\x80-\xbf'

# wf_picomatch PATTERN EXTGLOBS: sets REPLY. EXTGLOBS holds the characters that are special before `(`.
wf_picomatch() {
  local pattern=/$1/ extglobs=$2 length
  while [[ $pattern == *'/**/**/'* ]]; do
    pattern=${pattern/'/**/**/'/'/**/'}
  done
  pattern=${pattern:1:-1}
  WF_PICO_PATTERN=$pattern WF_PICO_REGEX=''
  WF_PICO_READ='' WF_PICO_REST=$pattern
  WF_PICO_OPEN=('') # How each open group began, as in `{` or `@(`.
  while [[ $WF_PICO_REST ]]; do
    length=${#WF_PICO_REST}
    case $WF_PICO_REST in
      ["$extglobs"]\([!?]*\)*) wf_pico_open "${WF_PICO_REST:0:2}" ;;
      \(*\)*) wf_pico_open '(' ;;
      \** | /\*\* | /\*\*/*) wf_pico_stars "$extglobs" ;;
      \[?*\]*) wf_pico_set ;;
      \{*) wf_pico_brace ;;
      [\\\"]?*) wf_pico_quoted ;;
      *) wf_pico_character "${WF_PICO_REST:0:1}" ;;
    esac
    WF_PICO_READ=${pattern:0:${#pattern}-${#WF_PICO_REST}}
    ((${#WF_PICO_REST} < length)) || wf_die "the pattern '$pattern' cannot be matched here"
  done
  wf_pico_warn_of_fault "$pattern"
  REPLY=$WF_PICO_REGEX
}

# This fault is not imitated.
wf_pico_warn_of_fault() {
  local pattern=$1 range='\{[[:alnum:]]+\.\.|\[:|\*\*\*' text='[[:alnum:]_](\.[^.]|[|\\@])'
  if [[ $pattern =~ $range && $pattern =~ $text ]]; then
    wf_warn "on GitHub, '$pattern' matches other files: beside a range or '***', text before a dot or a bar is lost"
  fi
}

# wf_pico_take COUNT REGEX: moves on by that many characters, for which the expression stands.
wf_pico_take() {
  WF_PICO_REST=${WF_PICO_REST:$1}
  WF_PICO_REGEX+=$2
}

wf_pico_take_text() {
  local count=$1 text=$2
  wf_pico_escape "$text"
  wf_pico_take "$count" "$REPLY"
}

wf_pico_escape() {
  local text=$1 i
  REPLY=
  for ((i = 0; i < ${#text}; i++)); do
    [[ ${text:i:1} != [.*+?\(\)\{\|^\$\\[] ]] || REPLY+=\\
    REPLY+=${text:i:1}
  done
}

wf_pico_stars() {
  local extglobs=$1 rest=$WF_PICO_REST before=$WF_PICO_READ stars=${WF_PICO_REST%%[!*]*} inner=''
  [[ ${WF_PICO_OPEN[-1]} != '{' ]] || inner='{,}'
  if [[ $rest == '/**/' || $rest == '/**/*' || ($rest == '/**/*'[!\(]* && $rest != '/**/**('*) ]]; then
    wf_pico_take 4 '/(.*/)?'
  elif [[ $rest == '/**/'* ]]; then
    wf_pico_take 4 '(/(.*/)?|$)'
  elif [[ $rest == '/**' && $before != *\* ]]; then
    wf_pico_take 3 '(/.*)?'
  elif [[ $rest == /* ]]; then
    wf_pico_take 1 /
  elif [[ $rest == '**/'* && (-z $before || $before == */) ]]; then
    wf_pico_take 3 '(.*/)?'
  elif [[ $rest == "$stars("* && $stars != '*' && $extglobs == *\** ]]; then
    # The last star starts a group.
    wf_pico_take $((${#stars} - 1)) '[^/]*'
  elif [[ $stars == '**' && /$before == *[/\(\)"$inner"] && ${rest:2}/ =~ ^([/(){$inner]|@\() ]]; then
    wf_pico_take 2 '.*'
  else
    wf_pico_take "${#stars}" '[^/]*'
  fi
}

# `[!a]` is no negation, and a plain `[id]` also matches itself.
wf_pico_set() {
  local set='^\[(\^?\]?(\[:[a-z]+:\]|[^]\\])*)\]' members
  [[ $WF_PICO_REST =~ $set ]] || return 0
  members=${BASH_REMATCH[1]}
  [[ $members != *[$'\x80'-$'\xff']* ]] || return 0
  if [[ $members == ^*- ]]; then
    REPLY="([${members%-}$WF_OTHER_BYTES/-][$WF_OTHER_BYTES]*)"
  elif [[ $members == ^* ]]; then
    REPLY="([$members$WF_OTHER_BYTES/][$WF_OTHER_BYTES]*)"
  elif [[ $members == *[]*+?.^\$\{\}\(\|\)[-]* ]]; then
    REPLY="[$members]"
  else
    REPLY="(\\[$members]|[$members])"
  fi
  wf_pico_take $((${#members} + 2)) "$REPLY"
}

# A range is one character, so `{1..10}` is `[1-10]`.
wf_pico_brace() {
  local range='^\{([[:alnum:]]+)\.\.([[:alnum:]]+)\}' single='^\{[^,{}]*\}' whole low high
  if [[ $WF_PICO_REST =~ $range ]]; then
    whole=${BASH_REMATCH[0]} low=${BASH_REMATCH[1]} high=${BASH_REMATCH[2]}
    if [[ $low > $high ]]; then
      low=$high high=${BASH_REMATCH[1]}
    fi
    if [[ ${low: -1} > ${high:0:1} ]]; then
      wf_pico_take_text "${#whole}" "$low..$high"
    else
      wf_pico_take "${#whole}" "[$low-$high]"
    fi
  elif [[ $WF_PICO_REST =~ $single || $WF_PICO_REST != *\}* ]]; then
    WF_PICO_OPEN+=(text)
    wf_pico_take_text 1 '{'
  else
    wf_pico_open '{'
  fi
}

# A letter after a backslash has its meaning from JavaScript, and is left to be refused.
wf_pico_quoted() {
  local text=${WF_PICO_REST:1}
  if [[ $WF_PICO_REST == \"* ]]; then
    text=${text%%\"*}
    wf_pico_take_text $((${#text} + 2)) "$text"
  elif [[ $text != [[:alnum:]]* ]]; then
    wf_pico_take_text 2 "${text:0:1}"
  fi
}

wf_pico_open() {
  local opener=$1
  [[ $WF_PICO_REST != '(?'* ]] || return 0
  if [[ $opener != '!(' ]]; then
    wf_pico_take "${#opener}" '('
  elif ((${#WF_PICO_OPEN[@]} == 1)); then
    wf_pico_take 2 "$WF_UNLESS("
  fi
  WF_PICO_OPEN+=("$opener")
}

wf_pico_character() {
  local character=$1 open=${WF_PICO_OPEN[-1]} before=$WF_PICO_READ
  case $open$character in
    '{,' | *'(|') wf_pico_take 1 '|' ;;
    '{}' | *'()' | 'text}') wf_pico_close ;;
    *\?)
      if [[ $before == *\) ]]; then
        wf_pico_take 1 '?'
      else
        wf_pico_take 1 "([^/$WF_OTHER_BYTES][$WF_OTHER_BYTES]*)"
      fi
      ;;
    *)
      # Some characters keep the meaning that they have in a regular expression.
      if [[ $character == + && ($before == *[]\)\}] || ($open == *\( && $before != *\()) ]] ||
        [[ $character == '|' && $WF_PICO_PATTERN =~ ^\*|[][/(){}] ]]; then
        wf_pico_take 1 "$character"
      else
        wf_pico_take_text 1 "$character"
      fi
      ;;
  esac
}

wf_pico_close() {
  local open=${WF_PICO_OPEN[-1]}
  unset 'WF_PICO_OPEN[-1]'
  case $open in
    text) wf_pico_take_text 1 '}' ;;
    '!(') wf_pico_close_negation "${WF_PICO_READ##*!\(}" "${WF_PICO_REST:1}" ;;
    [?*+]\() wf_pico_take 1 ")${open:0:1}" ;;
    *) wf_pico_take 1 ')' ;;
  esac
}

# In the middle of a pattern, `!(a)` rules out whatever starts with `a`.
wf_pico_close_negation() {
  local inner=$1 after=$2 any='[^/]*' end='' extension='^\.[[:alnum:]_]+$'
  [[ $inner != */* ]] || any='.*'
  if [[ $inner == *\** && $after =~ $extension ]]; then
    end=\\$after
  elif [[ $inner == */* || -z $after ]]; then
    end=\$
  fi
  wf_pico_take 1 ")$end$WF_UNLESS$any"
}
