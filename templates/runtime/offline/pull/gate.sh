# shellcheck shell=bash
# requires: runtime/offline/pull/rules

# The gate sees the text of each command before bash runs it. For a program, it defines a function
# of that name for this one call, so that wf_gate_run gets the expanded arguments.

wf_gate_exec_bash() { WF_GATE=closed builtin exec bash --noprofile "$@"; }

wf_gate_close() {
  unset WF_GATE
  WF_GATE_STAND_IN=
  set -T
  # Without `&& :`, a skipped command would end a step under -e.
  trap '{ wf_gate_check "$@" && :; } 2>/dev/null' DEBUG
}

# Fails if the command is to be skipped.
wf_gate_check() {
  local wf_verdict WF_GATE_SOURCE=${BASH_SOURCE[1]-}
  [[ ${FUNCNAME[1]-} != wf_* && ${FUNCNAME[1]-} != "${WF_GATE_STAND_IN:-/}" ]] || return 0
  # A step must get past what is missing because a command was skipped.
  builtin set -T +eux
  builtin shopt -s extdebug
  [[ -z $WF_GATE_STAND_IN ]] || builtin unset -f "$WF_GATE_STAND_IN"
  WF_GATE_STAND_IN=
  case $BASH_COMMAND in
    '[[ '* | '(('* | 'for '* | 'case '*) return 0 ;;
  esac

  # A subshell leaves the step's BASH_REMATCH alone.
  wf_verdict=$(wf_gate_judge "$BASH_COMMAND" "$@")
  case $wf_verdict in
    run) ;;
    'through '*)
      WF_GATE_STAND_IN=${wf_verdict#* }
      builtin eval "function $WF_GATE_STAND_IN { wf_gate_run '$WF_GATE_STAND_IN' \"\$@\"; }"
      ;;
    *) return 1 ;;
  esac
}

# wf_gate_judge TEXT ARGUMENT...: prints `run`, `through PROGRAM`, or nothing for a command to skip.
wf_gate_judge() {
  local wf_text=$1 wf_rest=$1 wf_word wf_name='' wf_writes='' wf_pattern
  shift
  wf_gate_word_pattern
  wf_pattern=$REPLY
  while [[ $wf_rest =~ $wf_pattern ]]; do
    wf_word=${BASH_REMATCH[1]} wf_rest=${wf_rest:${#BASH_REMATCH[0]}}
    if [[ $wf_writes ]]; then
      wf_writes=
      if ! wf_gate_expand "$wf_word" "$@" || ! wf_gate_owns "$REPLY"; then
        wf_gate_note outside "$wf_text"
        return
      fi
    elif [[ $wf_word =~ ^[0-9\&]*(\>\>?|\>\||\<\>)$ ]]; then
      wf_writes=yes
    elif [[ -z $wf_name && ! $wf_word =~ ^([A-Za-z_][A-Za-z0-9_]*(\[.*\])?\+?=|[0-9]*[\<\>]) ]]; then
      wf_gate_expand "$wf_word" "$@" || break
      wf_name=$REPLY
      [[ $wf_name != exec || $wf_rest =~ ^\ [0-9\&]*[\<\>] ]] || wf_name='exec PROGRAM'
      wf_word=
    fi
    wf_word=
  done
  # Only the body of a here-document may be left.
  if [[ $wf_word || ($wf_rest == *[^[:space:]]* && $wf_text != *'<<'*) ]]; then
    wf_gate_note downloads "$wf_text"
  else
    wf_gate_judge_name "$wf_name" "$wf_text"
  fi
}

wf_gate_judge_name() {
  local wf_name=$1 wf_text=$2
  case $wf_name:$(builtin type -t -- "$wf_name") in
    # A trap's commands would not show their text.
    trap:* | kill:* | enable:* | suspend:*) ;;
    exit:*) [[ $wf_text == 'exit '[1-9]* ]] || echo run ;;
    'exec PROGRAM':* | command:*) echo "through ${wf_name% *}" ;;
    : | *:builtin | *:function) echo run ;;
    *[^A-Za-z0-9_./+@-]*:*) wf_gate_note downloads "$wf_text" ;;
    *) echo "through $wf_name" ;;
  esac
}

# Sets REPLY to a pattern for the next word, with its quotes and up to three levels of brackets.
wf_gate_word_pattern() {
  local wf_round='\([^()]*(\([^()]*(\([^()]*\)[^()]*)*\)[^()]*)*\)' wf_curly='\$\{[^{}]*(\{[^{}]*\}[^{}]*)*\}'
  local wf_double='"([^"\\]|\\.|\$'"$wf_round|$wf_curly"')*"'
  REPLY="^ *(([^[:space:]'\"\\\`()]|\\\\.|'[^']*'|\`[^\`]*\`|$wf_double|$wf_round|$wf_curly)+)"
}

# wf_gate_expand WORD ARGUMENT...: sets REPLY to the word's first field. The gate does not see the
# commands that this runs, so it fails unless they only work out a path.
wf_gate_expand() {
  local wf_word=${1//'BASH_SOURCE[0]'/WF_GATE_SOURCE} wf_rest wf_name
  shift
  wf_rest=$wf_word
  for wf_name in dirname basename pwd which 'command -v' realpath readlink 'git rev-parse' date; do
    wf_rest=${wf_rest//"\$($wf_name"/}
  done
  [[ $wf_rest != *[\(\`\;\|\&]* ]] || return
  builtin eval "set -- $wf_word"
  REPLY=${1-}
}
